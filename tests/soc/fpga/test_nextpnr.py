import json

import pytest

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import nextpnr, seeds
from litepqc.soc.fpga.boards import Size
from tests.soc.fpga import netlists


def route_a_gowin(folder, mhz):
    (folder / "top.json").write_text(json.dumps(netlists.with_cells({})))
    options = "--json", "top.json", "--report", "own.json", "--freq", str(mhz)
    command = ["/bin/sh", "-c", 'echo "$@" > given', "nextpnr", *options]
    task = nextpnr.Task(nextpnr.GOWIN, command, folder, "GW2AR-18")
    return seeds.route(task, [1], lambda _, made: made.reaches(mhz), advice="Go slower")


def test_a_gowin_is_held_to_the_paths_that_its_report_leaves_out(tmp_path):
    used = {"LUT4": {"used": 3}, "DFF": {"used": 2}, "BSRAM": {"used": 1}}
    report = {"fmax": {"sys": {"constraint": 48, "achieved": 130}}, "utilization": used}
    (tmp_path / "own.json").write_text(json.dumps(report))
    (tmp_path / "delays.sdf").write_text(netlists.sdf(("a/Q", "b/D", 18.5)))
    best = route_a_gowin(tmp_path, 48)
    assert (best.routing.size, best.mhz) == (Size(3, 2, 1), 50)
    assert "--placer" not in (tmp_path / "given").read_text()  # It has no static one.
    with pytest.raises(BuildError, match=r"reaches 50\.00 MHz of 54\..*\. Go slower$"):
        route_a_gowin(tmp_path, 54)
