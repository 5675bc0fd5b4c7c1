"""How deep the logic is that the ECP5's script leaves, beside a slower path that excuses more."""

import json
from functools import cache

import pytest

from litepqc.soc.fpga import ecp5

SOURCE = """
module rounds #(parameter N = 4) (input clk, input [17:0] given, output reg [17:0] mixed);
    reg [17:0] x;
    integer k;
    always @(posedge clk) begin
        x = given;
        for (k = 0; k < N; k = k + 1) x = {x[0], x[17:1]} ^ {17'b0, &x[k +: 9]} << 2 * k;
        mixed <= x;
    end
endmodule

module toy_engine(input clk, input [17:0] given, output [17:0] mixed);
    rounds #(6) of_given(clk, given, mixed);
endmodule

module top(input clk, input [9:0] at, input [17:0] a, b, c,
           output [17:0] engine, ram, usual, slow);
    (* no_rw_check *) reg [17:0] words[0:1023];
    reg [17:0] word;
    always @(posedge clk) {words[at], word} <= {a, words[~at]};
    toy_engine of_a(clk, a, engine);
    rounds #(6) of_word(clk, word, ram), of_b(clk, b, usual);
    rounds #(9) of_c(clk, c, slow);
endmodule
"""


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synthesis")
    (folder / "top.v").write_text(SOURCE)
    ecp5.synthesize(folder, ["top.v"], "top")
    return json.loads((folder / "top.json").read_text())["modules"]["top"]


def luts_before(top, port):
    """The most in a row, on the way to the flip-flops that drive `port`."""
    pins = [cell["connections"] for cell in top["cells"].values()]
    luts = {each["Z"][0]: each for each in pins if "Z" in each}

    @cache
    def depth(net):
        return 1 + max(depth(luts[net][pin][0]) for pin in "ABCD") if net in luts else 0

    bits = top["ports"][port]["bits"]
    return max(depth(each["DI"][0]) for each in pins if each.get("Q", [None])[0] in bits)


def test_only_the_chips_own_cells_are_left(top):
    kinds = {cell["type"] for cell in top["cells"].values()}
    assert kinds - {"$scopeinfo"} == {"LUT4", "TRELLIS_FF", "DP16KD"}


@pytest.mark.parametrize("port", ["engine", "ram"])
def test_the_same_logic_is_shallower_in_an_engine_and_behind_a_block_ram(top, port):
    assert luts_before(top, port) < luts_before(top, "usual")
