// The ECP5's DP16KD with no output registers. Port B may have a clock of its own if it only reads.
// netlist.py gathers its pins into these buses, and refuses the modes that are not here.
//
// The 18 kbit are 512 rows of four 9-bit bytes. Ports of under 9 bits skip each byte's last bit.
// Ports of 18 and 36 bits take their byte enables from the low address bits, and a port of 36 bits
// borrows the other's data pins: A then only writes, and B only reads.
//
// Bits that one port writes are undefined for the other in that cycle. Here they are garbage.
module block_ram #(
    parameter DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
    parameter [127:0] WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL",
    parameter [512*36-1:0] INIT = 0
) (
    input CLKA, CEA, WEA, RSTA, input [13:0] ADA, input [17:0] DIA, output [17:0] DOA,
    input CLKB, CEB, WEB, RSTB, input [13:0] ADB, input [17:0] DIB, output [17:0] DOB
);
    reg [35:0] rows[0:511];
    initial for (integer row = 0; row < 512; row++) rows[row] = INIT[36*row +: 36];

    // Where in its row a word begins.
    function automatic [5:0] offset(input integer width, input [13:0] address);
        offset = width >= 9 ? 9 * (address[4:3] & -(width / 9))
                            : 9 * address[4:3] + (address[2:0] & -width);
    endfunction

    // The bits of its row that a word has, and those of them that a write changes.
    function automatic [35:0] word(input integer width, input [13:0] address);
        word = ~(~36'b0 << width) << offset(width, address);
    endfunction

    function automatic [35:0] enabled(input integer width, input [13:0] address);
        reg [35:0] bytes;
        bytes = {{9{address[3]}}, {9{address[2]}}, {9{address[1]}}, {9{address[0]}}};
        enabled = word(width, address) & (width < 18 ? ~36'b0 : bytes << offset(width, address));
    endfunction

    function automatic [35:0] choose(input [35:0] mask, ones, zeros);
        choose = mask & ones | ~mask & zeros;
    endfunction

    wire [8:0] row_a = ADA[13:5], row_b = ADB[13:5];
    wire [35:0] data_a = {DIB, DIA} << offset(DATA_WIDTH_A, ADA);
    wire [35:0] data_b = {18'b0, DIB} << offset(DATA_WIDTH_B, ADB);
    wire [35:0] write_a = CEA && WEA && !RSTA ? enabled(DATA_WIDTH_A, ADA) : 0;
    wire [35:0] write_b = CEB && WEB && !RSTB ? enabled(DATA_WIDTH_B, ADB) : 0;
    wire [35:0] spoilt_for_a = row_a == row_b ? write_b : 0;
    wire [35:0] spoilt_for_b = row_a == row_b ? write_a : 0;

    reg [35:0] out_a = 0, out_b = 0;
    assign DOA = DATA_WIDTH_B == 36 ? out_b[17:0] : out_a[17:0];
    assign DOB = DATA_WIDTH_B == 36 ? out_b[35:18] : out_b[17:0];

    reg [63:0] congruential = 1;
    wire [35:0] garbage = congruential[63:28];

    always @(posedge CLKA) begin : read_a
        reg [35:0] seen_a;
        congruential <= congruential * 64'd6364136223846793005 + 1;

        seen_a = choose(WRITEMODE_A == "WRITETHROUGH" ? write_a : 0, data_a, rows[row_a]);
        seen_a = choose(spoilt_for_a, garbage, seen_a) & word(DATA_WIDTH_A, ADA);
        if (RSTA) out_a <= 0;
        else if (CEA && !(WEA && WRITEMODE_A == "NORMAL"))
            out_a <= seen_a >> offset(DATA_WIDTH_A, ADA);
    end

    always @(posedge CLKB) begin : read_b
        reg [35:0] seen_b;
        seen_b = choose(WRITEMODE_B == "WRITETHROUGH" ? write_b : 0, data_b, rows[row_b]);
        seen_b = choose(spoilt_for_b, garbage, seen_b) & word(DATA_WIDTH_B, ADB);
        if (RSTB) out_b <= 0;
        else if (CEB && !(WEB && WRITEMODE_B == "NORMAL"))
            out_b <= seen_b >> offset(DATA_WIDTH_B, ADB);
    end

    always @(posedge CLKA) begin : write
        reg [35:0] after_a, before_b;
        after_a = choose(write_a, data_a, rows[row_a]);
        before_b = row_a == row_b ? after_a : rows[row_b];
        rows[row_a] <= after_a;
        rows[row_b] <= choose(write_b, choose(spoilt_for_b, garbage, data_b), before_b);
    end
endmodule
