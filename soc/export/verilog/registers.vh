  task start;
    begin
      base = BASE;
      noise_failed = 1;
      @(negedge rst) put(CSR_EV_ENABLE, 1);
    end
  endtask

  task run(input [6:0] command, input [31:0] key, from, to, length);
    reg [31:0] status;
    begin
      deadline <= cycles + PATIENCE;
      put(CSR_PUBLIC_KEY, key);
      put(CSR_INPUT, from);
      put(CSR_OUTPUT, to);
      put(CSR_LENGTH, length);
      put(CSR_COMMAND, command | FORM);
      while (irq !== 1) @(posedge clk);
      put(CSR_EV_PENDING, 1);
      get(CSR_STATUS, status);
      if (status[7:4] !== 0 || ^status === 1'bx) fail("a command was refused");
      get(CSR_ATTEMPTS, attempts);
    end
  endtask
