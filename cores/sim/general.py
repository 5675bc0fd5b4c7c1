"""Feeds for the cores that belong to no scheme."""

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.health import WINDOW, HealthTests
from litepqc.cores.hashes.shake import Shake256
from litepqc.cores.sim.checks import Integers, integers
from litepqc.cores.sim.feed import Feed, Words, pack


def shake256(message: bytes, length: int, *, serial: bool = False) -> Feed[bytes]:
    """The first `length` bytes of the hash."""
    if length < 1:
        raise ValueError(f"the hash must have at least one byte, not {length}")
    octets, core = integers("the message", message, 256), Shake256(serial)

    def digest(words: Words) -> bytes:
        return b"".join(word.to_bytes(4, "little") for word in words["o"])[:length]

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
