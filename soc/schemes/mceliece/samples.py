"""Made-up data whose answers plain arithmetic gives. Only checks of the cores use them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from hashlib import shake_256
from random import Random

from litepqc.cores.common.bits import cut
from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, Code, ParameterSet
from litepqc.cores.mceliece.prefixes import Prefix


@dataclass(frozen=True)
class Message:
    """An encapsulation of the error at `positions`, which `draw` gives, to the key of `rows`."""

    params: ParameterSet
    rows: list[bytes]
    positions: list[int]

    @classmethod
    def made_up(
        cls, params: ParameterSet, random: Random | None = None, *, among: int | None = None
    ) -> "Message":
        """The key is always the same. The errors lie `among` the first so many positions."""
        code = params.code
        positions = (random or Random(0)).sample(range(among or code.n), code.t)
        return cls(params, _random_rows(code), positions)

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


@cache
def _random_rows(code: Code) -> list[bytes]:
    random = Random(0)
    return [random.getrandbits(code.k).to_bytes(code.row_bytes, "little") for _ in range(code.mt)]


@dataclass(frozen=True)
class EasyKey:
    """A key whose Goppa polynomial and control bits are known without computing them."""

    beta: list[int]
    goppa: list[int]
    control: bytes
    pi: list[int]
    rows: list[int]

    @classmethod
    def made_up(cls, random: Random, code: Code) -> "EasyKey":
        while True:
            c, control = random.randrange(code.q), standard_control_bits(random, code.m)
            goppa, pi = shifted_extension(code, c), permutation(code.m, control)
            if rows := public_rows(code, goppa, pi):
                return cls([c, 1, *[0] * (code.t - 2)], goppa, control, pi, rows)


@dataclass(frozen=True)
class Expansion:
    """What one attempt at a key cuts from the hash of its `seed`."""

    seed: bytes
    rejection: bytes
    keys: list[int]
    beta: list[int]
    next_seed: bytes

    @classmethod
    def of(cls, code: Code, seed: bytes, attempt: int = 1) -> "Expansion":
        """That of the `attempt`, counted from 1, in a key generation that begins with `seed`."""
        keys, beta = code.error_bytes, code.error_bytes + 4 * code.q
        end = beta + 2 * code.t
        for _ in range(attempt - 1):
            seed = hashed(Prefix.KEY, seed, end + SEED_BYTES)[end:]
        data = hashed(Prefix.KEY, seed, end + SEED_BYTES)
        coefficients = [word % code.q for word in cut(data[beta:end], 2)]
        return cls(seed, data[:keys], cut(data[keys:beta], 4), coefficients, data[end:])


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


def with_roots(field: Field, roots: Sequence[int]) -> list[int]:
    """The monic polynomial that has just these, highest first."""
    return reduce(lambda product, root: times_linear(field, product, root), roots, [1])


def shifted_extension(code: Code, c: int) -> list[int]:
    """The t low coefficients of F(x + c), which is the minimal polynomial of y + c."""
    g = [1]
    for coefficient in reversed(extension(code)):
        g = times_linear(code.field, g, c)
        g[-1] ^= coefficient
    return g[:0:-1]


def public_rows(code: Code, goppa: Sequence[int], pi: Sequence[int]) -> list[int] | None:
    """The rows of T, if the key's parity checks have the form (I | T)."""
    field, rows = code.field, list[int]()
    alphas = [int(f"{entry:0{code.m}b}"[::-1], 2) for entry in pi[: code.n]]
    entries = [field.inverse(field.evaluate([*goppa, 1], alpha)) for alpha in alphas]
    for _ in range(code.t):
        rows += [sum((x >> k & 1) << j for j, x in enumerate(entries)) for k in range(code.m)]
        entries = list(map(field.multiply, entries, alphas))
    for k in range(code.mt):
        if (found := next((j for j in range(k, code.mt) if rows[j] >> k & 1), None)) is None:
            return None
        pivot, rows[found] = rows[found], rows[k]
        rows = [row ^ pivot if row >> k & 1 else row for row in rows]
        rows[k] = pivot
    return [row >> code.mt for row in rows]


def standard_control_bits(random: Random, m: int) -> bytes:
    """Any bits are the standard's for their permutation, if the first m − 1 layers are zero."""
    layer = 2**m // 16
    return bytes((m - 1) * layer) + random.randbytes(m * layer)


def permutation(m: int, control: bytes) -> list[int]:
    """What a Beneš network with these `control` bits makes of [0, 1, ..., q − 1]."""
    entries, bits = list(range(2**m)), int.from_bytes(control, "little")
    for stride in (2**k for k in (*range(m), *reversed(range(m - 1)))):
        for x in (x for x in range(2**m) if not x & stride):
            bits, crossed = divmod(bits, 2)
            entries[x], entries[x + stride * crossed] = entries[x + stride * crossed], entries[x]
    return entries
