# amaranth: UnusedElaboratable=no
import random

import pytest

from litepqc.cores.mceliece.ordering.benes import Network
from litepqc.sage_ref.mceliece.benes import permutation
from tests.testbench import Bench


def settings(m):
    """Random, straight, crossed, and random again."""
    size, rng = (2 * m - 1) * 2**m // 16, random.Random(m)
    return [rng.randbytes(size), bytes(size), b"\xff" * size, rng.randbytes(size)]


def apply(dut, runs, **options):
    bench = Bench(dut, **options)
    bench.send(dut.i, b"".join(runs))
    entries = bench.receive(dut.o, len(runs) << dut.m)
    return entries, bench.run()


@pytest.mark.parametrize(("m", "lanes"), [(4, 1), (4, 8), (5, 2), (5, 8), (6, 4), (7, 2), (7, 16)])
@pytest.mark.parametrize("stall", [0, 0.5])
def test_control_bits_give_their_permutation_back_to_back(m, lanes, stall):
    entries, _ = apply(Network(m, lanes), settings(m), stall=stall)
    assert entries == [x for bits in settings(m) for x in permutation(bits, m)]


def test_cycles_do_not_depend_on_the_bits():
    assert len({apply(Network(5), [bits])[1] for bits in settings(5)}) == 1


@pytest.mark.parametrize(("arguments", "cause"), [((3,), "m=3"), ((6, 3), "power of two")])
def test_bad_parameters_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Network(*arguments)
