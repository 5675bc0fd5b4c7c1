import random
from dataclasses import replace

import pytest
from amaranth import Module
from amaranth.lib import wiring

from litepqc.cores.mceliece.niederreiter.decryptor import Decryptor
from litepqc.cores.mceliece.niederreiter.private_key import PrivateKey
from litepqc.sage_ref.mceliece.fft import evaluate
from litepqc.sage_ref.mceliece.niederreiter import decode, encode, matgen
from tests.testbench import Bench
from tests.toys import CODES, PROFILES


class Key:
    """A random key whose field ordering has the element 0 at position `zero`."""

    def __init__(self, code, zero):
        rng, form = random.Random(zero), None
        self.code, self.whole = code, replace(code, n=code.q)
        while form is None:
            self.goppa = rng.choices(range(code.q), k=code.t)
            self.ordering = rng.sample(range(1, code.q), code.q - 1)
            self.ordering.insert(zero, 0)
            if self.is_sound:
                form = matgen(self.whole, self.goppa, self.ordering, semi_systematic=False)
        self.rows = form[0]

    @property
    def is_sound(self):
        return all(evaluate(self.code.field, self.goppa))

    def encode(self, error):
        """The ciphertext of an error, which may have positions outside the support."""
        return encode(self.whole, self.rows, error)

    def decode(self, ciphertext):
        return decode(self.code, self.goppa, self.ordering, ciphertext)


def decrypt(profile, jobs, stall=0.3):
    """Runs each (key, ciphertext). Returns the errors, None if rejected, and the cycles."""
    code, m = jobs[0][0].code, Module()
    m.submodules.key = private = PrivateKey(code, profile)
    m.submodules.dut = dut = Decryptor(code, profile)
    wiring.connect(m, dut.key.lookup, private.port.lookup)
    wiring.connect(m, dut.key.column, private.port.column)
    wiring.connect(m, dut.decoding, private.decoding)
    bench, verdicts, cycles = Bench(m, stall=stall), [], []

    async def client(ctx):
        loaded = None
        for key, ciphertext in jobs:
            if key is not loaded:
                loaded = key
                for port, words in (
                    (private.port.goppa, key.goppa[::-1]),
                    (private.port.ordering, key.ordering),
                ):
                    for word in words:
                        await bench.put(ctx, port, word)
                await ctx.tick().until(~private.port.busy)
            start = bench.cycles
            for byte in [*ciphertext] * 2:
                await bench.put(ctx, dut.i, byte)
            verdict = await bench.get(ctx, dut.verdict)
            assert verdict.failed != verdict.passed or not key.is_sound
            verdicts.append(verdict.passed and not verdict.failed)
            cycles.append(bench.cycles - start)
            assert len(positions) == code.t * len(verdicts)

    bench.add(client)
    positions = bench.receive(dut.o)
    bench.run()
    errors = [sorted(positions[j : j + code.t]) for j in range(0, len(positions), code.t)]
    return [e if accepted else None for e, accepted in zip(errors, verdicts, strict=True)], cycles


def corner_cases(code):
    """(key, ciphertext, the error or None), with the element 0 in and outside the support."""
    t, n, mt, zero = code.t, code.n, code.mt, 2
    some = list(range(mt + 1, mt + 2 + t))
    inside = Key(code, zero)
    accepted = [
        some[:t],
        [zero, *some[: t - 1]],
        [0, n - 1, *some[: t - 2]],
        [mt - 1, mt, *some[: t - 2]],
    ]
    rejected = [
        some[: t - 1],  # The locator also has the root 0, and only S_0 shows that to be wrong.
        [zero, *some[: t - 2]],
        [zero, *some[: t - 3]],  # Two empty slots cancel, and only the weight is wrong.
        some[: t + 1],
        some[:1],
        [zero],
        [],
    ]
    cases = [(inside, error, None) for error in rejected]
    for j, error in enumerate(accepted):
        cases.insert(2 * j + 1, (inside, error, sorted(error)))
    if n < code.q:
        outside = Key(code, n + 1)
        cases += [
            (outside, some[: t - 1], None),
            (outside, [n, *some[: t - 1]], None),  # Only the range is wrong.
            (outside, [n + 1, *some[: t - 1]], None),
            (outside, some[:t], some[:t]),
        ]
    return [(key, key.encode(error), result) for key, error, result in cases]


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_corner_cases_decode_in_equal_time(code, profile):
    cases = corner_cases(code)
    errors, cycles = decrypt(profile, [case[:2] for case in cases], stall=0)
    assert errors == [result for _, _, result in cases]
    assert errors == [key.decode(ciphertext) for key, ciphertext, _ in cases]
    assert len(set(cycles)) == 1


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_random_ciphertexts_match_the_model(code, profile):
    rng, key = random.Random(1), Key(code, code.n - 1)
    ciphertexts = []
    for _ in range(5):
        ciphertexts.append(rng.randbytes(code.syndrome_bytes))  # Its padding is random too.
        ciphertexts.append(key.encode(rng.sample(range(code.n), code.t)))
    errors, _ = decrypt(profile, [(key, c) for c in ciphertexts], stall=0.7)
    assert errors == [key.decode(c) for c in ciphertexts]


def test_padding_is_ignored():
    key, error = Key(CODES["m7"], 0), [1, 20, 40, 60, 80]
    *head, last = key.encode(error)
    assert decrypt(PROFILES["wide"], [(key, [*head, last | 0xF8])])[0] == [error]


def test_a_malformed_key_takes_the_same_time():
    code = CODES["m5"]
    good, bad = Key(code, 0), Key(code, 1)
    bad.goppa = [0] * code.t
    ciphertext = good.encode([1, 5, 30])
    errors, cycles = decrypt(PROFILES["wide"], [(bad, ciphertext), (good, ciphertext)], stall=0)
    assert errors == [bad.decode(ciphertext), [1, 5, 30]]
    assert cycles[0] == cycles[1]
