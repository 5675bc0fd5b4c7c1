"""The synthesized engine, in the simulated SoC of a board, against the Sage model."""

import random
import time
from itertools import count

import pytest

from litepqc.cores.build import Build
from litepqc.cores.mceliece.params import CODES, Code, ParameterSet
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.fpga.boards import find_board
from litepqc.soc.sim import simulator
from litepqc.sw.host.device import Device
from tests.netlist.netlist import block_ram, simulation_verilog, synthesize

pytestmark = pytest.mark.slow

# mceliece348864 with 11 errors for 64, so that the RAMs that hold the support keep their shapes.
CODE = Code(CODES["mceliece348864"].field, 11, 3488, ((2, 1), (0, 1)))
PLAIN, PCF = ParameterSet("t11", CODE), ParameterSet("t11pcf", CODE, True, True)
BOARD = find_board("colorlight-i5")
PATIENCE_SECONDS = 900  # A broken netlist may stay busy for ever.


@pytest.fixture(scope="module")
def netlist():
    return synthesize(memory_map(CODE, SMALL, BOARD.port_width))


@pytest.fixture(scope="module")
def block_rams(netlist):
    return {name: cell for name, cell in netlist["cells"].items() if cell["type"] == "DP16KD"}


@pytest.fixture
def device(netlist, monkeypatch):
    """A board just out of reset, with the netlist in place of the engine's Verilog."""
    built = []

    def engine_verilog(memory, progress):
        built.append(simulation_verilog(netlist))
        return built[-1]

    def watchdog(step, done, total):
        assert time.monotonic() < deadline, f"{step} does not end"

    monkeypatch.setattr(simulator, "engine_verilog", engine_verilog)
    with simulator.Simulator([Build(PLAIN, SMALL)], BOARD.name) as board:
        assert built
        deadline = time.monotonic() + PATIENCE_SECONDS
        with Device(board.port, progress=watchdog, timeout=PATIENCE_SECONDS) as device:
            yield device


def test_the_large_memories_are_block_rams_of_several_widths(block_rams):
    for memory in ("scratch", "store", "strip", "alphas", "scales", "positions"):
        assert any(memory in name for name in block_rams), memory
    widths = {int(cell["parameters"]["DATA_WIDTH_A"], 2) for cell in block_rams.values()}
    assert widths >= {2, 4, 9, 18, 36}


@pytest.mark.parametrize(
    ("part", "name", "value", "cause"),
    [
        ("parameters", "REGMODE_B", "OUTREG", "REGMODE_B=OUTREG"),
        ("parameters", "INIT_DATA", "DYNAMIC", "INIT_DATA=DYNAMIC"),
        ("connections", "CSA1", ["1"], "chip selects"),
    ],
)
def test_a_mode_that_is_not_modelled_is_refused(block_rams, part, name, value, cause):
    cell = next(iter(block_rams.values()))
    with pytest.raises(ValueError, match=cause):
        block_ram(cell | {part: cell[part] | {name: value}})


@pytest.mark.parametrize(("params", "attempts"), [(PLAIN, 2), (PCF, 1)], ids=["plain", "pcf"])
def test_a_generated_key_is_the_models(device, params, attempts):
    seeds = (random.Random(k).randbytes(32) for k in count())
    seed = next(seed for seed in seeds if kem.keygen(params, seed).attempts == attempts)
    pair = device.keygen(params, seed)
    assert (pair.public_key, pair.secret_key, pair.attempts) == kem.keygen(params, seed)


@pytest.mark.parametrize("params", [PLAIN, PCF], ids=["plain", "pcf"])
def test_a_loaded_key_gives_the_models_secrets(device, params):
    public_key, secret_key, _ = kem.keygen(params, bytes(32))
    draws = random.Random(0).randbytes(20 * CODE.draw_bytes)
    sent = device.encap(public_key, params, draws)
    expected = kem.encap(params, public_key, draws)
    assert (sent.ciphertext, sent.shared_secret, sent.attempts) == expected
    assert device.decap(secret_key, sent.ciphertext, params).shared_secret == sent.shared_secret

    forged = bytes([sent.ciphertext[0] ^ 1]) + sent.ciphertext[1:]
    rejection = device.decap(secret_key, forged, params).shared_secret
    assert rejection == kem.decap(params, secret_key, forged) != sent.shared_secret
