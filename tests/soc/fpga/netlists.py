"""As much of yosys's JSON netlists as we read, and of nextpnr's SDF files."""

import json


def with_cells(cells):
    return {"modules": {"top": {"attributes": {"top": 1}, "ports": {}, "cells": cells}}}


WITH_AN_S_BOX = json.dumps(with_cells({"aes.s_box_0.ram": {"type": "DP16KD", "attributes": {}}}))


def sites(path):
    cells = json.loads(path.read_text())["modules"]["top"]["cells"]
    return {
        k: cell["attributes"]["BEL"] for k, cell in cells.items() if "BEL" in cell["attributes"]
    }


def sdf(*wires):
    """Each wire is its source, its sink and its nanoseconds."""
    delays = [(a, b, f"(0:0:{ns * 1000:.0f})") for a, b, ns in wires]
    return "".join(f"(INTERCONNECT {a} {b} {delay} {delay})\n" for a, b, delay in delays)
