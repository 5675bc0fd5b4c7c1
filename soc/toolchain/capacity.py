"""How many copies of a large program this machine can run at once."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_MEMINFO = Path("/proc/meminfo")
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def at_once(bytes_each: int) -> int:
    """One for each processor, as far as the memory goes, but never none."""
    room = (most // bytes_each for most in _memory_limits())
    return max(min([len(os.sched_getaffinity(0)), *room]), 1)


def _memory_limits() -> Iterator[int]:
    with suppress(OSError):
        for kib in re.findall(r"MemAvailable: +(\d+)", _MEMINFO.read_text()):
            yield int(kib) * 1024
    with suppress(OSError, ValueError):  # Without a limit, it holds a word.
        yield int(_CONTAINER_LIMIT.read_text())
