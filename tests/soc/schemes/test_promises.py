"""What FrodoKEM and XMSS leave and show of their secrets in the whole SoC.

tests/trust has the promises of their engines, and all of McEliece's.
"""

import re
from functools import cache
from random import Random

import pytest

from tests.rigs.rig import differences
from tests.soc.schemes.subjects import SUBJECTS
from tests.trust.test_soc import LAST_PUBLIC_WORD, SPARE_STACK, name, settled_state

pytestmark = pytest.mark.slow


@cache
def observed(subject, defect, k):
    """The rig's report and its state after each step, and the bytes that the stack left free."""
    reports, dumps = {}, {}
    with subject.start(defect) as rig:
        rig.report()  # The stack's pointer was set in two steps.
        for step in subject.session(rig, subject.build.params, k):
            reports[step], dumps[step] = rig.report(), settled_state(rig, subject.public_bytes)
    spare = min(each.lowest_sp for each in reports.values()) - rig.regions["sram"][0]
    return reports, dumps, spare


def no_secret_shows(subject, defect=None):
    first, *others = (observed(subject, defect, k)[0] for k in range(3))
    assert others == [first, first]


def only_the_engine_keeps_a_key_and_a_wipe_leaves_nothing(subject, defect=None):
    first, second = (observed(subject, defect, k)[1] for k in range(2))
    assert differences(first["console: make a key"], second["console: make a key"])
    for step in first:
        besides = r"\.engine\." if step.endswith("key") else None
        if step == "host: keygen":
            besides = LAST_PUBLIC_WORD
        assert differences(first[step], second[step], besides) == [], step


def the_stack_has_room_to_spare(subject, defect=None):
    assert observed(subject, defect, 0)[2] >= SPARE_STACK


def _cycles_of_a_key(rig, subject):
    seed = bytes(subject.build.params.seed_bytes)
    cycles = int(re.search(r"cycles: (\d+)", rig.command(f"keygen {seed.hex()}"))[1])
    rig.command("zeroize")
    return cycles


def a_reset_in_key_generation_wipes_everything(subject, defect=None):
    def dump(k):
        seed = Random(k).randbytes(subject.build.params.seed_bytes)
        with subject.start(defect) as rig:
            cycles = _cycles_of_a_key(rig, subject)
            rig.send(f"keygen {seed.hex()}\r".encode())
            rig.ask("freeze", cycles // 3)
            rig.reset()
            rig.ask("thaw")
            rig.ask("run", 1_000_000)
            state = settled_state(rig, subject.public_bytes)
            rig.ask("hang_up")
            assert "key: none" in rig.command("info")
            return state

    assert differences(dump(0), dump(1)) == []


def the_bus_shows_no_part_of_a_locked_key(subject, defect=None, edit=None):
    """During key generation and after it, runs may differ only in what is public."""

    def sweep(rig):
        regions = dict(rig.regions)
        start, size = regions.pop(buffers := f"{subject.build.scheme.name}_buffers")
        regions[buffers] = start + subject.public_bytes, size - subject.public_bytes
        return {name: rig.sweep(*region) for name, region in regions.items()}

    def sweeps(k):
        with subject.start(defect, edit) as rig:
            cycles = _cycles_of_a_key(rig, subject)
            rig.command(f"entropy {Random(k).randbytes(32).hex()}")
            rig.command("lock")
            rig.send(b"keygen\r")
            rig.ask("freeze", cycles // 2)
            during = sweep(rig)
            rig.ask("thaw")
            assert "cycles" in rig.until_prompt()
            assert "error" in rig.command("export sk")
            rig.settle()
            return rig.command("export pk"), during, sweep(rig)

    (key, *views), (other_key, *other_views) = sweeps(0), sweeps(1)
    assert key != other_key
    for first, second in zip(views, other_views, strict=True):
        assert [name for name in first if first[name] != second[name]] == []


BROKEN_BY = {
    no_secret_shows: ["hex digits by a branch"],
    only_the_engine_keeps_a_key_and_a_wipe_leaves_nothing: [
        "a line that stays",
        "an input that stays",
    ],
    the_stack_has_room_to_spare: ["a deep stack"],
    a_reset_in_key_generation_wipes_everything: ["buffers that survive a reset"],
    the_bus_shows_no_part_of_a_locked_key: ["a line that stays"],
}
_WIPE = "    machine.wipe(matrix)\n"
LEAK = "frodo/keys.py", _WIPE, _WIPE + "    machine.recall(machine.rejection, outlet.bytes)\n"
STILL_MAKING_A_ROUND_TRIP = {
    "frodo rejects without s": ("frodo/decapsulation.py", "Mux(accepted,", "Mux(accepted | 1,"),
    "xmss accepts all": ("xmss/layers.py", "return ~differs & (", "return 1 | ~differs & ("),
    "xmss has wrong secrets": ("xmss/hashing.py", "SECRET = 4", "SECRET = 5"),
}
each_subject = pytest.mark.parametrize("subject", SUBJECTS.values(), ids=SUBJECTS)


@pytest.mark.ci
@pytest.mark.parametrize("promise", BROKEN_BY, ids=name)
@each_subject
def test_a_toy_board_keeps(subject, promise):
    promise(subject)


@pytest.mark.parametrize(
    ("promise", "defect"),
    [(promise, defect) for promise, found in BROKEN_BY.items() for defect in found],
    ids=name,
)
@each_subject
def test_a_defect_breaks(subject, promise, defect):
    with pytest.raises(AssertionError):
        promise(subject, defect)


def test_a_secret_that_is_written_after_the_public_key_shows_on_the_bus():
    with pytest.raises(AssertionError, match="frodo_buffers"):
        the_bus_shows_no_part_of_a_locked_key(SUBJECTS["frodo"], edit=LEAK)


@each_subject
def test_the_self_test_passes_at_boot(subject):
    with subject.start(self_test=True) as rig:
        assert "error" not in rig.banner
        assert rig.command("selftest") == "self-test: passed\n"


@pytest.mark.parametrize("edit", STILL_MAKING_A_ROUND_TRIP.values(), ids=STILL_MAKING_A_ROUND_TRIP)
def test_the_self_test_at_boot_finds_a_broken_engine(edit):
    with SUBJECTS[edit[0].partition("/")[0]].start(edit=edit, self_test=True) as rig:
        assert "the self-test failed" in rig.banner
        assert "the self-test failed" in rig.command("keygen")
