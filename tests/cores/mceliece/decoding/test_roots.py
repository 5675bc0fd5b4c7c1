import random

import pytest

from litepqc.cores.mceliece.decoding.roots import RootCollector
from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fft import evaluate
from litepqc.sage_ref.mceliece.fields import integers, polynomial
from litepqc.sage_ref.mceliece.roots import roots
from litepqc.sage_ref.sagemath import sage
from tests.testbench import Bench

FIELD, Q, T = Field(0x25), 32, 5


def with_roots(*elements):
    return integers(sage.prod(polynomial(FIELD, [x, 1]) for x in elements).list()[:-1])


POLYNOMIALS = [
    with_roots(0, 1, 2, 3, 4),
    with_roots(27, 28, 29, 30, 31),
    with_roots(0, 0, 0, 0, 0),
    with_roots(0, 8, 16, 24, 31),
    with_roots(31, 31, 31, 31, 31),
    *(random.Random(seed).choices(range(Q), k=T) for seed in range(8)),
]


def collect(width, polynomials, stall):
    dut = RootCollector(FIELD, T, width)
    bench = Bench(dut, stall=stall)
    bits = [value == 0 for f in polynomials for value in evaluate(FIELD, f)]
    words = [sum(bits[j + k] << k for k in range(width)) for j in range(0, len(bits), width)]
    bench.send(dut.i, words)
    slots = bench.receive(dut.o, T * len(polynomials))
    cycles = bench.run()
    return [slot.element if slot.found else None for slot in slots], cycles


@pytest.mark.parametrize("width", [1, 2, 8, 32])
def test_slots_hold_the_roots(width):
    expected = [roots(FIELD, f) for f in POLYNOMIALS]
    assert [] in expected
    slots, _ = collect(width, POLYNOMIALS, stall=0.4)
    assert slots == [x for found in expected for x in found + [None] * (T - len(found))]


def test_cycles_do_not_depend_on_the_roots():
    assert len({collect(8, [f], stall=0)[1] for f in POLYNOMIALS}) == 1
