"""The settings `masked` and `redundant`, on engines under Verilator."""

import random
import re
from dataclasses import replace
from functools import partial
from itertools import product

import pytest

from litepqc.cores.mceliece.interface import MemoryMap, Operation, Status
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import HARDENED
from litepqc.soc.schemes.mceliece import plain_model
from litepqc.soc.schemes.mceliece.prediction.cycles import predict_cycles
from litepqc.soc.schemes.mceliece.samples import Message
from tests.rigs import engine
from tests.trust import cases, defects, designs, faults, hardened, promises
from tests.trust.subjects import mceliece

pytestmark = pytest.mark.slow

NARROW = mceliece.DESIGNS["narrow"]
WHOLE = replace(NARROW, profile=replace(NARROW.profile, masked=True, redundant=True))


class Hardened(mceliece.McEliece):
    secrets = 3
    key_rams = rf"{mceliece.McEliece.key_rams}|\.masked\.core\.(decoder\.key|rejection)_share"


@pytest.mark.parametrize("promise", promises.SHARED, ids=lambda promise: promise.__name__)
def test_a_hardened_engine_keeps(promise):
    with Hardened().start(WHOLE) as rig:
        promise(rig)


def test_bad_padding_is_refused_and_the_key_stays():
    with Hardened().start(WHOLE) as rig:
        promises.stir(rig)
        mceliece.bad_draws_and_padding_are_refused(rig)


@pytest.mark.parametrize("width", [WHOLE.profile.port_width, 256])
def test_the_secret_may_take_the_place_of_its_ciphertext(width):
    """With 256 bits, each share is just one word."""
    profile = replace(WHOLE.profile.suited_to(WHOLE.code, width), port_width=width)
    with Hardened().start(replace(WHOLE, profile=profile)) as rig:
        params = cases.form(rig.code, "pc")
        pair = cases.keygen(params, bytes(32))
        sent = cases.encap(params, pair.public_key, *cases.draws(rig.code, 1))
        promises.stir(rig)
        rig.command(Operation.LOAD_KEY, pair.secret_key)
        rig.output = rig.input
        assert rig.decap(params, sent.ciphertext) == sent.shared_secret


@pytest.mark.parametrize(
    ("name", "most"), [("mceliece348864", 62_000), ("mceliece460896", 125_000)]
)
def test_a_standard_set_is_right_and_as_quick_as_predicted(name, most):
    """Errors among the first mt positions are their own syndrome, under any key."""
    params = PARAMETER_SETS[name]
    code, goppa = params.code, params.code.secret_key_fields["goppa"]
    key = bytearray(random.Random(0).randbytes(code.secret_key_bytes))
    key[goppa.start : goppa.stop] = b"".join(
        x.to_bytes(2, "little") for x in plain_model.extension(code)
    )
    memory = MemoryMap(code, HARDENED, 2**16, (Operation.DECAP,))
    with engine.EngineRig(
        engine.build(memory, designs.verilog(memory), marked=False), memory
    ) as rig:
        promises.stir(rig)
        load = rig.command(Operation.LOAD_KEY, bytes(key)).cycles
        for form in (PARAMETER_SETS.get(f"{name}pc", params), params):
            sent = Message.made_up(form, among=code.mt)
            assert rig.decap(form, sent.ciphertext) == sent.secret
            forged = cases.flip(sent.ciphertext, 8 * len(sent.ciphertext) - 1)
            assert rig.decap(form, forged) == plain_model.decap(form, bytes(key), forged)
            print(form.name, load, rig.last.cycles)
    predicted = predict_cycles(memory)
    assert rig.last.cycles <= most
    assert (load, rig.last.cycles) == pytest.approx((predicted.load, predicted.decap), rel=0.03)


@pytest.mark.parametrize("name", hardened.DESIGNS)
def test_a_random_flip_gives_the_right_secret_or_an_error(name):
    outcomes = {outcome for _, outcome in hardened.campaign(name, 200)}
    assert {faults.UNCHANGED, faults.FOUND} <= outcomes <= hardened.SAFE


@pytest.mark.parametrize("name", hardened.DESIGNS)
def test_so_does_a_flip_in_any_small_register(name):
    """Random flips seldom hit the sequencers, where a single bit can do the most."""
    rng, unsafe = random.Random(0), []
    with hardened.start(name) as rig:
        bench = hardened.Bench(rig)
        for index, variable in enumerate(rig.variables):
            if variable.width <= 9 and variable.words == 1:
                form, ciphertext = rng.choice(bench.ciphertexts[rng.random() < 0.7])
                flip = (
                    rng.randrange(bench.cycles[form].stop),
                    index,
                    0,
                    rng.randrange(variable.width),
                )
                if (outcome := bench.trial(form, ciphertext, *flip)) not in hardened.SAFE:
                    unsafe.append((outcome, variable.name, flip))
    assert unsafe == []


