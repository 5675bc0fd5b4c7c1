"""What a pass is given."""

import json
from pathlib import Path
from typing import Any

Cell = dict[str, Any]


class Netlist:
    """The `design` in yosys's JSON file, for the FPGA called `fpga`. Passes change it in place."""

    def __init__(self, path: Path, fpga: str) -> None:
        self.design: dict[str, Any] = json.loads(path.read_bytes())
        self.folder, self.fpga = path.parent, fpga
        [self.top] = (m for m in self.design["modules"].values() if "top" in m["attributes"])
        self.cells: dict[str, Cell] = self.top["cells"]
