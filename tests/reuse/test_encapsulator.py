"""The streaming encapsulator. Its hashes take too many cycles for Amaranth's simulator."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.encapsulator import Encapsulator
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.sim.block import Block, Trial
from litepqc.cores.sim.ports import ports_of
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.bridge import to_verilog
from litepqc.soc.export import ports, testbenches
from litepqc.soc.schemes.mceliece.samples import Message, draw_of
from tests.programs import icarus


def cycles(params, jobs, folder):
    """Checks each (key, draws) in turn against the model. It refuses a key of all ones."""
    inputs, outputs = {"random": b"", "public": b""}, {"verdict": [], "o": b""}
    for key, draws in jobs:
        good = set(key) != {0xFF}
        padding = bytes([255] * (params.code.row_bytes - 1) + [255 >> -params.code.k % 8])
        sent = kem.encap(params, key if good else padding * params.code.mt, draws)
        inputs = {"random": inputs["random"] + draws, "public": inputs["public"] + key}
        outputs["verdict"].append(int(good))
        outputs["o"] += sent.ciphertext + sent.shared_secret * good
    core = Encapsulator(params)
    files = testbenches.for_block(
        "dut",
        ports.ports_of(core.signature, ""),
        Trial(Block(None, None, lambda _: outputs), ports_of(core), inputs),
    )
    for name, text in (files | {"dut.v": to_verilog(core, "dut")}).items():
        (folder / name).write_text(text)
    return int(re.search(r"PASS after (\d+)", icarus(["dut_tb.v", "dut.v"], folder))[1])


def job(params, positions):
    key, code = b"".join(Message.made_up(params).rows), params.code
    return key, draw_of(code, positions)


def test_a_key_with_bad_padding_gives_no_secret_and_the_next_is_served(tmp_path):
    params = find_set("m=6,t=3,n=45pc")
    key, draw = job(params, [44, 0, 18])
    assert cycles(params, [(b"\xff" * len(key), draw), (key, bytes(len(draw)) + draw)], tmp_path)


def test_the_error_does_not_show_in_the_time(tmp_path):
    params = find_set("m=6,t=3,n=45")
    times = {cycles(params, [job(params, e)], tmp_path) for e in ([0, 1, 2], [44, 30, 17])}
    assert len(times) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mceliece348864", "mceliece6960119pc"])
def test_a_standard_set(name, tmp_path):
    params = PARAMETER_SETS[name]
    positions = random.Random(1).sample(range(params.code.n), params.code.t)
    print(cycles(params, [job(params, positions)], tmp_path), "cycles")


@pytest.mark.slow
def test_the_example_routes_on_an_up5k(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = Path(__file__).parents[2] / "examples" / "up5k.sh"
    subprocess.run(script, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    [clock] = json.loads((tmp_path / "build/up5k/report.json").read_text())["fmax"].values()
    assert clock["achieved"] >= clock["constraint"]
    assert (tmp_path / "build/up5k/up5k.asc").stat().st_size
