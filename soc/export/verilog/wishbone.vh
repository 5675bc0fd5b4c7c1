  always @(posedge clk) begin
    m_wb_ack <= 0;
    if (m_wb_cyc && m_wb_stb && !m_wb_ack && willing) begin
      m_wb_ack <= 1;
      if (m_wb_we) store(m_wb_adr * WORD_BYTES, m_wb_dat_w);
      else m_wb_dat_r <= load(m_wb_adr * WORD_BYTES);
    end
  end

  task transfer(input write, input [7:0] address, input [31:0] word);
    begin
      {s_wb_cyc, s_wb_stb, s_wb_sel, s_wb_we} <= {6'b111111, write};
      {s_wb_adr, s_wb_dat_w} <= {address[7:2], word};
      @(posedge clk) while (s_wb_ack !== 1) @(posedge clk);
      {s_wb_cyc, s_wb_stb} <= 0;
    end
  endtask

  task put(input [7:0] address, input [31:0] word);
    transfer(1, address, word);
  endtask

  task get(input [7:0] address, output [31:0] word);
    begin
      transfer(0, address, 0);
      word = s_wb_dat_r;
    end
  endtask
