"""The Berlekamp-Massey algorithm, in constant time."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import delayed, fires, increment
from litepqc.cores.mceliece.field.gf import Field, dot, planes, product, scale
from litepqc.cores.mceliece.field.gf_vector import Shape, VectorRam, add, shift_up
from litepqc.cores.mceliece.field.inverter import Inverter


class BerlekampMassey(wiring.Component):
    """Finds the locator of an error of weight t or less from its 2t syndromes.

    Iteration N takes S_N, and with the recurrence Λ, its correction B and a divisor b computes

        d = S_N + Σ Λ_j S_(N−j),    Λ ← Λ + (d/b) B,    B ← xB.

    If the recurrence has to grow, B instead becomes x times the old Λ, and b becomes d. Every d is
    inverted while the next is computed, so Λ_0 stays 1 and is not stored.

    An iteration is one pass over the coefficients, which also sums the next d. It takes
    ⌈t / lanes⌉ + 2 cycles, or one more than the inverter's latency if that is longer.

    Ports:
        i: S_0 to S_(2t−1).
        o: The t low coefficients of the monic σ(x) = Σ Λ_j x^(t−j), highest first, one each cycle.
            Syndromes that no such error has give some other t words, in the same time.
        short: Whether the recurrence's length is other than t. Valid from the first word of `o`
            until that of the next locator.
    """

    i: stream.Interface
    o: stream.Interface
    short: Signal

    def __init__(self, field: Field, t: int, lanes: int) -> None:
        self.field, self.t = field, t
        self.shape = Shape(field, t, lanes)
        element = stream.Signature(field.m)
        self.longest_pause = 2 * self.shape.words + field.m
        super().__init__({"i": In(element), "o": Out(element), "short": Out(1)})

        self._word = Signal(range(self.shape.words))
        self._syndrome = Signal(field.m)
        self._discrepancy = Signal(field.m)
        self._factor = Signal(field.m)
        self._grows = Signal()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        field, shape, t = self.field, self.shape, self.t
        word, discrepancy = self._word, self._discrepancy

        # Element j of these is Λ_(j+1), B_(j+1) and the syndrome that Λ_(j+1) multiplies.
        m.submodules.recurrence = recurrence = VectorRam(shape, delayed(m, word))
        m.submodules.correction = correction = VectorRam(shape)
        m.submodules.window = window = VectorRam(shape)
        m.d.comb += [ram.address.eq(word) for ram in (recurrence, correction, window)]

        m.submodules.inverter = inverter = Inverter(field, pipelined=shape.words + 1 < field.m)
        inverting = Signal()
        reciprocal = Signal(field.m, reset_less=True)  # 1/b
        m.d.comb += [inverter.i.payload.eq(discrepancy), inverter.o.ready.eq(1)]
        with m.If(inverter.o.valid):
            m.d.sync += inverting.eq(0)
            with m.If(self._grows):
                m.d.sync += reciprocal.eq(inverter.o.payload)
        quotient = product(m, field, discrepancy, reciprocal)

        iteration = Signal(range(2 * t))
        slack = Signal(range(-2 * t, 2 * t + 1))  # N less twice the recurrence's length.
        index = Signal(range(t))
        updating = Signal()
        self._update(m, updating, recurrence, correction, window)

        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        with m.FSM():
            with m.State("CLEAR"):
                # Λ = 1 and B = x. Older syndromes in the window only ever meet zeros of Λ.
                zero = [Const(0, shape.lanes)] * field.m
                m.d.sync += recurrence.write.eq(1)
                correction.store(m, [zero[0] | (word == 0), *zero[1:]])
                m.d.sync += [self._grows.eq(0), reciprocal.eq(1), discrepancy.eq(0), slack.eq(0)]
                with m.If(increment(m, word, shape.words)):
                    m.next = "TAKE"

            with m.State("TAKE"):
                m.d.comb += self.i.ready.eq(1)
                with m.If(self.i.valid):
                    m.d.sync += self._syndrome.eq(self.i.payload)
                    m.next = "DIVIDE"

            with m.State("DIVIDE"), m.If(~inverting):
                grows = discrepancy.any() & (slack >= 0)
                m.d.comb += inverter.i.valid.eq(1)
                m.d.sync += [
                    inverting.eq(1),
                    self._factor.eq(quotient),
                    self._grows.eq(grows),
                    slack.eq(Mux(grows, ~slack, slack + 1)),
                    discrepancy.eq(0),
                ]
                m.next = "UPDATE"

            with m.State("UPDATE"):
                m.d.comb += updating.eq(1)
                with m.If(increment(m, word, shape.words)):
                    m.next = "TAKE"
                    with m.If(increment(m, iteration, 2 * t)):
                        m.next = "OUTPUT"

            with m.State("OUTPUT"), m.If(~recurrence.write & (self.o.ready | ~self.o.valid)):
                m.d.sync += [
                    self.o.valid.eq(1),
                    self.o.payload.eq(shape.element(recurrence.word, index)),
                    self.short.eq(slack != 0),
                    word.eq(word + shape.lane_of(index).all()),
                ]
                with m.If(increment(m, index, t)):
                    m.d.sync += word.eq(0)
                    m.next = "CLEAR"

        return m

    def _update(
        self,
        m: Module,
        enable: Value,
        recurrence: VectorRam,
        correction: VectorRam,
        window: VectorRam,
    ) -> None:
        """Rewrites one word of each vector, and a cycle later adds its share to the next d.

        The recurrence's word takes longest to compute, so it is written in that later cycle.
        """
        field, first = self.field, self._word == 0
        corrected = add(recurrence.word, scale(m, field, self._factor, correction.word))
        kept = [
            Mux(self._grows, *pair) for pair in zip(recurrence.word, correction.word, strict=True)
        ]
        for ram, word in (
            (correction, shift_up(m, kept, first, self._grows)),
            (window, shift_up(m, window.word, first, self._syndrome)),
        ):
            m.d.comb += [ram.new.eq(Cat(word)), ram.write.eq(enable)]

        coefficients = Signal(self.shape.layout, reset_less=True)
        syndromes = Signal(self.shape.layout, reset_less=True)
        m.d.sync += [coefficients.eq(Mux(enable, Cat(corrected), 0)), syndromes.eq(window.new)]
        m.d.sync += recurrence.write.eq(enable)
        m.d.comb += recurrence.new.eq(coefficients)
        share = dot(m, field, planes(coefficients), planes(syndromes))
        taken = Mux(fires(self.i), self.i.payload, 0)
        m.d.sync += self._discrepancy.eq(self._discrepancy ^ taken ^ share)
