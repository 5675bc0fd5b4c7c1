"""Made-up data whose answers plain arithmetic gives. Only testbenches and benchmarks use them."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import shake_256
from random import Random

from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import HASH_BYTES, Code, ParameterSet
from litepqc.cores.mceliece.prefixes import Prefix


@dataclass(frozen=True)
class Message:
    """An encapsulation of the error at `positions`, which `draw` gives, to the key of `rows`."""

    params: ParameterSet
    rows: list[bytes]
    positions: list[int]

    @classmethod
    def made_up(cls, params: ParameterSet, *, among: int | None = None) -> "Message":
        """The errors lie among the first so many positions."""
        random, code = Random(0), params.code
        rows = (random.getrandbits(code.k) for _ in range(code.mt))
        key = [row.to_bytes(code.row_bytes, "little") for row in rows]
        return cls(params, key, random.sample(range(among or code.n), code.t))

    @property
    def draw(self) -> bytes:
        return sixteen_bit(self.positions).ljust(self.params.code.draw_bytes, b"\0")

    @property
    def error(self) -> bytes:
        return self._bits.to_bytes(self.params.code.error_bytes, "little")

    @property
    def syndrome(self) -> bytes:
        code = self.params.code
        tail, total = divmod(self._bits, 2**code.mt)
        for k, row in enumerate(self.rows):
            total ^= (int.from_bytes(row, "little") & tail).bit_count() % 2 << k
        return total.to_bytes(code.syndrome_bytes, "little")

    @property
    def ciphertext(self) -> bytes:
        if self.params.confirm:
            return self.syndrome + hashed(Prefix.CONFIRMATION, self.error)
        return self.syndrome

    @property
    def secret(self) -> bytes:
        return hashed(Prefix.SESSION, self.error + self.ciphertext)

    @property
    def _bits(self) -> int:
        return sum(1 << position for position in self.positions)


def hashed(prefix: Prefix, data: bytes, length: int = HASH_BYTES) -> bytes:
    return shake_256(bytes([prefix]) + data).digest(length)


def sixteen_bit(values: Sequence[int]) -> bytes:
    return b"".join(value.to_bytes(2, "little") for value in values)


def extension(code: Code) -> list[int]:
    """The t low coefficients of F(y), lowest first."""
    return [dict(code.extension).get(degree, 0) for degree in range(code.t)]


def multiply(code: Code, a: Sequence[int], b: Sequence[int]) -> list[int]:
    """The product of two polynomials modulo F(y), all lowest first."""
    times, low, total = code.field.multiply, extension(code), [0] * code.t
    for x in reversed(a):
        terms = zip([0, *total[:-1]], low, b, strict=True)
        total = [raised ^ times(total[-1], f) ^ times(x, y) for raised, f, y in terms]
    return total


def times_linear(field: Field, polynomial: list[int], root: int) -> list[int]:
    """`polynomial` times (x − `root`), highest first."""
    shifted = zip([*polynomial, 0], [0, *polynomial], strict=True)
    return [a ^ field.multiply(root, b) for a, b in shifted]


def sliced(field: Field, elements: Sequence[int], lanes: int) -> list[int]:
    """The bit-sliced words of a vector, with zeros after its end."""
    parts = (elements[k : k + lanes] for k in range(0, len(elements), lanes))
    return [
        sum((x >> k & 1) << k * lanes + j for k in range(field.m) for j, x in enumerate(part))
        for part in parts
    ]


def permutation(m: int, control: bytes) -> list[int]:
    """What a Beneš network with these `control` bits makes of [0, 1, ..., q − 1]."""
    entries, bits = list(range(2**m)), int.from_bytes(control, "little")
    for stride in (2**k for k in (*range(m), *reversed(range(m - 1)))):
        for x in (x for x in range(2**m) if not x & stride):
            bits, crossed = divmod(bits, 2)
            entries[x], entries[x + stride * crossed] = entries[x + stride * crossed], entries[x]
    return entries
