  integer cycles = 0, deadline = PATIENCE;

  // The other side of each port stalls now and then, unless the simulator is given +steady.
  reg steady;
  initial steady = STEADY || $test$plusargs("steady");
  wire willing = steady || cycles % 7 != 0 && cycles % 61 > 2;

  always #5 clk = !clk;
  initial rst = 1;
  always @(posedge clk) begin
    cycles <= cycles + 1;
    rst <= cycles < 8;
    if (cycles == deadline) fail("no answer in time");
  end

  task pass;
    begin
      $display("PASS after %0d cycles", cycles);
      $finish;
    end
  endtask

  task fail(input [8 * 40:1] cause);
    begin
      $display("FAIL in cycle %0d: %0s", cycles, cause);
      $fatal;
    end
  endtask
