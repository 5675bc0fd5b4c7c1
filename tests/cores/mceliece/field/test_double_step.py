import random

import pytest
from amaranth import Cat, Module, Signal

from litepqc.cores.mceliece.field.double_step import DoubleStep
from litepqc.cores.mceliece.field.gf_vector import Shape, VectorRam
from litepqc.sage_ref.mceliece.poly import product
from tests.cores.mceliece.words import from_words, to_words
from tests.testbench import Bench
from tests.toys import CODES


@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_a_design_of_ones_own_multiplies_with_it(code):
    m, shape, rng = Module(), Shape(code.field, code.t, 2), random.Random(0)
    m.submodules.total = total = VectorRam(shape)
    m.submodules.factor = factor = VectorRam(shape)
    word, first, low, high = Signal(range(shape.words)), Signal(), Signal(code.m), Signal(code.m)
    new = DoubleStep(m, code, shape, word, first).new_total(total, factor, low, high)
    m.d.comb += [total.address.eq(word), factor.address.eq(word), total.new.eq(Cat(new))]
    a, b = ([rng.randrange(code.q) for _ in range(code.t)] for _ in "ab")
    found = []

    async def user(ctx):
        ctx.set(factor.write, 1)
        for k, planes in enumerate(to_words(shape, a)):
            ctx.set(word, k)
            ctx.set(factor.new, planes)
            await ctx.tick()
        ctx.set(Cat(factor.write, total.write), 0b10)
        for degree in reversed(range(0, code.t, 2)):
            ctx.set(first, degree + 2 >= code.t)
            ctx.set(low, b[degree])
            ctx.set(high, [*b, 0][degree + 1])
            for k in range(shape.words):
                ctx.set(word, k)
                await ctx.tick()
        for k in range(shape.words):
            ctx.set(word, k)
            found.append(ctx.get(total.old))

    bench = Bench(m)
    bench.add(user)
    bench.run()
    assert from_words(shape, found) == product(code, a, b)
