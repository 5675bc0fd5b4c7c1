"""The port through which units fill and consult the private key's tables."""

from amaranth import Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.mceliece.params import Code


class KeyPort(wiring.PureInterface):
    """Ports, as a client of `PrivateKey` sees them.

    goppa: The t low coefficients of g, highest first.
    ordering: The q entries of the field ordering π. It may run beside `goppa`.
    clear: Puts every element outside the support, so that the next ordering ends after n entries.
    swap: Positions `a` and `b`, whose entries of π change places. They may be equal.
    busy: High from the cycle after any word of the four above until the tables reflect it.
    lookup: A `position` below q, and a `tag` that comes back unchanged. One each cycle.
    column: For each lookup, in order: `alpha`, `scale` = 1/g(alpha), and the `tag`.
    """

    goppa: stream.Interface
    ordering: stream.Interface
    clear: stream.Interface
    swap: stream.Interface
    busy: Signal
    lookup: stream.Interface
    column: stream.Interface


def key_port(code: Code) -> wiring.Signature:
    """The signature of a `KeyPort`."""
    m = code.m
    return wiring.Signature(
        {
            "goppa": Out(stream.Signature(m)),
            "ordering": Out(stream.Signature(m)),
            "clear": Out(stream.Signature(0)),
            "swap": Out(stream.Signature(data.StructLayout({"a": m, "b": m}))),
            "busy": In(1),
            "lookup": Out(stream.Signature(data.StructLayout({"position": m, "tag": 1}))),
            "column": In(stream.Signature(data.StructLayout({"alpha": m, "scale": m, "tag": 1}))),
        }
    )
