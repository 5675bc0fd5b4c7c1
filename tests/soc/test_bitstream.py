import json
import os

import pytest

from litepqc.cores.params import ParameterSet
from litepqc.soc import bitstream
from litepqc.soc.boards import BOARDS
from litepqc.soc.errors import BuildError
from tests import toys

TOY = ParameterSet("m7f", toys.CODES["m7"], semi_systematic=True)
NARROW = toys.PROFILES["narrow"]


@pytest.fixture
def pretend(tmp_path, monkeypatch):
    """`pretend(tool, file, content)` puts a tool on the PATH that only writes that JSON file."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("AMARANTH_USE_YOSYS", "builtin")

    def pretend(tool, file, content):
        (folder / tool).write_text(f"#!/bin/sh\necho '{json.dumps(content)}' > {file}\n")
        (folder / tool).chmod(0o755)

    return pretend


@pytest.mark.slow
@pytest.mark.ci
def test_a_toy_code_goes_all_the_way(tmp_path):
    board = BOARDS["ulx3s-25f"]
    report = bitstream.build(board.name, TOY, NARROW, tmp_path)
    assert board.fpga.encode() in report.bitstream.read_bytes()[:100]
    netlist = json.loads((tmp_path / "litepqc.json").read_text())["modules"]["litepqc"]["cells"]
    rings = [cell for cell in netlist.values() if "keep" in cell["attributes"]]
    assert sum(cell["type"] == "LUT4" for cell in rings) == 3 + 5 + 7 + 11 + 13 + 17


def test_a_design_that_is_too_large_is_refused_before_placing(pretend, tmp_path):
    cells = {"LUT4": 24_000, "CCU2C": 500, "DP16KD": 57}
    pretend("yosys", "cells.json", {"modules": {"litepqc": {"num_cells_by_type": cells}}})
    cause = "needs 25,000 LUTs of its 24,288 and 57 block RAMs of its 56"
    with pytest.raises(BuildError, match=f"does not fit colorlight-i5: it {cause}"):
        bitstream.build("colorlight-i5", TOY, toys.PROFILES["wide"], tmp_path)


def test_missing_timing_leaves_no_bitstream(pretend, tmp_path):
    pretend("yosys", "cells.json", {"modules": {"litepqc": {"num_cells_by_type": {}}}})
    pretend("nextpnr-ecp5", "report.json", {"fmax": {"sys": {"achieved": 49.9}}})
    (tmp_path / "litepqc.bit").write_text("from an earlier build")
    with pytest.raises(BuildError, match=r"misses timing: it reaches 49\.90 MHz of 50"):
        bitstream.build("ulx3s-85f", TOY, NARROW, tmp_path, sdram="AS4C32M16")
    assert not list(tmp_path.glob("*.bit"))


def test_a_chip_that_the_board_cannot_have_is_refused(tmp_path):
    with pytest.raises(BuildError, match="no SDRAM called AS4C32M16: choose from M12L64322A"):
        bitstream.build("colorlight-i9", TOY, NARROW, tmp_path, sdram="AS4C32M16")
