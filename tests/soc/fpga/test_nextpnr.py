import json
import sys

import pytest

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import nextpnr
from litepqc.soc.fpga.boards import Size
from tests.soc.fpga import netlists

NEXTPNR = """
import sys, time
steps, placer = int(sys.argv[1]), sys.argv[-1] if "--placer" in sys.argv else "usual"
print(placer, file=open("tried", "a"), flush=True)
if placer == "static":
    with open(sys.argv[sys.argv.index("--log") + 1], "w") as log:
        log.writelines(f"Info: iter={k} steplen=1.062516\\n" for k in range(steps))
    time.sleep(600 if steps > 1000 else 1.5)
"""


@pytest.mark.parametrize(("steps", "tried"), [(700, ["static"]), (4000, ["static", "usual"])])
def test_a_placer_that_never_settles_gives_way(tmp_path, steps, tried):
    (tmp_path / nextpnr.LOG).write_text("Info: iter=1200 in an earlier build\n")
    nextpnr._run("Placing", [sys.executable, "-c", NEXTPNR, str(steps)], tmp_path, static=True)
    assert (tmp_path / "tried").read_text().split() == tried


def test_a_router_without_the_static_placer_is_not_asked_for_it(tmp_path):
    nextpnr._run("Placing", [sys.executable, "-c", NEXTPNR, "0"], tmp_path, static=False)
    assert (tmp_path / "tried").read_text().split() == ["usual"]


def route(folder, router, script, *options):
    (folder / "top.json").write_text(json.dumps(netlists.with_cells({})))
    command = ["/bin/sh", "-c", script, router, "--json", "top.json", *options]
    return nextpnr.route(router, command, folder, "LFE5U-25F", "Go slower")


def test_a_design_that_overfills_the_chip_is_told_what_it_lacks(tmp_path):
    script = f"echo 'Info: MULT18X18D:    32/   28   114%' > {nextpnr.LOG}; exit 1"
    with pytest.raises(BuildError, match="it needs 32 MULT18X18D of its 28"):
        route(tmp_path, nextpnr.ECP5, script)


def test_a_gowin_is_held_to_the_paths_that_its_report_leaves_out(tmp_path):
    used = {"LUT4": {"used": 3}, "DFF": {"used": 2}, "BSRAM": {"used": 1}}
    report = {"fmax": {"sys": {"constraint": 48, "achieved": 130}}, "utilization": used}
    (tmp_path / "own.json").write_text(json.dumps(report))
    (tmp_path / "delays.sdf").write_text(netlists.sdf(("a/Q", "b/D", 18.5)))
    routing = route(tmp_path, nextpnr.GOWIN, "", "--report", "own.json", "--freq", "48")
    assert (routing.size, routing.reaches(48)) == (Size(3, 2, 1), 50)
    with pytest.raises(BuildError, match=r"reaches 50\.00 MHz of 54\..*\. Go slower$"):
        route(tmp_path, nextpnr.GOWIN, "", "--report", "own.json", "--freq", "54")
