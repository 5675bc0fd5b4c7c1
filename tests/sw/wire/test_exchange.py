"""How a block is put together from its pieces, with a script in the place of a device."""

import struct
from random import Random

import pytest

from litepqc.cores.network.messages import DATA_BYTES, Message
from litepqc.soc.link import FrameKind
from litepqc.sw.host.wire.exchange import Exchange
from litepqc.sw.host.wire.requests import Request

PIECES = 150
BLOCK = Random(0).randbytes(PIECES * DATA_BYTES - 5)


class Script:
    """A channel that gives the pieces of `BLOCK` in that order. A None is a silence."""

    def __init__(self, order):
        self._order = iter(order)

    def send(self, message, filled=False):
        pass

    def receive(self, seconds):
        if (number := next(self._order)) is None:
            return None
        rest = (BLOCK + b"?")[number * DATA_BYTES :]
        return struct.pack("<BBHI", Message.DATA, 0, 0, len(rest) // 4) + rest[:DATA_BYTES]


@pytest.mark.parametrize(
    "order",
    [
        range(PIECES),
        [*range(70), None, None, *range(70, PIECES)],
        [*range(9), *range(10, 99), *range(100, PIECES), *range(9, 100)],
        [*range(1, PIECES), 0],
        [*reversed(range(PIECES))],
    ],
    ids=["in order", "paused", "two gaps", "first last", "backwards"],
)
def test_a_block_is_exact_and_its_progress_is_told(order):
    exchange, told = Exchange(Script(order), DATA_BYTES, 8, lambda: False), []
    posted = exchange.post(Request(FrameKind.READ, 0, len(BLOCK)))
    exchange.wait(posted, told.append)
    assert posted.hand_over() == BLOCK
    assert (told, told[-1]) == (sorted(told), len(BLOCK))
    assert len({*told}) > 3
