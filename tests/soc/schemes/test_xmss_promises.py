"""What XMSS leaves in the whole SoC, and shows of its secrets. tests/trust has the engine's."""

from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest

from litepqc.cores.xmss.interface import key_and_tree_bytes
from litepqc.cores.xmss.params import TOY_SETS
from litepqc.cores.xmss.profiles import Profile
from litepqc.sage_ref.xmss import signatures
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.schemes.build import Build, engine_verilog
from tests.rigs.soc import SocRig
from tests.soc.schemes.observing import assert_only_a_kept_key_differs, observe
from tests.sw.lines import exported
from tests.trust import defects
from tests.trust.test_soc import SPARE_STACK, name

pytestmark = pytest.mark.slow

PARAMS, PROFILE, BOARD = TOY_SETS["XMSS-SHA2_2_256"], Profile("toy", 10, 32), BOARDS["ulx3s-25f"]
MEMORY = Build(PARAMS, PROFILE).memory(BOARD.port_width)


def session(rig, seed, key):
    """Yields the name of each step after it."""
    signature = signatures.sign(PARAMS, seed, 0, b"a")
    assert "cycles" in rig.command(f"keygen {seed.hex()}")
    yield "console: make a key"
    assert exported(rig.command("sign 61")) == signature
    yield "console: use the key"
    assert "wiped" in rig.command("zeroize")
    yield "console: zeroize"

    with rig.device() as device:
        key.write_bytes(device.keygen(PARAMS, seed).secret_key)
        yield "host: keygen"
        assert device.sign(key, b"a").signature == signature
        yield "host: sign"


@cache
def observed(defect, k):
    with defects.in_firmware(defect):
        rig = SocRig(PARAMS, PROFILE, BOARD.name, engine_verilog(MEMORY).read_text())
    with rig, TemporaryDirectory() as folder:
        rig.until_prompt()
        steps = session(rig, Random(k).randbytes(96), Path(folder, "key"))
        return observe(rig, steps, key_and_tree_bytes(PARAMS))


def no_secret_shows(defect=None):
    assert observed(defect, 0).reports == observed(defect, 1).reports


def only_the_engine_keeps_a_key_and_a_wipe_leaves_nothing(defect=None):
    assert_only_a_kept_key_differs(observed(defect, 0).dumps, observed(defect, 1).dumps)


def the_stack_has_room_to_spare(defect=None):
    assert observed(defect, 0).spare_stack >= SPARE_STACK


BROKEN_BY = {
    no_secret_shows: "hex digits by a branch",
    only_the_engine_keeps_a_key_and_a_wipe_leaves_nothing: "an input that stays",
    the_stack_has_room_to_spare: "a deep stack",
}


@pytest.mark.parametrize("promise", BROKEN_BY, ids=name)
def test_a_toy_board_keeps(promise):
    promise()


@pytest.mark.parametrize("promise", BROKEN_BY, ids=name)
def test_a_defect_breaks(promise):
    with pytest.raises(AssertionError):
        promise(BROKEN_BY[promise])


@pytest.mark.parametrize(
    ("edit", "passes"),
    [
        (("xmss/layers.py", "return ~differs", "return ~differs"), True),
        (("xmss/layers.py", "return ~differs & (", "return 1 | ~differs & ("), False),
        (("xmss/hashing.py", "SECRET = 4", "SECRET = 5"), False),
    ],
    ids=["whole", "accepts all", "wrong secrets"],
)
def test_the_self_test_at_boot_finds_a_broken_engine(edit, passes):
    verilog = defects.edited_engine(MEMORY, (edit,))
    with SocRig(PARAMS, PROFILE, BOARD.name, verilog, self_test=True) as rig:
        assert ("the self-test failed" not in rig.until_prompt()) is passes
