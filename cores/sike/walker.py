"""All of SIKE but its hashing."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Pack, Unpack, forward
from litepqc.cores.sike.params import ParameterSet
from litepqc.cores.sike.processor import Processor
from litepqc.cores.sike.radix import Radix
from litepqc.cores.sike.walks import Walk, tasks


class Walker(wiring.Component):
    """A `Processor` that has the four walks, and ports of bytes. Its time depends on none of them.

    Ports:
        walk: The next `Walk`.
        key: The other side's public key, for a shared walk. Its numbers may exceed p.
        scalar: Then the secret scalar, whose surplus bits are ignored.
        o: The public key, or the j-invariant.
        busy: High while it computes.
    """

    walk: stream.Interface
    key: stream.Interface
    scalar: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, params: ParameterSet, multipliers: int) -> None:
        self._size, octets = params.number_bytes, stream.Signature(8)
        self._processor = Processor(Radix.of(params), multipliers, tasks(params, multipliers))
        self.longest_pause = self._processor.longest_pause
        super().__init__(
            {
                "walk": In(stream.Signature(range(len(Walk)))),
                "key": In(octets),
                "scalar": In(octets),
                "o": Out(octets),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.processor = processor = self._processor
        for name, source, adapter, sink in (
            ("numbers", self.key, Pack(8, self._size), processor.i),
            ("bits", self.scalar, Unpack(1, 8), processor.bits),
            ("octets", processor.o, Unpack(8, self._size), self.o),
        ):
            m.submodules[name] = adapter
            forward(m, source, adapter.i)
            forward(m, adapter.o, sink)
        forward(m, self.walk, processor.task)
        m.d.comb += self.busy.eq(processor.busy)
        return m
