  reg [7:0] ram [0:RAM_BYTES - 1];
  integer attempts, entry;

  function [8 * WORD_BYTES - 1:0] load(input [31:0] address);
    integer k;
    for (k = 0; k < WORD_BYTES; k = k + 1)
      load[8 * k +: 8] = ^ram[address - BASE + k] === 1'bx ? 0 : ram[address - BASE + k];
  endfunction

  task store(input [31:0] address, input [8 * WORD_BYTES - 1:0] word);
    integer k;
    for (k = 0; k < WORD_BYTES; k = k + 1) ram[address - BASE + k] = word[8 * k +: 8];
  endtask

  task join_shares(input [31:0] first, input [31:0] length);
    integer k;
    for (k = 0; k < length; k = k + 1) ram[first + k] = ram[first + k] ^ ram[first + length + k];
  endtask

  task same(input [31:0] found, input [31:0] due, input [31:0] length, input [8 * 40:1] cause);
    integer k;
    for (k = 0; k < length; k = k + 1)
      if ((ram[found + k] ^ ram[due + k]) !== 0) fail(cause);
  endtask
