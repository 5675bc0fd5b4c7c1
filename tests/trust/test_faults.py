import random
import re

import pytest

from litepqc.cores.engine.supervisor import STALL_LIMIT
from litepqc.cores.mceliece.interface import Operation, Status
from litepqc.cores.mceliece.limits import time_limits
from tests.trust import cases, designs, faults


@pytest.mark.parametrize("trials", [300, pytest.param(10_000, marks=pytest.mark.slow)])
def test_no_random_flip_hangs_or_accepts_beyond_the_stated_limit(trials):
    outcomes = {outcome for _, outcome in faults.campaign(trials)}
    assert {faults.UNCHANGED, faults.REJECTED, faults.GARBLED} <= outcomes
    assert not {faults.ACCEPTED, faults.HUNG} & outcomes


def test_the_stated_limit_is_real():
    """A set bit that moves changes the word in two places, and leaves its parity alone."""
    with faults.start() as rig:
        bench, lookup = faults.Bench(rig), rig.find(r"\.decryptor\.core\.key__lookup__payload")
        assert faults.COMPLETED in (
            bench.trial(*bench.two_short[0], cycle, lookup, 0, 5) for cycle in range(1, 200)
        )


def flips_of_the_verdict(rig):
    """The outcomes, for an error of one bit too few and for a wrong confirmation."""
    bench, outcomes = faults.Bench(rig), set()
    plain, confirmed = cases.form(faults.CODE), cases.form(faults.CODE, "pc")
    forged = {
        p: cases.forgeries(p, bench.pair.public_key)[k] for p, k in ((plain, 3), (confirmed, -1))
    }
    named = r"\.(votes|plain|parity|failed|passes|decoded|differs|complete)(\$\d+)?$"
    places = [
        (index, 0, bit)
        for index, variable in enumerate(rig.variables)
        if re.search(named, variable.name)
        for bit in range(variable.width)
    ]
    for place in places:
        for params, ciphertext in forged.items():
            cycles = range(1, bench.cycles[params], 47)
            outcomes |= {bench.trial(params, ciphertext, cycle, *place) for cycle in cycles}
    return outcomes


def test_no_bit_of_the_verdict_accepts():
    with faults.start() as rig:
        assert faults.ACCEPTED not in flips_of_the_verdict(rig)


def test_a_defect_lets_one_bit_accept():
    with faults.start("two votes from one check") as rig:
        assert faults.ACCEPTED in flips_of_the_verdict(rig)


@pytest.mark.slow
def test_no_small_register_accepts_or_hangs():
    """Random flips seldom hit the sequencers, where a single bit can do the most."""
    rng, params = random.Random(0), cases.form(faults.CODE, "pc")
    wrong = faults.COMPLETED, faults.ACCEPTED, faults.HUNG
    with faults.start() as rig:
        bench = faults.Bench(rig)
        forged = cases.forgeries(params, bench.pair.public_key)
        for index, variable in enumerate(rig.variables):
            for bit in range(variable.width * (variable.width <= 4 and variable.words == 1)):
                for ciphertext in (*forged[2:], *forged[-1:] * 5):
                    cycle = rng.randrange(1, bench.cycles[params])
                    outcome = bench.trial(params, ciphertext, cycle, index, 0, bit)
                    assert outcome not in wrong, (variable, bit, cycle)


def derail(rig):
    """Starts a decapsulation, and stops its decoder."""
    pair = cases.keygen(cases.form(rig.code), bytes(32))
    rig.command(Operation.LOAD_KEY, pair.secret_key)
    rig.start(Operation.DECAP, bytes(rig.code.syndrome_bytes))
    rig.step(100)
    rig.flip(rig.find(r"\.decryptor\.scratch_active"))


def test_a_hang_ends_in_a_time_out_and_a_wipe():
    memory = designs.DESIGNS["narrow"]
    with designs.start(memory) as rig:
        derail(rig)
        rig.finish(Status.TIMED_OUT, 2 * time_limits(memory)[Operation.DECAP])
        assert rig.settle() == (0, 0)
        assert not any(rig.peek(r"\.store\.core\.ram\S*\.\w*ram\w*", k) for k in range(32))


def test_a_memory_that_stops_ends_in_a_time_out_and_is_wiped_when_it_returns():
    with designs.start(designs.DESIGNS["narrow"]) as rig:
        rig.start(Operation.KEYGEN, bytes(32), semi_systematic=1)
        while not any(rig.read(*rig.records)):
            assert not rig.step(50)
        rig.stall(1, only_memory=True)
        rig.finish(Status.TIMED_OUT, STALL_LIMIT + 10_000)
        assert not any(rig.peek(r"\.store\.core\.ram\S*\.\w*ram\w*", k) for k in range(32))
        rig.command(Operation.STIR, bytes(32), expect=Status.TIMED_OUT)
        rig.stall(0)
        rig.ask("run", 10_000)
        assert not any(rig.read(*rig.records))
        params = cases.form(rig.code, "f")
        assert rig.keygen(params, bytes(32)) == cases.keygen(params, bytes(32))


def test_a_defect_lets_it_hang():
    with faults.start("no time limit") as rig:
        derail(rig)
        assert not rig.step(2**16)
