"""The number-theoretic transform, and its inverse."""

from collections.abc import Sequence
from typing import Any

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import require_power_of_two
from litepqc.cores.common.ram import ram, rom
from litepqc.cores.common.streams import Buffer, delayed, every, fires, forward, gate, increment
from litepqc.cores.ntt.butterfly import Butterfly
from litepqc.cores.ntt.ring import Ring


def _ports(ring: Ring, lanes: int) -> dict[str, wiring.Member]:
    words = stream.Signature(data.StructLayout({"coefficients": ring.word(lanes), "inverse": 1}))
    return {"i": In(words), "o": Out(words), "busy": Out(1)}


class Transform(wiring.Component):
    """Transforms one polynomial after another, with a butterfly for each of `lanes`.

    Every layer has the same geometry: it pairs the two halves of the polynomial, and writes each
    pair's results side by side. The inverse goes the other way. So no crossbar is needed, but only
    two RAMs. A word lies in the one that the XOR of its index's first and last bits names, which
    keeps both kinds of pair apart. Each RAM has two slots, which the layers read and write in turn.

    A layer takes `layer_cycles`. The next polynomial comes in while the last one leaves.

    Ports:
        i: The `coefficients`, and whether the polynomial is to have the `inverse` transform.
        o: The result, with the same flag.
        busy: High during the layers.
    """

    i: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, ring: Ring, lanes: int) -> None:
        require_power_of_two("lanes", lanes)
        if not ring.degree <= lanes <= ring.length // 4:
            raise ValueError(f"lanes must be {ring.degree} to {ring.length // 4}, not {lanes}")
        self.ring, self.lanes, self.words = ring, lanes, ring.length // lanes
        self._butterflies = [Butterfly(ring.modulus) for _ in range(lanes)]
        self._steps, self._lag = self.words // 2, 1 + self._butterflies[0].latency
        # A layer's first step needs what the middle step of the one before has written.
        self.layer_cycles = max(self._steps, self._steps // 2 + self._lag + 1)
        self.longest_pause = ring.layers * self.layer_cycles + self._lag
        super().__init__(_ports(ring, lanes))

    def elaborate(self, platform: object) -> Module:
        m, steps = Module(), self._steps
        slot, inverse, next_inverse = Signal(), Signal(), Signal()
        layer, cycle = Signal(range(self.ring.layers)), Signal(range(self.layer_cycles))
        taken, given = Signal(range(self.words)), Signal(range(self.words))
        full, giving = Signal(), Signal()
        step, stepping = cycle[: len(taken) - 1], self.busy & (cycle < steps)
        asking = giving & (self.o.ready | ~self.o.valid)

        with m.If(fires(self.i)):
            m.d.sync += next_inverse.eq(self.i.payload.inverse)
            with m.If(increment(m, taken, self.words)):
                m.d.sync += [full.eq(1), self.i.ready.eq(0)]
        with m.If(full & ~giving & ~self.o.valid):
            m.d.sync += [full.eq(0), self.busy.eq(1), slot.eq(~slot), inverse.eq(next_inverse)]
        with m.If(self.busy), m.If(increment(m, cycle, self.layer_cycles)):
            m.d.sync += slot.eq(~slot)
            with m.If(increment(m, layer, self.ring.layers)):
                m.d.sync += [self.busy.eq(0), giving.eq(1)]
        with m.If(asking):
            m.d.sync += giving.eq(~increment(m, given, self.words))
        m.d.sync += self.o.valid.eq(asking | self.o.valid & ~self.o.ready)
        # The write port is free once the last step has left the butterflies.
        at_work = Signal(self._lag - 1)
        m.d.sync += at_work.eq(Cat(self.busy, at_work))
        with m.If(~self.i.ready & ~full & ~self.busy & ~at_work.any()):
            m.d.sync += self.i.ready.eq(1)

        banks = [ram(self.lanes * self.ring.modulus.bits, self.words) for _ in range(2)]
        m.submodules.bank_0, m.submodules.bank_1 = banks
        rows, swapped = _places(Mux(self.busy, step, given[1:]), self.busy & ~inverse)
        reads = [bank.read_port() for bank in banks]
        for read, row in zip(reads, rows, strict=True):
            m.d.comb += [read.en.eq(self.busy | asking), read.addr.eq(Cat(row, slot))]
        was_swapped = Signal()
        with m.If(self.busy | asking):
            m.d.sync += was_swapped.eq(swapped ^ given[0])
        pair = _in_order(m, [read.data for read in reads], was_swapped)
        m.d.comb += [self.o.payload.coefficients.eq(pair[0]), self.o.payload.inverse.eq(inverse)]

        twiddles = self._twiddles(m, inverse, layer, step)
        results = self._compute(m, pair, twiddles, inverse, delayed(m, stepping, reset=True))
        made, made_slot = delayed(m, step, self._lag), delayed(m, ~slot, self._lag)
        loading = self.i.ready
        rows, swapped = _places(Mux(loading, taken[1:], made), ~loading & inverse)
        for k, word in enumerate(_in_order(m, results, _places(made, inverse)[1])):
            write = banks[k].write_port()
            m.d.comb += [
                write.en.eq(
                    self._butterflies[0].o.valid | fires(self.i) & (swapped ^ taken[0] == k)
                ),
                write.addr.eq(Cat(rows[k], Mux(loading, ~slot, made_slot))),
                write.data.eq(Mux(loading, self.i.payload.coefficients.as_value(), word)),
            ]
        return m

    def _twiddles(self, m: Module, inverse: Value, layer: Value, step: Value) -> Any:  # noqa: ANN401 - a view
        """Those of a step, a cycle later. Layer k has 2^k of them, which repeat in turn."""
        ring, q, count = self.ring, self.ring.modulus.q, self.lanes // self.ring.degree
        rows: list[list[int]] = []
        starts, masks = list[int](), list[int]()
        for turn in range(ring.layers):
            for backwards, k in enumerate((turn, ring.layers - 1 - turn)):
                numbers = [ring.twiddle(2**k + each % 2**k) for each in range(max(2**k, count))]
                numbers = [pow(2 * number, -1, q) for number in numbers] if backwards else numbers
                starts.append(len(rows))
                masks.append(len(numbers) // count - 1)
                scaled = [*map(ring.modulus.scaled, numbers)]
                rows += [scaled[start : start + count] for start in range(0, len(scaled), count)]

        read, which = rom(m, "twiddles", ring.word(count), rows), Cat(inverse, layer)
        m.d.comb += read.addr.eq(Array(starts)[which] + (step & Array(masks)[which]))
        return read.data

    def _compute(
        self,
        m: Module,
        pair: Sequence[Value],
        twiddles: Any,  # noqa: ANN401 - a view
        inverse: Value,
        valid: Value,
    ) -> list[Value]:
        """The two words that a step writes, of the `pair` that it has read."""
        bits, degree, lanes = self.ring.modulus.bits, self.ring.degree, self.lanes
        read = [word.word_select(k, bits) for word in pair for k in range(lanes)]
        side_by_side: dict[int, Value] = {}
        for k, butterfly in enumerate(self._butterflies):
            m.submodules[f"butterfly_{k}"] = butterfly
            given, place = butterfly.i.payload, 2 * k - k % degree
            m.d.comb += [
                butterfly.inverse.eq(inverse),
                butterfly.i.valid.eq(valid),
                given.a.eq(Mux(inverse, read[place], read[k])),
                given.b.eq(Mux(inverse, read[place + degree], read[lanes + k])),
                given.twiddle.eq(twiddles[k // degree]),
            ]
            side_by_side |= {place: butterfly.o.payload.a, place + degree: butterfly.o.payload.b}
        halves = Cat(each.o.payload[name] for name in "ab" for each in self._butterflies)
        both = Signal(len(halves))
        m.d.comb += both.eq(Mux(inverse, halves, Cat(side_by_side[k] for k in range(2 * lanes))))
        return [both[: bits * lanes], both[bits * lanes :]]


def _places(step: Value, in_halves: Value) -> tuple[list[Value], Value]:
    """Each RAM's row for a step's two words, and whether the first of those is in the second RAM.

    They are word `step` of each half if `in_halves`, and otherwise words 2·`step` and the next.
    """
    rows = [Mux(in_halves, Cat(step[1:], step[0] ^ bank), step) for bank in range(2)]
    return rows, Mux(in_halves, step[0], step[-1])


def _in_order(m: Module, pair: Sequence[Value], swapped: Value) -> list[Value]:
    ordered = [Signal(len(word), name="ordered") for word in pair]
    m.d.comb += [word.eq(Mux(swapped, pair[1 - k], pair[k])) for k, word in enumerate(ordered)]
    return [*ordered]


class Transforms(wiring.Component):
    """`count` of a `Transform`, which take the polynomials in turn. No path crosses its ports."""

    i: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, ring: Ring, lanes: int, count: int) -> None:
        self._units = [Transform(ring, lanes) for _ in range(count)]
        self.longest_pause = self._units[0].longest_pause + 4
        super().__init__(_ports(ring, lanes))

    def elaborate(self, platform: object) -> Module:
        m, count, shape = Module(), len(self._units), self.i.payload.shape()
        m.submodules.into, m.submodules.out_of = into, out_of = Buffer(shape), Buffer(shape)
        forward(m, self.i, into.i)
        forward(m, out_of.o, self.o)
        taking, giving = Signal(range(count)), Signal(range(count))
        for port, turn in ((into.o, taking), (out_of.i, giving)):
            with m.If(every(m, port, self._units[0].words)):
                increment(m, turn, count)
        for k, unit in enumerate(self._units):
            m.submodules[f"transform_{k}"] = unit
            gate(m, into.o, unit.i, taking == k)
            with m.If(giving == k):
                forward(m, unit.o, out_of.i)
        m.d.sync += self.busy.eq(Cat(unit.busy for unit in self._units).any())
        return m
