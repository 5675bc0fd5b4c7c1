"""Places the multipliers of a design that takes most of an 85F's, before nextpnr places the rest.

nextpnr's static placer heaps them together. It then scatters them to free sites, too late for their
registers to follow, so that a product's wires may cross the chip twice.
"""

import json
import re
from pathlib import Path
from typing import Any

_FPGA = "LFE5U-85F"
_ROWS = (34, 58, 10)
_BLOCKS = (4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105)
"""Their first columns. A thirteenth is left out, so that each row holds three runs of sixteen."""
SITES = [
    f"X{block + k}/Y{row}/MULT18_{k}" for row in _ROWS for block in _BLOCKS for k in (0, 1, 4, 5)
]


def place_multipliers(netlist: Path, top: str, fpga: str) -> None:
    """Gives neighbouring sites to those that are neighbours in the source, in yosys's `netlist`."""
    if fpga != _FPGA:
        return
    design = json.loads(netlist.read_bytes())
    cells = design["modules"][top]["cells"].values()
    multipliers = [cell["attributes"] for cell in cells if cell["type"] == "MULT18X18D"]
    if len(SITES) // 2 < len(multipliers) <= len(SITES):
        for attributes, site in zip(sorted(multipliers, key=_source_line), SITES, strict=False):
            attributes["BEL"] = site
        netlist.write_text(json.dumps(design))


def _source_line(attributes: dict[str, Any]) -> tuple[str, int]:
    file, line = re.findall(r"(.*?):(\d+)", attributes["src"])[0]
    return file, int(line)
