"""Feeds for the cores that belong to no scheme."""

from litepqc.cores.cipher.aead import LENGTH_BITS, TAG_WORDS, ChaCha20Poly1305
from litepqc.cores.common.bits import ceil_div, cut, joined
from litepqc.cores.common.health import WINDOW, HealthTests
from litepqc.cores.hashes.aes import BLOCK_BITS, Aes
from litepqc.cores.hashes.shake import Shake256
from litepqc.cores.sim.checks import Integers, check_length, integers
from litepqc.cores.sim.feed import Feed, Words, pack


def shake256(message: bytes, length: int, *, serial: bool = False) -> Feed[bytes]:
    """The first `length` bytes of the hash."""
    if length < 1:
        raise ValueError(f"the hash must have at least one byte, not {length}")
    octets, core = integers("the message", message, 256), Shake256(serial)

    def digest(words: Words) -> bytes:
        return joined(words["o"], 4)[:length]

    return Feed(core, {"i": [*octets, pack(core.i, end=1)]}, {"o": ceil_div(length, 4)}, digest)


def health_tests(samples: Integers) -> Feed[bytes]:
    """The samples that follow the start-up test, eight to a byte, or None if a test trips."""
    bits = integers("the samples", samples, 2)
    count = {"o": max(0, len(bits) - WINDOW) // 8}
    if not count["o"]:
        raise ValueError(f"the first byte needs {WINDOW + 8} samples, not {len(bits)}")
    return Feed(
        HealthTests(),
        {"i": bits[: len(bits) // 8 * 8]},
        count,
        lambda w: bytes(w["o"]),
        alarm="failed",
    )


def chacha20_poly1305(
    key: bytes, nonce: bytes, message: bytes, associated: bytes = b""
) -> Feed[bytes]:
    """The sealed message: its ciphertext, and then the tag."""
    check_length("the bytes of the key", key, 32)
    check_length("the bytes of the nonce", nonce, 12)
    if (longest := max(len(message), len(associated))) >> LENGTH_BITS:
        raise ValueError(f"a part may have {2**LENGTH_BITS - 1} bytes, and not {longest}")
    core, count = ChaCha20Poly1305(), ceil_div(len(message), 4)
    sizes = {"associated_bytes": len(associated), "message_bytes": len(message)}
    [key_bits], [nonce_bits] = cut(key, len(key)), cut(nonce, len(nonce))
    inputs = {
        "start": [pack(core.start, key=key_bits, nonce=nonce_bits, **sizes)],
        "i": cut(associated, 4) + cut(message, 4),
    }

    def sealed(words: Words) -> bytes:
        return joined(words["o"][:count], 4)[: len(message)] + joined(words["o"][count:], 4)

    return Feed(core, inputs, {"o": count + TAG_WORDS}, sealed)


def aes(key: bytes, blocks: bytes, *, stages: int = 1) -> Feed[bytes]:
    """The encryption of each 16 bytes of `blocks`."""
    size = BLOCK_BITS // 8
    check_length("the bytes of the key", key, size)
    if not blocks or len(blocks) % size:
        raise ValueError(f"the blocks must be some multiple of {size} bytes, not {len(blocks)}")
    inputs = {"key": cut(key, size), "i": cut(blocks, size)}
    return Feed(Aes(stages), inputs, {"o": len(inputs["i"])}, lambda w: joined(w["o"], size))
