# amaranth: UnusedElaboratable=no
import random

import pytest

from litepqc.cores.mceliece.ordering.control_bits import ControlBits
from litepqc.sage_ref.mceliece.control_bits import control_bits
from tests.testbench import Bench


def permutations(m):
    q, rng = 2**m, random.Random(m)
    return {
        "random": rng.sample(range(q), q),
        "identity": list(range(q)),  # Every switch is a loop of its own.
        "one long loop": [(x + 1) % q for x in range(q)],
        "reversal": list(range(q))[::-1],
        "random again": rng.sample(range(q), q),
    }


def solve(dut, runs, **options):
    """The control bits of each run, and the cycle at which each byte was taken."""
    bench, results, times = Bench(dut, **options), [], []
    size = (2 * dut.m - 1) * 2**dut.m // 16

    async def receive(ctx):
        for _ in runs:
            found = {}
            for k in range(size):
                word = await bench.get(ctx, dut.o)
                assert word.last == (k == size - 1)
                found[word.offset] = word.data
                times.append(bench.cycles)
            results.append(bytes(found[offset] for offset in range(size)))

    bench.send(dut.i, [x for pi in runs for x in pi])
    bench.add(receive)
    bench.run()
    return results, times


@pytest.mark.parametrize("m", [4, 5, 6, 7])
@pytest.mark.parametrize("stall", [0, 0.7])
def test_bits_are_the_standards_back_to_back(m, stall):
    runs = list(permutations(m).values())
    assert solve(ControlBits(m), runs, stall=stall)[0] == [control_bits(pi) for pi in runs]


@pytest.mark.parametrize("stall", [0, 0.5])
def test_no_byte_is_timed_by_the_permutation(stall):
    first, *others = (
        solve(ControlBits(5), [pi], stall=stall)[1] for pi in permutations(5).values()
    )
    assert all(times == first for times in others)


def test_a_list_that_is_no_permutation_does_not_hang_it():
    pi = permutations(5)["random"]
    runs = [[9] * 32, random.Random(0).choices(range(32), k=32), pi]
    assert solve(ControlBits(5), runs)[0][-1] == control_bits(pi)


def test_a_network_of_partial_bytes_is_refused():
    with pytest.raises(ValueError, match="m=3"):
        ControlBits(3)
