"""What the host adds to a command over the serial line, from the shell's point of view."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from statistics import median
from tempfile import TemporaryDirectory

from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.fpga.sharing import EngineRequest, choose_builds
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.figures.results import Json
from litepqc.sw.figures.tables import table
from litepqc.sw.host.schemes import find_set

_RUNS = 5
_LATENCY_MS = 1
"""Of a USB serial chip, once its timer is low."""
_WATCHED = """
import json, sys, time
from litepqc.sw.host.cli import main
from litepqc.sw.host.wire.link import Link

times, exchange = [], Link._exchange

def watched(*arguments):
    times.append(time.time())
    yield from exchange(*arguments)
    times.append(time.time())

Link._exchange = watched
assert not main(sys.argv[1:])
print(json.dumps(times))
"""


def measure(run: Json) -> Json:
    """The seconds before `keygen`'s first frame and after its last, and its round trips."""
    builds = choose_builds(BOARDS[run["board"]], [EngineRequest(find_set(run["params"]))])
    line = f"keygen --params {run['params']} --pk pk --sk sk --force --device".split()
    before, after, times = list[float](), list[float](), list[float]()
    with Simulator(builds, run["board"]) as simulator, TemporaryDirectory() as folder:
        # An installed package has its bytecode. The first run makes that, and the median drops it.
        usual = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        for _ in range(_RUNS):
            started, command = time.time(), [sys.executable, "-c", _WATCHED, *line, simulator.port]
            printed = subprocess.check_output(command, cwd=folder, env=usual)
            times = json.loads(printed.splitlines()[-1])
            before.append(times[0] - started)
            after.append(time.time() - times[-1])
    return {"before": median(before), "after": median(after), "round_trips": len(times) // 2}


def whole_times(measured: Iterable[tuple[Json, Json]]) -> str:
    """From pairs of what `bench` and `measure` have given."""

    def row(run: Json, host: Json) -> list[object]:
        line = run["times"]["keygen"]["seconds_with_link"]
        parts = [1e3 * host["before"], 1e3 * line, _LATENCY_MS * host["round_trips"]]
        parts.append(1e3 * host["after"])
        return [f"`{run['board']}`", *map(round, parts), round(sum(parts))]

    header = ["Board", "Start-up", "The device and the line", "Round trips", "Files and exit"]
    return table([*header, "Whole"], (row(*each) for each in measured), labels=1)
