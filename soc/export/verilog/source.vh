  reg [{width} - 1:0] {port}_words [0:{count} - 1];
  integer {port}_moved = 0;
  initial $readmemh("{top}_{port}.hex", {port}_words);
  always @(posedge clk) if (!rst) begin
    if ({port}__valid && {ready}) begin
      {port}_moved = {port}_moved + 1;
      deadline <= cycles + PATIENCE;
    end
    if (!{port}__valid || {ready}) {port}__valid <= willing && {port}_moved < {count};
    if ({port}_moved < {count}) {port}__payload <= {port}_words[{port}_moved];
  end
