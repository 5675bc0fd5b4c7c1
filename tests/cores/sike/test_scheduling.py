"""The routines and the walks, before any hardware runs them."""

import pytest

from litepqc.cores.engine.kem_interface import Operation
from litepqc.cores.sike.interface import MemoryMap
from litepqc.cores.sike.microcode import Address, Op, cycles_of
from litepqc.cores.sike.params import PARAMETER_SETS, TOY_SETS
from litepqc.cores.sike.profiles import Profile
from litepqc.cores.sike.radix import Radix
from litepqc.cores.sike.scheduling import LATENCY, Scheduler
from litepqc.cores.sike.walks import Walk, strategy, tasks

A, B = Address(0), Address(1)
SCHEDULER = Scheduler(Radix.of(TOY_SETS["SIKEp16"]), 2)


def test_a_result_is_made_once_and_only_if_it_is_needed():
    def formula(trace):
        a, b = trace.number(A, 1), trace.number(B, 1)
        _ = a * b
        trace.write(A, (a + b) + (a + b))

    routine = SCHEDULER.routine(formula)
    assert [each.op for each in routine.instructions] == [Op.SUM, Op.SUM]
    assert routine.cycles == 2 * LATENCY


def test_a_register_is_overwritten_only_after_its_last_use():
    def formula(trace):
        a = trace.number(A, 1)
        trace.write(B, trace.constant(1) * trace.constant(2) + a)
        trace.write(A, trace.constant(3))

    assert SCHEDULER.routine(formula).instructions[-1].target == A


def test_two_registers_that_wait_for_each_other_are_refused():
    with pytest.raises(ValueError, match="needs the old value"):
        SCHEDULER.routine(lambda trace: trace.write(A, (trace.number(B), trace.number(A))))


@pytest.mark.parametrize(("doublings", "cause"), [(1, "may exceed 16p"), (20, "may outgrow")])
def test_a_number_that_grows_too_far_is_refused(doublings, cause):
    def formula(trace):
        number = trace.number(A)
        for _ in range(doublings):
            number += number
        trace.write(A, number)

    with pytest.raises(ValueError, match=cause):
        SCHEDULER.routine(formula)


def test_a_strategy_avoids_whatever_is_dear():
    assert strategy(5, multiplying=100, mapping=1) == {2: 1, 3: 1, 4: 1, 5: 1}
    assert strategy(5, multiplying=1, mapping=100) == {2: 1, 3: 2, 4: 3, 5: 4}


@pytest.mark.slow
@pytest.mark.parametrize("multipliers", [1, 2, 3, 4])
@pytest.mark.parametrize("params", (TOY_SETS | PARAMETER_SETS).values(), ids=lambda s: s.name)
def test_no_walk_exceeds_the_estimate_that_its_time_limit_is_made_from(params, multipliers):
    walks = tasks(params, multipliers)
    estimate = MemoryMap(params, Profile("", multipliers)).most_cycles()[Operation.KEYGEN]
    assert estimate / 6 < max(cycles_of(walks[each]) for each in Walk) < estimate
