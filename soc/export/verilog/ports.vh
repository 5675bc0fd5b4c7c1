  // A request is its data, then a word address, then whether it writes.
  wire [31:0] request = memory__request__payload >> 8 * WORD_BYTES;
  wire [31:0] request_address = request % (1 << ADDRESS_BITS) * WORD_BYTES;
  wire request_taken = memory__request__valid && memory__request__ready && !rst;

  always @(posedge clk) begin
    memory__request__ready <= willing;
    memory__response__valid <= request_taken && !request[ADDRESS_BITS];
    if (request_taken && request[ADDRESS_BITS]) store(request_address, memory__request__payload);
    else if (request_taken) memory__response__payload <= load(request_address);
  end

  task start;
    begin
      {memory__idle, noise_failed, result__ready} = 3'b111;
      @(negedge rst);
    end
  endtask

  task run(input [6:0] command, input [31:0] key, from, to, input [15:0] length);
    begin
      deadline <= cycles + PATIENCE;
      command__payload <= {length, to, from, key} << COMMAND_BITS | command | FORM;
      command__valid <= 1;
      @(posedge clk) while (command__ready !== 1) @(posedge clk);
      command__valid <= 0;
      @(posedge clk) while (result__valid !== 1) @(posedge clk);
      if (result__payload[3:0] !== 0 || locked !== 0) fail("a command was refused");
      attempts = result__payload[19:4];
    end
  endtask
