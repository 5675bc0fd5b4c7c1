"""The message u in the highest bits of 64 entries."""

from collections.abc import Iterable

from litepqc.cores.frodo.params import SIDE, Lattice
from litepqc.sage_ref.sagemath import sage


def encode(lattice: Lattice, message: bytes) -> list[int]:
    base, number = 2**lattice.message_bits, sage.ZZ(int.from_bytes(message, "little"))
    return [int(digit) * 2**lattice.bits // base for digit in number.digits(base, padto=SIDE**2)]


def decode(lattice: Lattice, entries: Iterable[int]) -> bytes:
    base, half = 2**lattice.message_bits, sage.QQ((1, 2))
    digits = [(sage.QQ((entry * base, 2**lattice.bits)) + half).floor() % base for entry in entries]
    return int(sage.ZZ(digits, base)).to_bytes(lattice.hash_bytes, "little")
