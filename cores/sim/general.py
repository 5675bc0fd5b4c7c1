"""Feeds for the cores that belong to no scheme."""

from collections.abc import Sequence

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.health import WINDOW, HealthTests
from litepqc.cores.hashes.shake import Shake256
from litepqc.cores.sim.feed import Feed, Words, pack


def cut(octets: bytes, size: int) -> list[int]:
    """Little-endian words of `size` bytes."""
    return [int.from_bytes(octets[k : k + size], "little") for k in range(0, len(octets), size)]


def shake256(message: bytes, length: int, *, serial: bool = False) -> Feed[bytes]:
    """The first `length` bytes of the hash."""
    core = Shake256(serial)

    def digest(words: Words) -> bytes:
        return b"".join(word.to_bytes(4, "little") for word in words["o"])[:length]

    return Feed(core, {"i": [*message, pack(core.i, end=1)]}, {"o": ceil_div(length, 4)}, digest)


def health_tests(samples: Sequence[int]) -> Feed[bytes]:
    """The samples that follow the start-up test, eight to a byte, or None if a test trips."""
    count = {"o": max(0, len(samples) - WINDOW) // 8}
    if not count["o"]:
        raise ValueError(f"the first byte needs {WINDOW + 8} samples, not {len(samples)}")
    return Feed(HealthTests(), {"i": samples}, count, lambda w: bytes(w["o"]), alarm="failed")
