"""What FrodoKEM leaves in the whole SoC, and shows of its secrets. tests/trust has the engine's."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from litepqc.cores.frodo.params import TOY_SETS
from litepqc.cores.frodo.profiles import SMALL
from litepqc.sage_ref.frodo import kem
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.schemes.build import Build, engine_verilog
from tests.rigs.soc import SocRig
from tests.soc.schemes.observing import assert_only_a_kept_key_differs, observe
from tests.sw.lines import as_export
from tests.trust import defects
from tests.trust.test_soc import SPARE_STACK, name

pytestmark = pytest.mark.slow

PARAMS, PROFILE = TOY_SETS["FrodoKEM-32-SHAKE"], replace(SMALL, masked=True)
BOARD = BOARDS["ulx3s-25f"]


def start(defect):
    memory = Build(PARAMS, PROFILE).memory(BOARD.port_width)
    with defects.in_firmware(defect):
        rig = SocRig(PARAMS, PROFILE, BOARD.name, engine_verilog(memory).read_text())
    rig.until_prompt()
    return rig


def session(rig, k):
    """Yields the name of each step after it. Only the first set's ciphertext is valid."""
    seed, random = map(Random(k).randbytes, (PARAMS.seed_bytes, PARAMS.random_bytes))
    keys = kem.keygen(PARAMS, seed)
    sent = kem.encapsulate(PARAMS, keys.public_key, random)
    ciphertext = bytes([sent.ciphertext[0] ^ k]) + sent.ciphertext[1:]
    secret = kem.decapsulate(PARAMS, keys.secret_key, ciphertext)

    assert "cycles" in rig.command(f"keygen {seed.hex()}")
    yield "console: make a key"
    assert "crc32" in rig.command("export sk")
    yield "console: export the key"
    assert "imported" in rig.paste("import sk", as_export(keys.secret_key, f"{PARAMS.name} SECRET"))
    yield "console: import the key"
    assert secret.hex() in rig.paste("decap", as_export(ciphertext, PARAMS.name, " CIPHERTEXT"))
    yield "console: use the key"
    assert "wiped" in rig.command("zeroize")
    yield "console: zeroize"

    with rig.device() as device:
        made = device.keygen(PARAMS, seed)
        assert (made.public_key, made.secret_key) == keys
        yield "host: keygen"
        assert device.encap(keys.public_key, PARAMS, random).shared_secret == sent.shared_secret
        yield "host: encap"
        assert device.decap(keys.secret_key, ciphertext, PARAMS).shared_secret == secret
        yield "host: decap"


@cache
def observed(defect, k):
    with start(defect) as rig:
        return observe(rig, session(rig, k), PARAMS.public_key_bytes)


def no_secret_shows(defect=None):
    assert observed(defect, 0).reports == observed(defect, 1).reports == observed(defect, 2).reports


def only_the_engine_keeps_a_key_and_a_wipe_leaves_nothing(defect=None):
    assert_only_a_kept_key_differs(observed(defect, 0).dumps, observed(defect, 1).dumps)


def the_stack_has_room_to_spare(defect=None):
    assert observed(defect, 0).spare_stack >= SPARE_STACK


BROKEN_BY = {
    no_secret_shows: ["hex digits by a branch"],
    only_the_engine_keeps_a_key_and_a_wipe_leaves_nothing: [
        "a line that stays",
        "an input that stays",
    ],
    the_stack_has_room_to_spare: ["a deep stack"],
}


@pytest.mark.parametrize("promise", BROKEN_BY, ids=name)
def test_a_toy_board_keeps(promise):
    promise()


@pytest.mark.parametrize(
    ("promise", "defect"),
    [(promise, defect) for promise, found in BROKEN_BY.items() for defect in found],
    ids=name,
)
def test_a_defect_breaks(promise, defect):
    with pytest.raises(AssertionError):
        promise(defect)
