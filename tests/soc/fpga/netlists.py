"""As much of yosys's JSON netlists as we read, and of nextpnr's files."""

import json


def with_cells(cells):
    return {"modules": {"top": {"attributes": {"top": 1}, "ports": {}, "cells": cells}}}


WITH_AN_S_BOX = json.dumps(with_cells({"aes.s_box_0.ram": {"type": "DP16KD", "attributes": {}}}))
ENGINE_PLL = """\
.tile_group MIB_R50C2:PLL0_LL MIB_R50C3:BANKREF8
word: CLKI_DIV 0000001
word: CLKOP_DIV 0001001
word: CLKOP_CPHASE 0001001
word: CLKOS_DIV 0011111
word: CLKOS_CPHASE 0011111
"""


def sites(path):
    cells = json.loads(path.read_text())["modules"]["top"]["cells"]
    return {
        k: cell["attributes"]["BEL"] for k, cell in cells.items() if "BEL" in cell["attributes"]
    }


def sdf(*wires):
    """Each wire is its source, its sink and its nanoseconds."""
    delays = [(a, b, f"(0:0:{ns * 1000:.0f})") for a, b, ns in wires]
    return "".join(f"(INTERCONNECT {a} {b} {delay} {delay})\n" for a, b, delay in delays)
