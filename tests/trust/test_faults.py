import random
import re
from itertools import product

import pytest

from litepqc.cores.engine.supervisor import STALL_LIMIT
from litepqc.cores.mceliece.interface import Operation, Status
from litepqc.cores.mceliece.limits import time_limits
from tests.trust import aimed_faults, cases, faults
from tests.trust.subjects import mceliece


@pytest.mark.parametrize("trials", [300, pytest.param(10_000, marks=pytest.mark.slow)])
def test_no_random_flip_hangs_or_accepts(trials):
    outcomes = {outcome for _, outcome in faults.campaign(trials)}
    assert {faults.UNCHANGED, faults.REJECTED, faults.GARBLED} <= outcomes
    assert not {faults.ACCEPTED, faults.HUNG} & outcomes


def accepting_forms(rig, aim):
    """The forms of ciphertext for which a flip that `aim` yields accepts, and all that it tries."""
    bench, accepting, tried = faults.Bench(rig), set(), set()
    for form, ciphertext, cycles, place in aim(bench):
        tried.add(form)
        if any(bench.trial(form, ciphertext, cycle, *place) == faults.ACCEPTED for cycle in cycles):
            accepting.add(form)
    return accepting, tried


@pytest.mark.parametrize("aim", aimed_faults.DEFECTS)
@pytest.mark.parametrize("profile", ["wide", pytest.param("narrow", marks=pytest.mark.slow)])
def test_no_aimed_flip_accepts(profile, aim):
    with faults.start(profile=profile) as rig:
        accepting, tried = accepting_forms(rig, aim)
    assert tried
    assert not accepting


@pytest.mark.parametrize("aim", aimed_faults.DEFECTS)
def test_a_defect_lets_an_aimed_flip_accept(aim):
    with faults.start(aimed_faults.DEFECTS[aim]) as rig:
        accepting, tried = accepting_forms(rig, aim)
    assert accepting == tried


@pytest.mark.parametrize("defect", [None, "one look at the padding"])
def test_no_flip_hides_bad_padding(defect):
    with mceliece.start(mceliece.DESIGNS["narrow"], defect) as rig:
        params, statuses = cases.form(rig.code), set()
        pair = cases.keygen(params, bytes(32))
        valid = cases.syndrome(rig.code, pair.public_key, range(rig.code.t))
        rig.command(Operation.LOAD_KEY, pair.secret_key)
        padded = cases.flip(valid, rig.code.mt)
        cycles = rig.command(Operation.DECAP, padded, expect=Status.BAD_PADDING).cycles
        flags = [k for k, variable in enumerate(rig.variables) if "padded" in variable.name]
        for flag, cycle in product(flags, range(cycles)):
            rig.start(Operation.DECAP, padded)
            rig.step(cycle)
            rig.flip(flag)
            assert rig.step(rig.patience)
            statuses.add(Status(rig.report().status))
            rig.settle()
    assert statuses == {Status.BAD_PADDING, *[Status.OK] * bool(defect)}


def flips_of_the_verdict(rig):
    """The outcomes, for an error of one bit too few and for a wrong confirmation."""
    bench, outcomes = faults.Bench(rig), set()
    chosen = (faults.PLAIN, 3), (faults.CONFIRMED, -1)
    forged = {p: cases.forgeries(p, bench.pair.public_key)[k] for p, k in chosen}
    named = r"\.(votes|plain|failed|passes|decoded|differs|complete)(\$\d+)?$"
    places = [
        (index, 0, bit)
        for index, variable in enumerate(rig.variables)
        if re.search(named, variable.name)
        for bit in range(variable.width)
    ]
    for place in places:
        for params, ciphertext in forged.items():
            cycles = bench.cycles[params][::47]
            outcomes |= {bench.trial(params, ciphertext, cycle, *place) for cycle in cycles}
    return outcomes


def test_no_bit_of_the_verdict_accepts():
    with faults.start() as rig:
        assert faults.ACCEPTED not in flips_of_the_verdict(rig)


def test_a_defect_lets_one_bit_accept():
    with faults.start("two votes from one check") as rig:
        assert faults.ACCEPTED in flips_of_the_verdict(rig)


@pytest.mark.slow
@pytest.mark.parametrize("profile", ["wide", "narrow"])
def test_no_small_register_accepts_or_hangs(profile):
    """Random flips seldom hit the sequencers, where a single bit can do the most."""
    rng = random.Random(0)
    with faults.start(profile=profile) as rig:
        bench = faults.Bench(rig)
        forged = [
            (form, ciphertext)
            for form in bench.cycles
            for ciphertext in cases.forgeries(form or faults.PLAIN, bench.pair.public_key)[2:]
        ]
        for index, variable in enumerate(rig.variables):
            for bit in range(variable.width * (variable.width <= 9 and variable.words == 1)):
                for form, ciphertext in rng.sample(forged, 10):
                    cycle = rng.choice(bench.cycles[form])
                    outcome = bench.trial(form, ciphertext, cycle, index, 0, bit)
                    assert outcome not in (faults.ACCEPTED, faults.HUNG), (variable, bit, cycle)


def derail(rig):
    """Starts a decapsulation, and stops its decoder."""
    pair = cases.keygen(cases.form(rig.code), bytes(32))
    rig.command(Operation.LOAD_KEY, pair.secret_key)
    rig.start(Operation.DECAP, bytes(rig.code.syndrome_bytes))
    rig.step(100)
    rig.flip(rig.find(r"\.decryptor\.scratch_active"))


def test_a_hang_ends_in_a_time_out_and_a_wipe():
    memory = mceliece.DESIGNS["narrow"]
    with mceliece.start(memory) as rig:
        derail(rig)
        rig.finish(Status.TIMED_OUT, 2 * time_limits(memory)[Operation.DECAP])
        assert rig.settle() == (0, 0)
        assert not any(rig.peek(r"\.store\.core\.ram\S*\.\w*ram\w*", k) for k in range(32))


def test_a_memory_that_stops_ends_in_a_time_out_and_is_wiped_when_it_returns():
    with mceliece.start(mceliece.DESIGNS["narrow"]) as rig:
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