def outcomes_of(bench, pattern, *, word=0, bit=0, moments=(0.01,)):
    """Of flips in the variables of that name, at these shares of a valid ciphertext's cycles."""
    form, ciphertext = bench.ciphertexts[True][0]
    named = [k for k, each in enumerate(bench.rig.variables) if re.search(pattern, each.name)]
    cycles = [int(share * bench.cycles[form].stop) for share in moments]
    assert named
    return {bench.trial(form, ciphertext, cycle, k, word, bit) for k in named for cycle in cycles}


AIMS = {
    "no comparison": (r"\.moved\.o__payload$", {"moments": [k / 200 for k in range(160, 200)]}),
    "no parity in the RAMs": (r"\.key\.core\.alphas\.wider.*ram$", {"word": 3}),
    "a key that may be written": (r"\.key\.core\.fsm_state$", {}),
    "a wipe that goes unseen": (r"\.key\.persistent_active$", {}),
    "no parity in the command": (r"\.supervisor\.job__command$", {"bit": 5}),
    "no count of the tokens": (r"\.program\.core\.step_\d*0$", {"moments": [0.3]}),
}


@pytest.mark.parametrize("defect", AIMS)
def test_each_guard_finds_a_flip_that_is_missed_without_it(defect):
    pattern, aim = AIMS[defect]
    with hardened.start("redundant", with_defects=True) as rig:
        bench = hardened.Bench(rig)
        guarded = outcomes_of(bench, pattern, **aim)
        defects.switch(rig, defect, hardened.DEFECTS)
        unguarded = outcomes_of(bench, pattern, **aim)
    assert faults.FOUND in guarded <= hardened.SAFE
    assert unguarded != guarded


def test_no_flip_changes_the_saved_secret_after_its_comparison():
    """The store is the mover's second sink, and a masked engine's next write hits the secret."""
    sinks, moments = r"\.program\.core\.\\chosen\$", [k / 2000 for k in range(1830, 1860)]
    with hardened.start("hardened", with_defects=True) as rig:
        outcomes = partial(outcomes_of, hardened.Bench(rig), sinks, bit=1, moments=moments)
        assert outcomes() <= hardened.SAFE
        defects.switch(rig, "a secret that may be written", hardened.DEFECTS)
        assert faults.GARBLED in outcomes()


def late_flips(rig, start, pattern):
    """The report of a command, for each flip of a variable's low bits in its last cycles."""
    start()
    rig.step(engine.PATIENCE)
    last = rig.report().elapsed
    for cycle, bit in product(range(last - 3, last + 1), range(3)):
        start()
        rig.step(cycle)
        rig.flip(rig.find(pattern), 0, bit)
        rig.step(engine.PATIENCE)
        yield rig.report()


def test_no_flip_turns_a_refusal_into_success():
    with hardened.start("hardened", with_defects=True) as rig:
        key = hardened.Bench(rig).pair.secret_key

        def unseeded():
            rig.reset()
            rig.command(Operation.LOAD_KEY, key)
            rig.start(Operation.DECAP)

        def statuses():
            reports = late_flips(rig, unseeded, r"\.supervisor\.result__payload")
            return {report.status for report in reports}

        assert Status.OK.value not in statuses()
        defects.switch(rig, "a status that is believed", hardened.DEFECTS)
        assert Status.OK.value in statuses()


def test_no_flip_lets_a_secret_be_decapsulated_in_the_place_of_its_ciphertext():
    with hardened.start("redundant", with_defects=True) as rig:
        bench = hardened.Bench(rig)
        form, ciphertext = bench.ciphertexts[True][0]
        rig.output = rig.input

        def secrets():
            start = partial(bench.start, form, ciphertext)
            reports = late_flips(rig, start, r"\.supervisor\.\\\$signal ")  # Its state.
            return {rig.read(rig.output, 32) for each in reports if each.status == Status.OK.value}

        right = {cases.decap(form, bench.pair.secret_key, ciphertext)}
        assert secrets() == right
        defects.switch(rig, "a job that may start again", hardened.DEFECTS)
        assert secrets() > right


@pytest.mark.parametrize("ram", [r"decoder\.key", "rejection"])
def test_a_flip_in_either_share_of_the_key_is_found(ram):
    with hardened.start("hardened") as rig:
        pattern = rf"\.masked\.core\.{ram}_share_\d.*ram$"
        assert outcomes_of(hardened.Bench(rig), pattern, word=1) == {faults.FOUND}
