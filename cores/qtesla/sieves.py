"""Uniform polynomials, of which some candidates are skipped: the public a, and the mask y."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.streams import (
    Buffer,
    Gearbox,
    Pack,
    every,
    fires,
    forward,
    gate,
    increment,
)
from litepqc.cores.qtesla.params import ParameterSet
from litepqc.cores.qtesla.words import WORD_BITS, WORD_BYTES, WORDS, polynomials


class _Sieve(wiring.Component):
    """Tries two candidates in each cycle, and keeps `count` of them after each reset.

    Ports:
        i: Random bytes.
        o: The coefficients.
        done: High once the last of those has left. Any further input is dropped.
    """

    i: stream.Interface
    o: stream.Interface
    done: Signal

    def __init__(self, params: ParameterSet, lanes: int, count: int) -> None:
        self.params, self.lanes, self.count = params, lanes, count
        super().__init__({"i": In(WORDS), "o": Out(polynomials(params, lanes)), "done": Out(1)})

    def _sift(
        self, m: Module, source: stream.Interface, residues: Sequence[Value], kept: Sequence[Value]
    ) -> None:
        """Each word of `source` has two `residues`. An odd one that is `kept` awaits the next."""
        bits = self.params.q_bits
        layout = data.StructLayout({"residues": self.params.ring.word(2), "kept": 2})
        m.submodules.tried = tried = Buffer(layout)
        m.submodules.pack = pack = Pack(2 * bits, self.lanes // 2)
        m.submodules.out_of = out_of = Buffer(self.o.payload.shape())
        forward(m, source, tried.i)
        m.d.comb += tried.i.payload.eq(Cat(*residues, *kept))

        (first, second), keeps = tried.o.payload.residues, tried.o.payload.kept
        odd, has_odd = Signal(bits), Signal()
        m.d.comb += [
            pack.i.valid.eq(tried.o.valid & Mux(has_odd, keeps.any(), keeps.all())),
            pack.i.payload.eq(
                Cat(Mux(has_odd, odd, first), Mux(has_odd & keeps[0], first, second))
            ),
            tried.o.ready.eq(pack.i.ready),
        ]
        with m.If(fires(tried.o) & keeps.any()):
            m.d.sync += [odd.eq(Mux(keeps[1], second, first)), has_odd.eq(has_odd ^ keeps.xor())]

        forward(m, pack.o, out_of.i)
        gate(m, out_of.o, self.o, ~self.done)
        with m.If(self.done):
            m.d.comb += out_of.o.ready.eq(1)
        with m.If(every(m, self.o, self.count // self.lanes)):
            m.d.sync += self.done.eq(1)


class Matrix(_Sieve):
    """The transforms of all the a. A candidate takes 32 bits, and is kept if it is below q."""

    def __init__(self, params: ParameterSet, lanes: int) -> None:
        super().__init__(params, lanes, params.k * params.n)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        numbers = [self.i.payload[start:][: self.params.q_bits] for start in (0, 32)]
        self._sift(m, self.i, numbers, [number < self.params.q for number in numbers])
        return m


def later_mask_bytes(params: ParameterSet) -> int:
    """What `Mask` needs of each call but the first: a block, in whole candidates and words."""
    return 3 * WORD_BYTES * ceil_div(params.rate_bytes, 3 * WORD_BYTES)


class Mask(_Sieve):
    """One y. A candidate takes 24 bits, and is kept unless its low bits are all ones.

    Its first call has just n candidates. Of a later one, only those in the first block count.
    """

    def __init__(self, params: ParameterSet, lanes: int) -> None:
        super().__init__(params, lanes, params.n)

    def elaborate(self, platform: object) -> Module:
        m, params = Module(), self.params
        m.submodules.gearbox = gearbox = Gearbox(WORD_BITS, 48)
        forward(m, self.i, gearbox.i)
        is_later, pair = Signal(), Signal(range(pairs := later_mask_bytes(params) // 6))
        with m.If(is_later & fires(gearbox.o)):
            increment(m, pair, pairs)
        with m.If(every(m, gearbox.o, params.n // 2)):
            m.d.sync += is_later.eq(1)

        numbers = [gearbox.o.payload[start:][: params.z_bits] for start in (0, 24)]
        in_block = [Cat(Const(k, 1), pair) < params.rate_bytes // 3 for k in (0, 1)]
        residues = [params.ring.modulus.subtract(each, Const(params.largest_y)) for each in numbers]
        self._sift(m, gearbox.o, residues, [~numbers[k].all() & in_block[k] for k in (0, 1)])
        return m
