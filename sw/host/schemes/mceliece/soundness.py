"""Checks that all of a secret key follows from its seed. It needs no matrix, and so is quick."""

import struct
from collections.abc import Iterable
from hashlib import shake_256
from typing import Any

from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.prefixes import Prefix


def flaw(key: bytes, code: Code) -> str | None:
    """What is wrong with `key`, if key generation cannot have made it."""
    part = {name: key[span.start : span.stop] for name, span in code.secret_key_fields.items()}
    drawn = struct.Struct(f"<{code.error_bytes}s{code.q}I{code.t}H")
    rejection, *words = drawn.unpack(
        shake_256(bytes([Prefix.KEY]) + part["seed"]).digest(drawn.size)
    )
    sort_keys, beta = words[: code.q], [word % code.q for word in words[code.q :]]
    mask = int.from_bytes(part["pivots"], "little")
    pivots = [column for column in range(code.nu) if mask >> column & 1]

    if part["rejection"] != rejection:
        return "its string s does not follow from its seed"
    if not len(pivots) == mask.bit_count() == code.mu:
        return f"it does not list {code.mu} pivots"
    if _permutation(part["control"], code.m) != _ordering(sort_keys, pivots, code):
        return "its control bits do not follow from its seed and its pivots"
    goppa = struct.unpack(f"<{code.t}H", part["goppa"])
    if max(goppa) >= code.q or not _is_root(beta, [*goppa, 1], code):
        return "its Goppa polynomial does not follow from its seed"
    return None


def _ordering(sort_keys: list[int], pivots: list[int], code: Code) -> list[int]:
    """The field ordering, after the pivots' columns have been swapped into place."""
    pi, window = sorted(range(code.q), key=sort_keys.__getitem__), code.mt - code.mu
    for place, pivot in enumerate(pivots, window):
        pi[place], pi[window + pivot] = pi[window + pivot], pi[place]
    return pi


def _permutation(control: bytes, m: int) -> list[int]:
    """What the Beneš network with these control bits makes of 0, 1, ..., 2^m − 1."""
    pi = list(range(2**m))
    switches = f"{int.from_bytes(control, 'little'):0{8 * len(control)}b}"[::-1]
    for layer in range(2 * m - 1):
        stride = 2 ** min(layer, 2 * m - 2 - layer)
        for k, switch in enumerate(switches[layer << m - 1 : layer + 1 << m - 1]):
            if switch == "1":
                x = 2 * k - k % stride
                pi[x], pi[x + stride] = pi[x + stride], pi[x]
    return pi


def _is_root(beta: list[int], goppa: list[int], code: Code) -> bool:
    """Whether g(β) = 0 in GF(2^m)[y] / F(y). The minimal polynomial is the only such g."""
    import flint  # It is slow to import.

    def bits(number: int) -> Any:  # noqa: ANN401 - FLINT's stubs lack lists of int
        return [number >> k & 1 for k in range(number.bit_length())]

    def polynomial(coefficients: Iterable[int]) -> flint.fq_default_poly:
        elements: Any = [field(bits(each)) for each in coefficients]
        return flint.fq_default_poly_ctx(field)(elements)

    modulus = flint.fmpz_mod_poly_ctx(2)(bits(code.field.modulus))
    field = flint.fq_default_ctx(modulus=modulus, fq_type="FQ_NMOD")
    terms = {**dict(code.extension), code.t: 1}
    extension = polynomial(terms.get(degree, 0) for degree in range(code.t + 1))
    return polynomial(goppa).compose_mod(polynomial(beta), extension).is_zero()
