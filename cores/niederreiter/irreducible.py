"""The standard's Irreducible: the Goppa polynomial g is the minimal polynomial of a random β."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores import poly
from litepqc.cores.gf import planes, shift_in
from litepqc.cores.gfm_systemizer import Systemizer
from litepqc.cores.params import Code
from litepqc.cores.streams import count, fires


class Irreducible(wiring.Component):
    """Solves Σ g_i β^i = β^t, eliminating each power of β while the next is multiplied.

    The multiplier and the systemizer have `lanes` multipliers each. The time is the same for every
    β, and little more than the t² × ⌈t / lanes⌉ cycles of the products.

    Ports:
        i: The t coefficients of β, constant term first.
        o: The t low coefficients of g, constant term first. There are t words even if `failed`.
        failed: Whether β lies in a subfield, so that its minimal polynomial is too short. Valid
            from the first word of `o` until the next word of `i`.
        busy: High from the last word of `i` until the last of `o` is taken.
    """

    i: stream.Interface
    o: stream.Interface
    failed: Signal
    busy: Signal

    def __init__(self, code: Code, lanes: int) -> None:
        self.code = code
        self._multiplier = poly.Multiplier(code, lanes)
        self._systemizer = Systemizer(code.field, code.t, lanes)
        element = stream.Signature(code.m)
        super().__init__({"i": In(element), "o": Out(element), "failed": Out(1), "busy": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.multiplier = multiplier = self._multiplier
        m.submodules.systemizer = systemizer = self._systemizer
        shape, t = multiplier.shape, self.code.t

        wiring.connect(m, systemizer.o, wiring.flipped(self.o))
        m.d.comb += self.failed.eq(systemizer.singular)

        beta = Signal(shape.layout, reset_less=True)
        sending_beta = Signal()
        filled = Signal(range(shape.lanes))
        word = Signal(range(shape.words))
        step = Signal(range(t + 1))  # The power of β on its way, and then the words of g.
        power = Mux(step == 0, word == 0, multiplier.o.payload)
        m.d.comb += [
            multiplier.i.payload.factor.eq(sending_beta),
            multiplier.i.payload.word.eq(Mux(sending_beta, beta, power)),
            systemizer.i.payload.eq(power),
        ]

        with m.FSM() as fsm:
            with m.State("GATHER"):
                padding = Cat(filled, word) >= t
                m.d.comb += self.i.ready.eq(~padding)
                with m.If(self.i.valid | padding):
                    m.d.sync += beta.eq(Cat(shift_in(planes(beta), self.i.payload)))
                    with m.If(count(m, filled, shape.lanes)):
                        m.next = "FACTOR"

            with m.State("FACTOR"):
                m.d.comb += [multiplier.i.valid.eq(1), sending_beta.eq(1)]
                m.next = "GATHER"
                with m.If(count(m, word, shape.words)):
                    m.next = "POWERS"

            with m.State("POWERS"):
                # The multiplier takes an operand at any time that it offers a product.
                m.d.comb += [
                    systemizer.i.valid.eq(multiplier.o.valid | (step == 0)),
                    multiplier.o.ready.eq(systemizer.i.ready),
                    multiplier.i.valid.eq(fires(systemizer.i) & (step != t)),
                ]
                with m.If(fires(systemizer.i)), m.If(count(m, word, shape.words)):
                    with m.If(count(m, step, t + 1)):
                        m.next = "OUTPUT"

            with m.State("OUTPUT"), m.If(fires(self.o)), m.If(count(m, step, t)):
                m.next = "GATHER"

        m.d.comb += self.busy.eq(~fsm.ongoing("GATHER"))
        return m
