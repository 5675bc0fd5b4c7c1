  function [M - 1:0] times(input [M - 1:0] a, b);
    integer k;
    begin
      times = 0;
      for (k = M - 1; k >= 0; k = k - 1)
        times = times << 1 ^ (times[M - 1] ? MODULUS : 0) ^ (b[k] ? a : 0);
    end
  endfunction

  function bit_at(input [31:0] address, index);
    bit_at = ram[address + index / 8][index % 8];
  endfunction

  // The sum of the public key's columns, followed by ones, must lie in the secret key's Goppa code.
  task check_pair(input [31:0] public, goppa, control);
    reg [M - 1:0] order [0:2 ** M - 1], sums [0:T - 1], alpha, g, term;
    reg one;
    integer i, k, stride, switches;
    begin
      for (i = 0; i < 2 ** M; i = i + 1) order[i] = i;
      switches = 0;
      for (k = 1 - M; k < M; k = k + 1) begin
        stride = 2 ** (k < 0 ? M - 1 + k : M - 1 - k);
        for (i = 0; i < 2 ** M; i = i + 1) if (!(i & stride)) begin
          if (bit_at(control, switches)) {order[i], order[i + stride]} = {order[i + stride], order[i]};
          switches = switches + 1;
        end
      end

      for (k = 0; k < T; k = k + 1) sums[k] = 0;
      for (i = 0; i < N; i = i + 1) begin
        one = i >= M * T;
        if (!one) for (k = 0; k < N - M * T; k = k + 1) one = one ^ bit_at(public + i * STRIDE, k);
        for (k = 0; k < M; k = k + 1) alpha[k] = order[i][M - 1 - k];
        g = 1;
        for (k = T - 1; k >= 0; k = k - 1)
          g = times(g, alpha) ^ {ram[goppa + 2 * k + 1], ram[goppa + 2 * k]};
        term = one;
        for (k = 1; k < M; k = k + 1) begin  // This divides by g.
          g = times(g, g);
          term = times(term, g);
        end
        for (k = 0; k < T; k = k + 1) {sums[k], term} = {sums[k] ^ term, times(term, alpha)};
      end
      for (k = 0; k < T; k = k + 1) if (sums[k] !== 0) fail("the keys are not a pair");
    end
  endtask
