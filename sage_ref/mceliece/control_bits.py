"""The control bits of a permutation, from the standard's definition by cycle minima."""

from collections.abc import Sequence

from litepqc.sage_ref.sagemath import sage


def control_bits(pi: Sequence[int]) -> bytes:
    """The 2m − 1 layers of the Beneš network for a permutation of 2^m entries, packed."""
    bits = _bits(pi)
    return sum(bit << k for k, bit in enumerate(bits)).to_bytes((len(bits) + 7) // 8, "little")


def _bits(pi: Sequence[int]) -> list[int]:
    """Writes π as F ∘ M ∘ L, where F and L are the outer layers and M preserves parity."""
    if len(pi) == 2:
        return [pi[0]]
    points = range(len(pi))
    inverse = {y: x for x, y in enumerate(pi)}
    commutator = [pi[inverse[x ^ 1] ^ 1] for x in points]
    first = [least % 2 for least in _cycle_minima(commutator)[::2]]
    routed = [y ^ first[y // 2] for y in pi]
    last = [y % 2 for y in routed[::2]]
    middle = [routed[x ^ last[x // 2]] // 2 for x in points]
    halves = zip(_bits(middle[::2]), _bits(middle[1::2]), strict=True)
    return [*first, *(bit for pair in halves for bit in pair), *last]


def _cycle_minima(pi: Sequence[int]) -> list[int]:
    """For each point, the least point of its cycle. Sage counts from 1."""
    minima = [0] * len(pi)
    for cycle in sage.Permutation([y + 1 for y in pi]).cycle_tuples():
        least = int(min(cycle)) - 1
        for x in cycle:
            minima[x - 1] = least
    return minima
