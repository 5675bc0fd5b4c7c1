import sys

import pytest

from litepqc.soc.fpga import placers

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
    (tmp_path / placers.LOG).write_text("Info: iter=1200 in an earlier build\n")
    placers.run("Placing", [sys.executable, "-c", NEXTPNR, str(steps)], tmp_path)
    assert (tmp_path / "tried").read_text().split() == tried


def test_a_router_without_the_static_placer_is_not_asked_for_it(tmp_path):
    placers.run("Placing", [sys.executable, "-c", NEXTPNR, "0"], tmp_path, static=False)
    assert (tmp_path / "tried").read_text().split() == ["usual"]
