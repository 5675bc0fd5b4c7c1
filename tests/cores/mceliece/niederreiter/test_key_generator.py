import random
from dataclasses import replace
from itertools import pairwise

import pytest
from amaranth import Module
from amaranth.lib import wiring

from litepqc.cores.mceliece.gf2.records import RecordRam
from litepqc.cores.mceliece.niederreiter.columns import ColumnGenerator
from litepqc.cores.mceliece.niederreiter.key_generator import KeyGenerator
from litepqc.cores.mceliece.niederreiter.private_key import PrivateKey
from litepqc.sage_ref.mceliece.control_bits import control_bits
from litepqc.sage_ref.mceliece.fields import elements, integers, polynomial
from litepqc.sage_ref.mceliece.irreducible import irreducible
from litepqc.sage_ref.mceliece.niederreiter import matgen, parity_checks
from litepqc.sage_ref.mceliece.sort import ordering
from tests.testbench import Bench
from tests.toys import CODES, PROFILES


def model(code, keys, beta, semi_systematic):
    """The public key's rows and the secret key's bytes by address, or None."""
    goppa, pi = irreducible(code, beta), ordering(keys)
    form = goppa and pi and matgen(code, goppa, pi, semi_systematic)
    if not form:
        return None
    rows, pivots, pi = form
    fields = code.secret_key_fields
    secret = sum(1 << p for p in pivots).to_bytes(len(fields["pivots"]), "little")
    secret += b"".join(g.to_bytes(2, "little") for g in goppa) + control_bits(pi)
    return rows, dict(enumerate(secret, start=fields["pivots"].start))


def draw(code, rng, semi_systematic, wanted):
    """Random inputs for which `wanted(keys, beta)` holds."""
    while True:
        keys = [rng.getrandbits(32) for _ in range(code.q)]
        beta = [rng.getrandbits(code.m) for _ in range(code.t)]
        if wanted(keys, beta):
            return keys, beta, semi_systematic


def attempt_all(code, profile, attempts, stall, look_ahead=False):
    """Checks each attempt against the model, and returns their cycles.

    With `look_ahead`, the next attempt's words are given during each, and again after a success.
    """
    m = Module()
    m.submodules.dut = dut = KeyGenerator(code, profile, look_ahead=look_ahead)
    m.submodules.key = key = PrivateKey(code, profile)
    m.submodules.records = records = RecordRam(code.mt, profile.panel)
    wiring.connect(m, dut.key, key.port)
    wiring.connect(m, dut.records, records.port)
    bench = Bench(m, stall=stall)
    public, secret, cycles = bench.receive(dut.public), bench.receive(dut.secret), []

    async def give(ctx, keys, beta):
        for port, words in ((dut.keys, keys), (dut.beta, beta)):
            for word in words:
                await bench.put(ctx, port, word)

    async def run(ctx):
        given = False
        for (keys, beta, semi_systematic), following in pairwise([*attempts, attempts[0]]):
            public.clear()
            secret.clear()
            await bench.put(ctx, dut.start, {"semi_systematic": semi_systematic})
            began = bench.cycles
            if not given:
                await give(ctx, keys, beta)
            if look_ahead:
                await ctx.tick().until(dut.ahead)
                await give(ctx, *following[:2])
            done = await bench.get(ctx, dut.done)
            given = look_ahead and not done.success
            cycles.append(bench.cycles - began)
            expected = model(code, keys, beta, semi_systematic)
            assert done.success == bool(public) == (expected is not None)
            if expected:
                rows = [0] * code.mt
                for word in public:
                    rows[word.row] ^= word.data << word.word * profile.port_width
                assert (rows, {byte.address: byte.data for byte in secret}) == expected

    bench.add(run)
    bench.run()
    return cycles


PROFILES = PROFILES | {"buffered": replace(PROFILES["wide"], port_width=8, strip=64)}


@pytest.mark.parametrize(
    ("name", "profile", "look_ahead"),
    [
        ("m6", "wide", True),
        ("m5", "narrow", True),
        ("m7", "wide", False),
        ("m7", "buffered", False),
    ],
)
def test_every_kind_of_failure_then_both_forms(name, profile, look_ahead):
    code, rng = CODES[name], random.Random(3)
    keys, beta, _ = plain = draw(code, rng, False, lambda *x: model(code, *x, False))
    swapped = draw(code, rng, True, lambda *x: model(code, *x, True) and not model(code, *x, False))
    attempts = [
        ([keys[-1], *keys[1:]], beta, False),
        (keys, [1] + [0] * (code.t - 1), False),
        (*swapped[:2], False),
        swapped,
        plain,
    ]
    assert [model(code, *x) is None for x in attempts] == [True, True, True, False, False]
    attempt_all(code, PROFILES[profile], attempts, stall=0.3, look_ahead=look_ahead)


def test_an_attempt_that_was_begun_ahead_is_shorter():
    code, rng = CODES["m6"], random.Random(6)
    failure = draw(code, rng, False, lambda *x: not model(code, *x, False))
    success = draw(code, rng, False, lambda *x: model(code, *x, False))
    _, ahead, afresh = attempt_all(code, PROFILES["wide"], [failure, success, success], 0, True)
    assert ahead < afresh - code.q // 2


def test_all_successes_take_the_same_time():
    code, rng = CODES["m5"], random.Random(4)
    attempts = [draw(code, rng, True, lambda *x: model(code, *x, True)) for _ in range(5)]
    assert len(set(attempt_all(code, PROFILES["wide"], attempts, stall=0))) == 1


@pytest.mark.parametrize("lanes", [1, 8])
def test_columns_are_those_of_the_parity_check_matrix(lanes):
    code, rng = CODES["m7"], random.Random(5)
    goppa = irreducible(code, [rng.getrandbits(code.m) for _ in range(code.t)])
    alphas = [0, *rng.sample(range(1, code.q), 2 * lanes - 1)]
    g = polynomial(code.field, [*goppa, 1])
    scales = integers(1 / g(alpha) for alpha in elements(code.field, alphas))
    dut = ColumnGenerator(code, lanes)
    bench = Bench(dut)
    bench.send(dut.i, [{"alpha": a, "scale": s} for a, s in zip(alphas, scales, strict=True)])
    words = bench.receive(dut.o, 2 * code.mt)
    bench.run()
    rows = [low | high << lanes for low, high in zip(words, words[code.mt :], strict=False)]
    assert sorted(rows) == sorted(parity_checks(code, goppa, alphas))
