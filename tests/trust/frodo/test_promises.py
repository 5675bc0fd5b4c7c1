import pytest

from tests.trust import defects, designs
from tests.trust.frodo import promises
from tests.trust.frodo.designs import DEFECTS, DESIGNS, start
from tests.trust.taint import tainted_outputs

BROKEN_BY = {
    promises.results_match_the_model: "a rejection without s",
    promises.the_generator_matches_the_model: "a generator that repeats itself",
    promises.no_secret_shows_on_the_ports: "a slower acceptance",
    promises.each_operation_wipes_its_scratch: "a word of scratch that stays",
    promises.the_seeds_of_a_key_are_not_kept: "seeds that stay",
    promises.reset_and_abort_wipe_everything: "a key that stays",
    promises.an_abort_keeps_the_rules_of_the_memory_port: "a withdrawn request",
    promises.a_hang_ends_in_a_time_out_and_a_wipe: "no time limit",
    promises.a_locked_key_stays_inside: "an export that ignores the lock",
    promises.a_key_with_a_large_entry_is_refused_wherever_that_lies: "a key that is cut to size",
    promises.misuse_is_refused: "buffers that may overrun",
    promises.nothing_but_the_buffers_is_read: "a read too many",
    promises.a_ciphertext_that_changes_in_memory_is_never_accepted_for_another: "a second reading",
    promises.no_bit_of_the_verdict_accepts: "a single vote",
}

each_promise = pytest.mark.parametrize("promise", BROKEN_BY, ids=lambda p: p.__name__)


@each_promise
@pytest.mark.parametrize("memory", DESIGNS.values(), ids=DESIGNS)
def test_the_engine_keeps(memory, promise):
    with start(memory) as rig:
        promise(rig)


@each_promise
def test_a_defect_breaks(promise):
    with start(DESIGNS["plain"], BROKEN_BY[promise]) as rig, pytest.raises(AssertionError):
        promise(rig)


@pytest.mark.slow
@each_promise
def test_the_defects_are_harmless_while_they_are_off(promise):
    with start(DESIGNS["plain"], "no time limit") as rig:
        defects.switch_on(rig, "no time limit", DEFECTS)  # A second flip switches it off.
        promise(rig)


def tainted(memory, *edits):
    """Whether a key is refused is meant to show, so that check is left out."""
    unchecked = ("frodo/keys.py", "when=_has_large_entry(machine)", "when=Signal()")
    return tainted_outputs(designs.verilog(memory, (unchecked, *edits)))


@pytest.mark.slow
@pytest.mark.parametrize("memory", DESIGNS.values(), ids=DESIGNS)
def test_secrets_reach_only_the_data_that_is_written(memory):
    assert tainted(memory) == {"memory__request__payload": list(range(memory.profile.port_width))}


@pytest.mark.slow
def test_a_slower_acceptance_taints_the_handshakes():
    name, old, new = DEFECTS["a slower acceptance"]
    assert "result__valid" in tainted(DESIGNS["plain"], (name, old, new.replace(" & ON", "")))
