import pytest

from tests.trust import promises
from tests.trust.designs import DESIGNS, start

BROKEN_BY = {
    promises.results_match_the_model: "a wrong prefix",
    promises.the_generator_matches_the_model: "a generator that repeats itself",
    promises.no_secret_shows_on_the_ports: "a slower acceptance",
    promises.each_operation_wipes_its_scratch: "a word of scratch that stays",
    promises.reset_and_abort_wipe_everything: "a key that stays",
    promises.an_abort_keeps_the_rules_of_the_memory_port: "a withdrawn request",
    promises.a_locked_key_stays_inside: "an export that ignores the lock",
    promises.misuse_is_refused: "buffers that may overrun",
    promises.a_malformed_key_gives_a_secret_in_the_usual_time: "a slower acceptance",
    promises.close_sort_keys_are_told_apart: "a sort that ignores a bit",
    promises.buffers_may_lie_anywhere_and_nothing_else_is_read: "a read too many",
}

each_promise = pytest.mark.parametrize("promise", promises.PROMISES, ids=lambda p: p.__name__)


@each_promise
@pytest.mark.parametrize("memory", DESIGNS.values(), ids=DESIGNS)
def test_the_engine_keeps(memory, promise):
    with start(memory) as rig:
        promise(rig)


@each_promise
def test_a_defect_breaks(promise):
    with start(DESIGNS["narrow"], BROKEN_BY[promise]) as rig, pytest.raises(AssertionError):
        promise(rig)


@pytest.mark.slow
@each_promise
def test_the_defects_are_harmless_while_they_are_off(promise):
    with start(DESIGNS["narrow"], "no time limit") as rig:
        promise(rig)
