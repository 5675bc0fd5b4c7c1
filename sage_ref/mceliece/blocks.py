"""For each feed of `litepqc.cores.mceliece.sim`, its `value`, under the same name.

The arguments are the feed's, less the profile and the widths, which change no result.
"""

from collections.abc import Sequence

from litepqc.cores.common.health import MIN_ENTROPY
from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import Code, ParameterSet
from litepqc.sage_ref import health
from litepqc.sage_ref.chacha20_poly1305 import seal as chacha20_poly1305
from litepqc.sage_ref.mceliece import gf, kem, niederreiter
from litepqc.sage_ref.mceliece.benes import permutation as benes
from litepqc.sage_ref.mceliece.berlekamp_massey import locator as berlekamp_massey
from litepqc.sage_ref.mceliece.control_bits import control_bits
from litepqc.sage_ref.mceliece.fft import evaluate as fft
from litepqc.sage_ref.mceliece.gf2_systemizer import systematic_form
from litepqc.sage_ref.mceliece.gfm_systemizer import solve as gfm_systemizer
from litepqc.sage_ref.mceliece.irreducible import irreducible
from litepqc.sage_ref.mceliece.niederreiter import decode as decryptor
from litepqc.sage_ref.mceliece.niederreiter import encode as encryptor
from litepqc.sage_ref.mceliece.poly import product as poly_multiplier
from litepqc.sage_ref.mceliece.shuffle import shuffle as fisher_yates
from litepqc.sage_ref.mceliece.sort import ordering as sorter
from litepqc.sage_ref.mceliece.syndrome import syndromes as syndrome
from litepqc.sage_ref.shake import shake256

__all__ = [
    "benes",
    "berlekamp_massey",
    "chacha20_poly1305",
    "control_bits",
    "decryptor",
    "encapsulator",
    "encryptor",
    "fft",
    "fixed_weight",
    "gf2_systemizer",
    "gfm_systemizer",
    "health_tests",
    "inverter",
    "irreducible",
    "key_generator",
    "multiplier",
    "poly_multiplier",
    "shake256",
    "shuffle",
    "sorter",
    "syndrome",
]

_FALSE_ALARM_BITS = 40


def multiplier(field: Field, a: Sequence[int], b: Sequence[int]) -> list[int]:
    return [gf.product(field, x, y) for x, y in zip(a, b, strict=True)]


def inverter(field: Field, elements: Sequence[int]) -> list[int]:
    return [gf.inverse(field, x) for x in elements]


def gf2_systemizer(rows: Sequence[int], columns: int) -> list[int] | None:
    form = systematic_form(rows, columns, 1, 1, semi_systematic=False)
    return form[0] if form else None


def shuffle(size: int, draws: Sequence[int]) -> list[int]:
    return fisher_yates(size, iter(draws))


def fixed_weight(code: Code, draws: bytes) -> list[int] | None:
    size = code.draw_bytes
    each = (draws[start : start + size] for start in range(0, len(draws), size))
    return next(filter(None, (niederreiter.fixed_weight(code, draw) for draw in each)), None)


def key_generator(
    code: Code, keys: Sequence[int], beta: Sequence[int], *, semi_systematic: bool = False
) -> tuple[list[int], list[int], list[int], bytes] | None:
    goppa, pi = irreducible(code, beta), sorter(keys)
    if not (goppa and pi and (form := niederreiter.matgen(code, goppa, pi, semi_systematic))):
        return None
    rows, pivots, pi = form
    return rows, pivots, goppa, control_bits(pi)


def encapsulator(
    params: ParameterSet, public_key: bytes, random: bytes
) -> tuple[bytes, bytes] | None:
    code = params.code
    if any(
        row >> code.k for row in niederreiter.words(public_key, code.row_bytes, 8 * code.row_bytes)
    ):
        return None
    return kem.encap(params, public_key, random)[:2]


def health_tests(samples: Sequence[int]) -> bytes | None:
    samples = samples[: len(samples) // 8 * 8]
    if health.first_failure(samples, *health.cutoffs(MIN_ENTROPY, _FALSE_ALARM_BITS)) is not None:
        return None
    starts = range(health.WINDOW, len(samples), 8)
    return bytes(sum(samples[start + k] << k for k in range(8)) for start in starts)
