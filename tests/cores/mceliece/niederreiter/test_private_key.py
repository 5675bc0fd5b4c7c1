import random

import pytest

from litepqc.cores.mceliece.niederreiter.private_key import PrivateKey
from litepqc.sage_ref.mceliece import private_key as model
from litepqc.sage_ref.mceliece.fft import evaluate
from tests.testbench import Bench
from tests.toys import CODES, PROFILES


def random_key(code, rng):
    """Any monic g, so perhaps with roots, and a field ordering."""
    return rng.choices(range(code.q), k=code.t), rng.sample(range(code.q), code.q)


async def put_all(bench, ctx, port, payloads):
    for payload in payloads:
        await bench.put(ctx, port, payload)


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_tables_follow_keys_and_swaps(code, profile):
    rng, dut = random.Random(0), PrivateKey(code, profile)
    bench, everything = Bench(dut), range(code.q)
    keys = [random_key(code, rng) for _ in range(3)]
    keys[1][0][0] = 0  # This g has a root.
    swaps = [(3, 9), (9, 0), (5, 5), (code.q - 1, 3)]
    tags = rng.choices([0, 1], k=code.q)
    expected_columns, expected_positions = [], []
    for goppa, ordering in keys:
        swapped = list(ordering)
        for a, b in swaps:
            swapped[a], swapped[b] = swapped[b], swapped[a]
        for pi in ordering, swapped:
            table = model.columns(code.field, goppa, pi)
            expected_columns += [(*column, tag) for column, tag in zip(table, tags, strict=True)]
        expected_positions += sorted(everything, key=table.__getitem__)

    async def client(ctx):
        lookups = [{"position": j, "tag": tags[j]} for j in everything]
        for goppa, ordering in keys:
            await put_all(bench, ctx, dut.port.goppa, goppa[::-1])
            await put_all(bench, ctx, dut.port.ordering, ordering)
            await put_all(bench, ctx, dut.port.lookup, lookups)
            await put_all(bench, ctx, dut.port.swap, [{"a": a, "b": b} for a, b in swaps])
            await put_all(bench, ctx, dut.port.lookup, lookups)
            await put_all(bench, ctx, dut.decoding.element, everything)

    bench.add(client)
    columns = bench.receive(dut.port.column, len(expected_columns))
    positions = bench.receive(dut.decoding.position, len(expected_positions))
    bench.run()
    assert [(c.alpha, c.scale, c.tag) for c in columns] == expected_columns
    assert positions == expected_positions


@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_after_a_clear_only_the_support_is_entered_and_nothing_stays_of_the_last_key(code):
    rng, dut = random.Random(3), PrivateKey(code, PROFILES["wide"])
    bench, (_, old), (goppa, new) = Bench(dut), random_key(code, rng), random_key(code, rng)

    async def client(ctx):
        await put_all(bench, ctx, dut.port.ordering, old)
        await bench.put(ctx, dut.port.clear, 0)
        await put_all(bench, ctx, dut.port.goppa, goppa[::-1])
        await put_all(bench, ctx, dut.port.ordering, new[: code.n])
        await put_all(bench, ctx, dut.port.lookup, [{"position": j} for j in range(code.q)])
        await put_all(bench, ctx, dut.decoding.element, range(code.q))

    bench.add(client)
    columns = bench.receive(dut.port.column, code.q)
    positions = bench.receive(dut.decoding.position, code.q)
    bench.run()
    support = [alpha for alpha, _ in model.columns(code.field, goppa, new)][: code.n]
    assert [column.alpha for column in columns] == [*support, *range(code.n, code.q)]
    assert positions == [support.index(x) if x in support else code.q - 1 for x in range(code.q)]


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_the_last_of_several_polynomials_stays_and_the_fft_is_then_free(profile):
    code, rng = CODES["m5"], random.Random(1)
    dut, (goppa, ordering) = PrivateKey(code, profile), random_key(code, rng)
    bench, width, locator = Bench(dut), len(dut.decoding.zeros.payload), [0, 6, 7]

    async def client(ctx):
        await put_all(bench, ctx, dut.port.goppa, [1, 2, 3, 4, 5, 6, *goppa[::-1]])
        assert ctx.get(dut.port.busy)
        await ctx.tick().until(~dut.port.busy)
        await put_all(bench, ctx, dut.decoding.locator, locator[::-1])
        await put_all(bench, ctx, dut.port.lookup, [{"position": j} for j in range(code.q)])

    bench.add(client)
    bench.send(dut.port.ordering, ordering)
    columns = bench.receive(dut.port.column, code.q)
    zeros = bench.receive(dut.decoding.zeros, code.q // width)
    bench.run()
    assert [(c.alpha, c.scale) for c in columns] == model.columns(code.field, goppa, ordering)
    assert [word >> k & 1 for word in zeros for k in range(width)] == [
        value == 0 for value in evaluate(code.field, locator)
    ]


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_cycles_do_not_depend_on_the_key(profile):
    code = CODES["m5"]

    def cycles(goppa, ordering, swap):
        dut = PrivateKey(code, profile)
        bench = Bench(dut, stall=0)

        async def client(ctx):
            await put_all(bench, ctx, dut.port.ordering, ordering)
            await bench.put(ctx, dut.port.swap, swap)
            await put_all(bench, ctx, dut.port.goppa, goppa[::-1])
            await ctx.tick().until(~dut.port.busy)

        bench.add(client)
        return bench.run()

    plain = cycles([0] * code.t, range(code.q), {"a": 0, "b": 0})
    assert cycles(*random_key(code, random.Random(2)), {"a": 4, "b": 17}) == plain
