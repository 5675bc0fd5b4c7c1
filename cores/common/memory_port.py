"""The port through which cores reach memory outside themselves."""

from amaranth import Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out


class MemoryPort(wiring.PureInterface):
    """Whole-word reads and writes, carried out in order, with any latency.

    Ports, as the core sees them:
        request: A word `address`, whether to `write`, and the `data` to write.
        response: The word for each read, in order. It has no back-pressure: the core asks only for
            what it has room for.
        idle: High when every request accepted in an earlier cycle has taken effect.
    """

    request: stream.Interface
    response: stream.Interface
    idle: Signal


def reads_in_flight(width: int) -> int:
    """The most reads that a core has outstanding.

    They cover the latency of an SDRAM on another clock. Room for as many wide words costs too much.
    """
    return 32 if width <= 128 else 16


def memory_port(address_width: int, width: int) -> wiring.Signature:
    """The signature of a `MemoryPort` with words of `width` bits."""
    request = data.StructLayout({"data": width, "address": address_width, "write": 1})
    return wiring.Signature(
        {
            "request": Out(stream.Signature(request)),
            "response": In(stream.Signature(width, always_ready=True)),
            "idle": In(1),
        }
    )
