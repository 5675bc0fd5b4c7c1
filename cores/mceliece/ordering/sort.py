"""The permutation that sorts a list of keys, by a merge sort whose timing ignores them."""

from itertools import pairwise

from amaranth import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.scratch import Scratch
from litepqc.cores.common.streams import fires
from litepqc.cores.mceliece.ordering.merge import MergeLoop, MergeStage


class Sorter(wiring.Component):
    """Sorts q = 2^`index_bits` unsigned keys, which go through a chain of `stages` mergers.

    Each merger doubles the length of the sorted runs, and the last one loops until a single run
    is left. From the first key to the last index takes about (`index_bits` − `stages` + 2) × q +
    2^(`stages` − 1) cycles. With `index_bits` stages or more nothing loops, and it takes little
    over 2q. The last merger borrows its RAM from `scratch`, if there is one.

    Ports:
        i: The q keys. It is not ready for more until the last word of `o` is taken.
        o: Their indices, in ascending order of key. Equal keys come in either order.
        duplicate: Whether any two keys were equal. Valid from the cycle after the last word of
            `o` is taken until the next word of `i`.
        busy: High from the first key until the last index is taken.
    """

    i: stream.Interface
    o: stream.Interface
    duplicate: Signal
    busy: Signal

    def __init__(
        self,
        index_bits: int,
        key_bits: int = 32,
        stages: int = 1,
        *,
        scratch: Scratch | None = None,
    ) -> None:
        if index_bits < 3:
            raise ValueError(f"a sorter needs at least 3 index bits, not {index_bits}")
        if key_bits < 1 or stages < 1:
            raise ValueError(f"key_bits={key_bits} and stages={stages} must both be positive")
        layout = data.StructLayout({"key": key_bits, "index": index_bits})
        *lengths, last = (2**k for k in range(min(stages, index_bits)))
        self._mergers: list[MergeStage | MergeLoop] = [MergeStage(layout, n) for n in lengths]
        if stages < index_bits:
            self._mergers.append(MergeLoop(layout, last, 2**index_bits))
        else:
            self._mergers.append(MergeStage(layout, last))
        if scratch:
            scratch.lend(self._mergers[-1].rams, default=True)
        self.longest_pause = max(1, index_bits - stages + 1) * 2**index_bits
        super().__init__(
            {
                "i": In(stream.Signature(key_bits)),
                "o": Out(stream.Signature(index_bits)),
                "duplicate": Out(1),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for k, merger in enumerate(self._mergers):
            m.submodules[f"merger_{k}"] = merger
        for before, after in pairwise(self._mergers):
            wiring.connect(m, before.o, after.i)
        first, last = self._mergers[0].i, self._mergers[-1].o

        # No index can come out before the last key is in, so one counter serves both ports.
        index, full = Signal.like(self.o.payload), Signal()
        with m.If(fires(self.i) | fires(self.o)):
            m.d.sync += [index.eq(index + 1), full.eq(full ^ index.all())]

        m.d.comb += [
            first.valid.eq(self.i.valid & ~full),
            first.payload.key.eq(self.i.payload),
            first.payload.index.eq(index),
            self.i.ready.eq(first.ready & ~full),
            self.o.valid.eq(last.valid),
            self.o.payload.eq(last.payload.index),
            last.ready.eq(self.o.ready),
            self.busy.eq(full | index.any()),
        ]

        previous = Signal(len(self.i.payload))
        with m.If(fires(self.o)):
            m.d.sync += [
                previous.eq(last.payload.key),
                self.duplicate.eq((index != 0) & (self.duplicate | (last.payload.key == previous))),
            ]
        return m
