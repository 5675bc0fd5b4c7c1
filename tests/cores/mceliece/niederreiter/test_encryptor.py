import random

import pytest

from litepqc.cores.mceliece.niederreiter.encryptor import Encryptor
from litepqc.sage_ref.mceliece.niederreiter import encode
from tests.testbench import Bench
from tests.toys import CODES

every_code = pytest.mark.parametrize("code", CODES.values(), ids=CODES)
every_width = pytest.mark.parametrize("width", [16, 32, 512])


def random_rows(code, rng):
    return [rng.getrandbits(code.k) for _ in range(code.mt)]


def errors(code, rng):
    """Positions at random, in the head alone, in the tail alone, and on both sides of the seam."""
    t, mt, n = code.t, code.mt, code.n
    scattered = [rng.sample(range(n), t) for _ in range(3)]
    return [*scattered, range(t), range(n - t, n), range(mt - 1, mt - 1 + t)]


def run(code, width, jobs, stall=0.3):
    """For each job of rows and positions: the ciphertext, `bad_padding` and the cycles."""
    dut = Encryptor(code, width)
    bench = Bench(dut, stall=stall)
    bits = 8 * code.row_bytes
    with_garbage = [row | bench.rng.getrandbits(width) << bits for rows, _ in jobs for row in rows]
    words = [row >> start & 2**width - 1 for row in with_garbage for start in range(0, bits, width)]
    bench.send(dut.public, words)
    bench.send(dut.error, [position for _, positions in jobs for position in positions])
    ciphertexts, flags, cycles = [], [], []

    async def receiver(ctx):
        for _ in jobs:
            start = bench.cycles
            ciphertext = [await bench.get(ctx, dut.o) for _ in range(code.syndrome_bytes)]
            ciphertexts.append(bytes(ciphertext))
            flags.append(ctx.get(dut.bad_padding))
            cycles.append(bench.cycles - start)

    bench.add(receiver)
    bench.run()
    return ciphertexts, flags, cycles


@every_code
@every_width
@pytest.mark.parametrize("stall", [0, 0.3, 0.8])
def test_ciphertexts(code, width, stall):
    rng = random.Random(0)
    jobs = [(random_rows(code, rng), positions) for positions in errors(code, rng)]
    ciphertexts, flags, _ = run(code, width, jobs, stall)
    assert ciphertexts == [encode(code, rows, positions) for rows, positions in jobs]
    assert not any(flags)


@every_width
def test_any_padding_bit_is_reported_for_its_own_key_only(width):
    code, rng = CODES["m7"], random.Random(0)
    jobs = []
    for row, bit in (0, code.k), (code.mt // 2, code.k + 1), (code.mt - 1, 8 * code.row_bytes - 1):
        good = random_rows(code, rng)
        bad = good.copy()
        bad[row] |= 1 << bit
        jobs += [(bad, range(code.t)), (good, range(code.t))]
    assert run(code, width, jobs)[1] == [1, 0] * 3


def test_positions_beyond_the_code_are_ignored():
    code = CODES["m7"]
    rows = random_rows(code, random.Random(0))
    ciphertexts, _, _ = run(code, 32, [(rows, [3, code.n, 50, code.n + 9, code.q - 1])])
    assert ciphertexts == [encode(code, rows, [3, 50])]


@every_code
def test_cycles_do_not_depend_on_the_error(code):
    rng = random.Random(0)
    jobs = [(random_rows(code, rng), positions) for positions in errors(code, rng)]
    _, _, cycles = run(code, 16, jobs, stall=0)
    assert len(set(cycles[1:])) == 1
