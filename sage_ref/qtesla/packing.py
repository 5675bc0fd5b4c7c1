"""Coefficients as bytes, their high parts, and their bounds."""

from collections.abc import Sequence

from litepqc.cores.qtesla.params import ParameterSet


def centred(number: int, modulus: int) -> int:
    """The residue above −`modulus`/2, and not above `modulus`/2."""
    return modulus // 2 - (modulus // 2 - number) % modulus


def pack(numbers: Sequence[int], bits: int) -> bytes:
    """The first is lowest. A negative one is in two's complement."""
    whole = sum(number % 2**bits << bits * k for k, number in enumerate(numbers))
    return whole.to_bytes(len(numbers) * bits // 8, "little")


def unpack(octets: bytes, bits: int, *, signed: bool = False) -> list[int]:
    whole, half = int.from_bytes(octets, "little"), signed << bits - 1
    starts = range(0, 8 * len(octets) - bits + 1, bits)
    return [((whole >> start) + half) % 2**bits - half for start in starts]


def high_parts(params: ParameterSet, residues: Sequence[int]) -> bytes:
    numbers, step = (centred(each, params.q) for each in residues), 2**params.low_bits
    return pack([(number - centred(number, step)) // step for number in numbers], 8)


def is_short(params: ParameterSet, z: Sequence[int]) -> bool:
    return all(abs(centred(each, params.q)) <= params.largest_z for each in z)


def is_well_rounded(params: ParameterSet, w: Sequence[int]) -> bool:
    """Whether every coefficient is too far from a border for an error to change its high part."""
    numbers, moduli = [centred(each, params.q) for each in w], (params.q, 2**params.low_bits)
    return all(abs(centred(x, m)) < m // 2 - params.bound for x in numbers for m in moduli)


def largest_sum(numbers: Sequence[int], count: int) -> int:
    return sum(sorted(map(abs, numbers), reverse=True)[:count])
