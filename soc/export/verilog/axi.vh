  // A read is answered at once. A write takes effect some cycles after both its halves have come.
  reg [31:0] write_address;
  reg [8 * WORD_BYTES - 1:0] write_data;
  reg has_address = 0, has_data = 0;
  initial m_axi_rlast = 1;  // Every read is of one beat, and every response is OKAY.

  always @(posedge clk) begin
    m_axi_arready <= willing;
    m_axi_rvalid <= m_axi_arvalid && m_axi_arready;
    if (m_axi_arvalid && m_axi_arready) m_axi_rdata <= load(m_axi_araddr);

    if (m_axi_awvalid && m_axi_awready) {has_address, write_address} = {1'b1, m_axi_awaddr};
    if (m_axi_wvalid && m_axi_wready) {has_data, write_data} = {1'b1, m_axi_wdata};
    m_axi_bvalid <= 0;
    if (has_address && has_data && cycles % 3 == 0) begin
      store(write_address, write_data);
      {has_address, has_data} = 0;
      m_axi_bvalid <= 1;
    end
    m_axi_awready <= !has_address && willing;
    m_axi_wready <= !has_data && cycles % 5 != 0;
  end

  always @(posedge clk) begin
    if (s_axi_awvalid && s_axi_awready) s_axi_awvalid <= 0;
    if (s_axi_wvalid && s_axi_wready) s_axi_wvalid <= 0;
    if (s_axi_arvalid && s_axi_arready) s_axi_arvalid <= 0;
  end

  task put(input [7:0] address, input [31:0] word);
    begin
      {s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_wstrb} <= 7'b1111111;
      {s_axi_awaddr, s_axi_wdata} <= {address, word};
      @(posedge clk) while (s_axi_bvalid !== 1) @(posedge clk);
    end
  endtask

  task get(input [7:0] address, output [31:0] word);
    begin
      {s_axi_arvalid, s_axi_rready, s_axi_araddr} <= {2'b11, address};
      @(posedge clk) while (s_axi_rvalid !== 1) @(posedge clk);
      word = s_axi_rdata;
    end
  endtask
