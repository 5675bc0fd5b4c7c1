"""The stream cipher Trivium, a round at a time. Keys and output have their first bit lowest."""

from collections.abc import Iterator
from itertools import islice

from litepqc.sage_ref.sagemath import sage


def _rounds(key: int, iv: int) -> Iterator[int]:
    def bits(number: int, count: int) -> list[int]:
        return [number >> k & 1 for k in range(count)]

    # The places count from 1, as the cipher's description has them.
    s = [*map(sage.GF(2), [0, *bits(key, 93), *bits(iv, 84), *bits(7 << 108, 111)])]
    while True:
        t1, t2, t3 = s[66] + s[93], s[162] + s[177], s[243] + s[288]
        yield int(t1 + t2 + t3)
        t1 += s[91] * s[92] + s[171]
        t2 += s[175] * s[176] + s[264]
        t3 += s[286] * s[287] + s[69]
        s = [s[0], t3, *s[1:93], t1, *s[94:177], t2, *s[178:288]]


def key_stream(key: int, iv: int, count: int) -> int:
    """Its first `count` bits, after the blank rounds."""
    stream = islice(_rounds(key, iv), 4 * 288, 4 * 288 + count)
    return sum(bit << k for k, bit in enumerate(stream))
