  // Each entry is a mask of the bits that are defined, above the word itself.
  reg [2 * {width} - 1:0] {port}_words [0:{count} - 1];
  integer {port}_moved = 0;
  wire [2 * {width} - 1:0] {port}_due = {port}_words[{port}_moved];
  initial $readmemh("{top}_{port}.hex", {port}_words);
  always @(posedge clk) {port}__ready <= steady || willing && cycles % 5 != 0;
  always @(posedge clk) if (!rst && {port}__valid && {port}__ready && {port}_moved < {count}) begin
    if (^{port}_due === 1'bx) fail("{top}_{port}.hex is unread");
    if (({port}__payload & {port}_due >> {width}) !== {port}_due[{width} - 1:0])
      fail("wrong word on {port}");
    {port}_moved <= {port}_moved + 1;
    deadline <= cycles + PATIENCE;
  end
