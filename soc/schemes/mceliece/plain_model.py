"""Classic McEliece's answers by plain arithmetic, for checks that must be made without Sage.

Each function takes and gives what its namesake in `sage_ref.mceliece.blocks` or `kem` does.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from hashlib import shake_256
from operator import xor

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, Code, ParameterSet
from litepqc.cores.mceliece.prefixes import Prefix

Vector = Sequence[int]


@cache
def _tables(field: Field) -> tuple[list[int], list[int]]:
    """Powers of a generator, and logarithms. That of 0 leads any sum of two into a row of zeros."""
    order, powers, generator = 2**field.m - 1, [1], 1
    while len(powers) < order:
        powers, generator = [1], generator + 1
        while (power := field.multiply(powers[-1], generator)) != 1:
            powers.append(power)
    logarithms = [2 * order, *sorted(range(order), key=powers.__getitem__)]
    return 2 * powers + [0] * (2 * order + 1), logarithms


def multiplier(field: Field, a: Iterable[int], b: Iterable[int]) -> list[int]:
    power, log = _tables(field)
    return [power[log[x] + log[y]] for x, y in zip(a, b, strict=False)]


def inverter(field: Field, elements: Vector) -> list[int]:
    power, log = _tables(field)
    return [x and power[2**field.m - 1 - log[x]] for x in elements]


def _plus_multiple(field: Field, a: Vector, factor: int, b: Vector) -> list[int]:
    power, log = _tables(field)
    return [x ^ power[log[factor] + log[y]] for x, y in zip(a, b, strict=True)]


def values(field: Field, coefficients: Vector, points: Vector) -> list[int]:
    """Those of the monic polynomial with these low coefficients."""
    (power, log), found = _tables(field), [1] * len(points)
    for c in reversed(coefficients):
        found = [power[log[value] + log[x]] ^ c for value, x in zip(found, points, strict=True)]
    return found


def fft(field: Field, coefficients: Vector) -> list[int]:
    return values(field, coefficients, range(2**field.m))


def extension(code: Code) -> list[int]:
    """The t low coefficients of F(y)."""
    return [dict(code.extension).get(degree, 0) for degree in range(code.t)]


def poly_multiplier(code: Code, a: Vector, b: Vector) -> list[int]:
    low, total = extension(code), [0] * code.t
    for x in reversed(a):
        raised = _plus_multiple(code.field, [0, *total[:-1]], total[-1], low)
        total = _plus_multiple(code.field, raised, x, b)
    return total


def gfm_systemizer(field: Field, columns: Sequence[Vector]) -> list[int] | None:
    rows: list[Vector] = list(zip(*columns, strict=True))
    for k in range(len(rows)):
        rows[k:] = sorted(rows[k:], key=lambda row: not row[k])
        [scale] = inverter(field, [rows[k][k]])
        if not scale:
            return None
        pivot = multiplier(field, rows[k], [scale] * len(columns))
        rows = [_plus_multiple(field, row, row[k], pivot) for row in rows]
        rows[k] = pivot
    return [row[-1] for row in rows]


def irreducible(code: Code, beta: Vector) -> list[int] | None:
    powers = [[1] + [0] * (code.t - 1)]
    for _ in range(code.t):
        powers.append(poly_multiplier(code, powers[-1], beta))
    return gfm_systemizer(code.field, powers)


def power_sums(field: Field, points: Vector, terms: Vector, count: int) -> list[int]:
    """The sums of term × point^j, for j below `count`."""
    sums: list[int] = []
    for _ in range(count):
        sums.append(reduce(xor, terms, 0))
        terms = multiplier(field, terms, points)
    return sums


def syndrome(field: Field, goppa: Vector, alphas: Vector) -> list[int]:
    scales = inverter(field, values(field, goppa, alphas))
    return power_sums(field, alphas, multiplier(field, scales, scales), 2 * len(goppa))


def recurrence(field: Field, sequence: Vector) -> tuple[list[int], int]:
    """The shortest one that gives the sequence: its coefficients from the 1 on, and its length."""
    found = [1] + [0] * len(sequence)
    correction, length = found, 0
    for n in range(len(sequence)):
        correction = [0, *correction[:-1]]
        discrepancy = reduce(xor, multiplier(field, found, sequence[n::-1]))
        before, found = found, _plus_multiple(field, found, discrepancy, correction)
        if discrepancy and 2 * length <= n:
            scale = inverter(field, [discrepancy]) * len(before)
            correction, length = multiplier(field, before, scale), n + 1 - length
    return found, length


def berlekamp_massey(field: Field, syndromes: Vector) -> list[int]:
    return recurrence(field, syndromes)[0][len(syndromes) // 2 : 0 : -1]


def systematic_form(rows: Vector, mu: int, nu: int) -> tuple[list[int], list[int]] | None:
    """The rows of T, and the last `mu` pivots, which lie in a window of `nu` columns."""
    rows, pivots, start = list(rows), list[int](), len(rows) - mu
    for k in range(len(rows)):
        columns = range(k, k + 1 if k < start else start + nu)
        ones = ((c, j) for c in columns for j in range(k, len(rows)) if rows[j] >> c & 1)
        if (found := next(ones, None)) is None:
            return None
        column, pivot, rows[found[1]] = found[0], rows[found[1]], rows[k]
        rows = [row ^ pivot if row >> column & 1 else row for row in rows]
        rows[k] = pivot
        pivots.append(column)
    for k, column in enumerate(pivots[start:], start):
        rows = [row ^ (row >> k ^ row >> column) % 2 * (1 << k | 1 << column) for row in rows]
    return [row >> len(rows) for row in rows], [column - start for column in pivots[start:]]


def gf2_systemizer(rows: Vector, _columns: int) -> list[int] | None:
    return (systematic_form(rows, 0, 0) or [None])[0]


def sorter(keys: Vector) -> list[int] | None:
    return sorted(range(len(keys)), key=keys.__getitem__) if len(set(keys)) == len(keys) else None


def shuffle(size: int, draws: Vector) -> list[int]:
    left, picks = list(range(size)), list[int]()
    for draw in draws:
        if left and (draw := draw % 2 ** (len(left) - 1).bit_length()) < len(left):
            left[draw], left[-1] = left[-1], left[draw]
            picks.append(left.pop())
    return picks


def benes(bits: bytes, m: int) -> list[int]:
    entries, crossings = list(range(2**m)), (byte >> k & 1 for byte in bits for k in range(8))
    for stride in (2**k for k in (*range(m), *reversed(range(m - 1)))):
        for x in (x for x in range(2**m) if not x & stride):
            if next(crossings):
                entries[x], entries[x + stride] = entries[x + stride], entries[x]
    return entries


def control_bits(pi: Vector) -> bytes:
    digits = "".join(map(str, reversed(_switches(pi))))
    return int(digits, 2).to_bytes(len(digits) // 8, "little")


def _switches(pi: Vector) -> list[int]:
    """Each loop of outer switches is entered at its least one, which stays straight."""
    if len(pi) == 2:
        return [pi[0]]
    inverse, crossed = {y: x for x, y in enumerate(pi)}, dict[int, int]()
    for y in range(0, len(pi), 2):
        while y // 2 not in crossed:
            crossed[y // 2], y = y % 2, pi[inverse[y ^ 1] ^ 1]
    routed = [y ^ crossed[y // 2] for y in pi]
    last = [y % 2 for y in routed[::2]]
    halves = ([routed[2 * k + (side ^ bit)] // 2 for k, bit in enumerate(last)] for side in (0, 1))
    inner = [bit for pair in zip(*map(_switches, halves), strict=True) for bit in pair]
    return [*(crossed[k] for k in range(len(last))), *inner, *last]


def support(code: Code, pi: Vector) -> list[int]:
    return [int(f"{entry:0{code.m}b}"[::-1], 2) for entry in pi[: code.n]]


def parity_checks(code: Code, goppa: Vector, pi: Vector) -> list[int]:
    alphas, rows = support(code, pi), list[int]()
    entries = inverter(code.field, values(code.field, goppa, alphas))
    for _ in range(code.t):
        digits = "".join([f"{entry:0{code.m}b}" for entry in reversed(entries)])
        rows += [int(digits[k :: code.m], 2) for k in reversed(range(code.m))]
        entries = multiplier(code.field, entries, alphas)
    return rows


def key_generator(
    code: Code, keys: Vector, beta: Vector, *, semi_systematic: bool = False
) -> tuple[list[int], list[int], list[int], bytes] | None:
    return _attempt(code, tuple(keys), tuple(beta), semi_systematic)


@lru_cache(maxsize=4)  # A search for inputs that succeed has just worked out their answer.
def _attempt(
    code: Code, keys: Vector, beta: Vector, semi_systematic: bool
) -> tuple[list[int], list[int], list[int], bytes] | None:
    goppa, pi, window = (
        irreducible(code, beta),
        sorter(keys),
        code.nu if semi_systematic else code.mu,
    )
    if not (goppa and pi):
        return None
    if not (form := systematic_form(parity_checks(code, goppa, pi), code.mu, window)):
        return None
    for k, pivot in enumerate(form[1], start := code.mt - code.mu):
        pi[k], pi[start + pivot] = pi[start + pivot], pi[k]
    return *form, goppa, control_bits(pi)


def key_bytes(code: Code, pivots: Vector, goppa: Vector, control: bytes) -> bytes:
    """A secret key, less its seed and s."""
    mask = sum(1 << pivot for pivot in pivots)
    return joined([mask], len(code.secret_key_fields["pivots"])) + joined(goppa, 2) + control


def fixed_weight(code: Code, draws: bytes) -> list[int] | None:
    for start in range(0, len(draws), code.draw_bytes):
        drawn = (word % code.q for word in cut(draws[start : start + code.draw_bytes], 2))
        if len(set(positions := [x for x in drawn if x < code.n][: code.t])) == code.t:
            return positions
    return None


def _error(code: Code, positions: Vector) -> int:
    return sum(1 << position for position in set(positions) if position < code.n)


def encryptor(code: Code, rows: Vector, positions: Vector) -> bytes:
    tail, head = divmod(_error(code, positions), 2**code.mt)
    products = sum((row & tail).bit_count() % 2 << k for k, row in enumerate(rows))
    return joined([head ^ products], code.syndrome_bytes)


def decryptor(code: Code, goppa: Vector, pi: Vector, ciphertext: bytes) -> list[int] | None:
    field, alphas, word = code.field, support(code, pi), int.from_bytes(ciphertext, "little")
    sums = syndrome(field, goppa, [alphas[k] for k in range(code.mt) if word >> k & 1])
    locator = values(field, berlekamp_massey(field, sums), alphas)
    roots = [alpha for alpha, value in zip(alphas, locator, strict=True) if not value]
    is_sound = all(values(field, goppa, alphas[: code.mt] + roots))
    if len(roots) == code.t and syndrome(field, goppa, roots) == sums and is_sound:
        return [k for k, value in enumerate(locator) if not value]
    return None


def hashed(prefix: Prefix, data: bytes, length: int = HASH_BYTES) -> bytes:
    return shake_256(bytes([prefix]) + data).digest(length)


def sent(params: ParameterSet, syndrome: bytes, positions: Vector) -> tuple[bytes, bytes]:
    """The ciphertext and the shared secret of an error that has this syndrome."""
    error = joined([_error(params.code, positions)], params.code.error_bytes)
    ciphertext = syndrome + (hashed(Prefix.CONFIRMATION, error) if params.confirm else b"")
    return ciphertext, hashed(Prefix.SESSION, error + ciphertext)


def encapsulator(
    params: ParameterSet, public_key: bytes, random: bytes
) -> tuple[bytes, bytes] | None:
    code = params.code
    rows, positions = cut(public_key, code.row_bytes), fixed_weight(code, random)
    if not positions or any(row >> code.k for row in rows):
        return None
    return sent(params, encryptor(code, rows, positions), positions)


@dataclass(frozen=True)
class Expansion:
    """What one attempt at a key cuts from the hash of its seed."""

    rejection: bytes
    keys: list[int]
    beta: list[int]
    next_seed: bytes


def expand(code: Code, seed: bytes) -> Expansion:
    keys, beta = code.error_bytes, code.error_bytes + 4 * code.q
    data = hashed(Prefix.KEY, seed, beta + 2 * code.t + SEED_BYTES)
    coefficients = [word % code.q for word in cut(data[beta:-SEED_BYTES], 2)]
    return Expansion(data[:keys], cut(data[keys:beta], 4), coefficients, data[-SEED_BYTES:])


def keygen(params: ParameterSet, seed: bytes) -> tuple[bytes, bytes, int]:
    code, attempts = params.code, 1
    while True:
        drawn = expand(code, seed)
        key = key_generator(code, drawn.keys, drawn.beta, semi_systematic=params.semi_systematic)
        if key:
            secret_key = seed + key_bytes(code, *key[1:]) + drawn.rejection
            return joined(key[0], code.row_bytes), secret_key, attempts
        seed, attempts = drawn.next_seed, attempts + 1


def _part(code: Code, secret_key: bytes, name: str) -> bytes:
    at = code.secret_key_fields[name]
    return secret_key[at.start : at.stop]


def error_of(code: Code, secret_key: bytes, ciphertext: bytes) -> list[int] | None:
    """Its positions, whatever any confirmation says."""
    goppa = [word % code.q for word in cut(_part(code, secret_key, "goppa"), 2)]
    pi = benes(_part(code, secret_key, "control"), code.m)
    return decryptor(code, goppa, pi, ciphertext[: code.syndrome_bytes])


def decap(params: ParameterSet, secret_key: bytes, ciphertext: bytes) -> bytes:
    code = params.code
    if positions := error_of(code, secret_key, ciphertext):
        confirmed, secret = sent(params, ciphertext[: code.syndrome_bytes], positions)
        if confirmed == ciphertext:
            return secret
    return hashed(Prefix.REJECTED, _part(code, secret_key, "rejection") + ciphertext)
