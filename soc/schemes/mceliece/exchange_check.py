"""Checks what an engine made in a key exchange."""

from litepqc.cores.common.bits import cut
from litepqc.cores.mceliece.params import Code, ParameterSet
from litepqc.cores.mceliece.sim import Exchange
from litepqc.soc.schemes.mceliece import samples
from litepqc.soc.schemes.mceliece.samples import Expansion, Message


def fault(made: Exchange, seed: bytes, sent: Message, *, with_model: bool) -> str | None:
    """Names the first wrong result of an engine that was given `seed` and the draw of `sent`.

    Plain arithmetic takes the engine's word for which attempt succeeded, for the pivots, and that
    the control bits are the standard's among all those for their permutation. The model does not.
    """
    params, code = sent.params, sent.params.code
    drawn = Expansion.of(code, seed, made.attempts)
    part = {
        name: made.secret_key[at.start : at.stop] for name, at in code.secret_key_fields.items()
    }
    goppa, pi = cut(part["goppa"], 2), samples.permutation(code.m, part["control"])
    rows = cut(made.public_key, code.row_bytes)
    message = Message(
        params, [row.to_bytes(code.row_bytes, "little") for row in rows], sent.positions
    )
    checks = {
        "seed in the secret key": lambda: part["seed"] == drawn.seed,
        "string s": lambda: part["rejection"] == drawn.rejection,
        "Goppa polynomial": lambda: _has_root(code, goppa, drawn.beta),
        "field ordering": lambda: pi == _ordering(code, drawn.keys, part["pivots"]),
        "public key": lambda: rows == samples.public_rows(code, goppa, pi),
        "ciphertext": lambda: made.ciphertext == message.ciphertext,
        "sender's secret": lambda: made.sent_secret == message.secret,
        "receiver's secret": lambda: made.received_secret == message.secret,
    }
    for what, holds in checks.items():
        if not holds():
            return f"the {what} is wrong"
    if with_model and not _is_the_models(made, params, seed, sent.draw):
        return "the result is not the Sage model's"
    return None


def _is_the_models(made: Exchange, params: ParameterSet, seed: bytes, draw: bytes) -> bool:
    from litepqc.sage_ref.mceliece import kem

    return (
        kem.keygen(params, seed) == (made.public_key, made.secret_key, made.attempts)
        and kem.encap(params, made.public_key, draw)[:2] == (made.ciphertext, made.sent_secret)
        and kem.decap(params, made.secret_key, made.ciphertext) == made.received_secret
    )


def _has_root(code: Code, goppa: list[int], beta: list[int]) -> bool:
    value = [1] + [0] * (code.t - 1)
    for coefficient in reversed(goppa):
        value = samples.multiply(code, value, beta)
        value[0] ^= coefficient
    return not any(value)


def _ordering(code: Code, keys: list[int], pivots: bytes) -> list[int]:
    """The sorted order, after each pivot's column has been swapped into its place."""
    pi, start = sorted(range(code.q), key=keys.__getitem__), code.mt - code.mu
    mask = int.from_bytes(pivots, "little")
    for j, pivot in enumerate(column for column in range(code.nu) if mask >> column & 1):
        pi[start + j], pi[start + pivot] = pi[start + pivot], pi[start + j]
    return pi
