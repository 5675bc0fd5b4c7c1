"""As much of yosys's JSON netlists as the floorplan reads."""

import json


def with_cells(cells):
    return {"modules": {"top": {"attributes": {"top": 1}, "cells": cells}}}


WITH_AN_S_BOX = json.dumps(with_cells({"aes.s_box_0.ram": {"type": "DP16KD", "attributes": {}}}))


def sites(path):
    cells = json.loads(path.read_text())["modules"]["top"]["cells"]
    return {
        k: cell["attributes"]["BEL"] for k, cell in cells.items() if "BEL" in cell["attributes"]
    }
