"""Feeds for the cores of Niederreiter's scheme. Bit j of a key's row is its column j."""

from typing import NamedTuple

from litepqc.cores.common.bits import ceil_div, cut
from litepqc.cores.mceliece.encapsulator import Encapsulator
from litepqc.cores.mceliece.niederreiter.encryptor import Encryptor
from litepqc.cores.mceliece.niederreiter.fixed_weight import FixedWeight
from litepqc.cores.mceliece.params import HASH_BYTES, Code, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.mceliece.sim.attached import DecryptorAlone, KeyGeneratorAlone
from litepqc.cores.sim.checks import Integers, check_length, distinct, integers
from litepqc.cores.sim.feed import Feed, Words, unpack


class Key(NamedTuple):
    """The rows of T, the window's pivots, the t low coefficients of g, and the control bits."""

    rows: list[int]
    pivots: list[int]
    goppa: list[int]
    control: bytes


def fixed_weight(code: Code, draws: bytes) -> Feed[list[int]]:
    """The t positions of the first draw that is accepted, or None."""
    count = max(1, len(draws) // code.draw_bytes)
    check_length("the bytes of the draws", draws, count * code.draw_bytes)
    counts = {"verdict": count, "o": code.t}
    return Feed(
        FixedWeight(code), {"i": draws}, counts, lambda w: list(w["o"][: code.t]), verdict="verdict"
    )


def encryptor(code: Code, rows: Integers, positions: Integers, *, width: int = 32) -> Feed[bytes]:
    """The syndrome of the error at `positions`."""
    matrix = integers("the rows", rows, 2**code.k, code.mt)
    error = distinct("the positions", positions, code.n, code.t)
    key = [row >> k & 2**width - 1 for row in matrix for k in range(0, code.k, width)]
    inputs, counts = {"error": error, "public": key}, {"o": code.syndrome_bytes}
    return Feed(Encryptor(code, width), inputs, counts, lambda words: bytes(words["o"]))


def encapsulator(
    params: ParameterSet, public_key: bytes, random: bytes
) -> Feed[tuple[bytes, bytes]]:
    """The ciphertext and the shared secret, or None for a key with bad padding."""
    code = params.code
    check_length("the bytes of the public key", public_key, code.public_key_bytes)
    check_draws(code, random)

    def split(words: Words) -> tuple[bytes, bytes]:
        return bytes(words["o"][:-HASH_BYTES]), bytes(words["o"][-HASH_BYTES:])

    counts = {"verdict": 1, "o": params.ciphertext_bytes + HASH_BYTES}
    inputs = {"random": random, "public": public_key}
    return Feed(Encapsulator(params), inputs, counts, split, verdict="verdict")


def check_draws(code: Code, random: bytes) -> None:
    """The encapsulator would wait for ever if it ran out of draws."""
    for start in range(0, len(random) - code.draw_bytes + 1, code.draw_bytes):
        values = (word % code.q for word in cut(random[start : start + code.draw_bytes], 2))
        if len(set([value for value in values if value < code.n][: code.t])) == code.t:
            return
    raise ValueError(f"the {len(random)} random bytes hold no draw that would be accepted")


def key_generator(
    code: Code,
    profile: Profile,
    keys: Integers,
    beta: Integers,
    *,
    semi_systematic: bool = False,
) -> Feed[Key]:
    """One attempt with q sort keys and the t coefficients of `beta`, or None if it fails."""
    inputs = {
        "start": [int(semi_systematic)],
        "keys": integers("the sort keys", keys, 2**32, code.q),
        "beta": integers("beta", beta, code.q, code.t),
    }
    core = KeyGeneratorAlone(code, profile.suited_to(code))
    fields, width = code.secret_key_fields, profile.port_width

    def key(words: Words) -> Key:
        rows, secret = [0] * code.mt, bytearray(code.secret_key_bytes)
        for part in (unpack(core.public, word) for word in words["public"]):
            rows[part.row] |= part.data << part.word * width
        for byte in (unpack(core.secret, word) for word in words["secret"]):
            secret[byte.address] = byte.data
        found = {name: bytes(secret[at.start : at.stop]) for name, at in fields.items()}
        mask = int.from_bytes(found["pivots"], "little")
        pivots = [column for column in range(code.nu) if mask >> column & 1]
        return Key(rows, pivots, cut(found["goppa"], 2), found["control"])

    counts = {
        "done": 1,
        "public": code.mt * ceil_div(code.k, width),
        "secret": fields["control"].stop - fields["pivots"].start,
    }
    return Feed(core, inputs, counts, key, verdict="done")


def decryptor(
    code: Code, profile: Profile, goppa: Integers, pi: Integers, ciphertext: bytes
) -> Feed[list[int] | None]:
    """The ascending positions of the error, or None. The cycles include filling the tables."""
    inputs = {
        "goppa": integers("goppa", goppa, code.q, code.t)[::-1],
        "ordering": distinct("pi", pi, code.q, code.q),
        "i": integers("the bytes of the ciphertext", ciphertext, 256, code.syndrome_bytes) * 2,
    }
    core = DecryptorAlone(code, profile)

    def error(words: Words) -> list[int] | None:
        verdict = unpack(core.verdict, words["verdict"][0])
        return sorted(words["o"]) if verdict.passed and not verdict.failed else None

    return Feed(core, inputs, {"o": code.t, "verdict": 1}, error)
