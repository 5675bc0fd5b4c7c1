"""The standard's Irreducible: the Goppa polynomial g is the minimal polynomial of a random β.

The traces S_j = Tr(β^j) are the power sums of β's t conjugates, which are the roots of g. So they
are the syndromes of an error whose locator is g, and Berlekamp-Massey finds it. Since S_2j = S_j²,
only the odd powers are needed: t products, as for the standard's linear system, but no elimination.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import ceil_div, xor
from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.field import poly
from litepqc.cores.mceliece.field.gf import lane, linear, planes, shift_in, square
from litepqc.cores.mceliece.params import Code


def monomial_traces(code: Code) -> list[int]:
    """Tr(y^j) for j < t, by Newton's identities. Few are nonzero, because F(y) is sparse."""
    traces = [code.t % 2]
    for j in range(1, code.t):
        trace = 0
        for degree, coefficient in code.extension:
            if (i := code.t - degree) <= j:
                trace ^= code.field.multiply(coefficient, traces[j - i] if i < j else j % 2)
        traces.append(trace)
    return traces


class Irreducible(wiring.Component):
    """Finds the minimal polynomial of β, with `lanes` multipliers for its powers and a few more.

    The time is the same for every β, and little more than the t² × ⌈t / lanes⌉ cycles of the
    products.

    Ports:
        i: The t coefficients of β, constant term first.
        o: The t low coefficients of g, highest first. There are t words even if `failed`.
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
        words = self._multiplier.shape.words  # Two iterations must fit in the time of a product.
        self._locator = BerlekampMassey(code.field, code.t, lanes=ceil_div(2, words))
        element = stream.Signature(code.m)
        self.longest_pause = code.t * (code.t * words + 2 * code.m)
        super().__init__({"i": In(element), "o": Out(element), "failed": Out(1), "busy": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.multiplier = multiplier = self._multiplier
        m.submodules.locator = locator = self._locator
        shape, t, given = multiplier.shape, self.code.t, multiplier.i.payload
        wiring.connect(m, locator.o, wiring.flipped(self.o))
        m.d.comb += self.failed.eq(locator.short)

        beta = Signal(shape.layout)
        filled, word = Signal(range(shape.lanes)), Signal(range(shape.words))
        step = Signal(range(t))  # The products are β², β³, β⁵, ..., and then come the words of g.
        tracing = Signal()
        traces = self._trace(m, given.word, word, tracing)
        self._interleave_squares(m, traces, locator.i)
        m.d.comb += given.word.eq(multiplier.o.payload)

        with m.FSM() as fsm:
            with m.State("GATHER"):
                padding = Cat(filled, word) >= t
                m.d.comb += self.i.ready.eq(~padding)
                with m.If(self.i.valid | padding):
                    m.d.sync += beta.eq(Cat(shift_in(planes(beta), self.i.payload)))
                    with m.If(increment(m, filled, shape.lanes)):
                        m.next = "BETA"

            with m.State("BETA"):
                m.d.comb += [given.word.eq(beta), given.factor.eq(1), given.operand.eq(1)]
                m.d.comb += [multiplier.i.valid.eq(1), tracing.eq(1)]
                m.next = "GATHER"
                with m.If(increment(m, word, shape.words)):
                    m.next = "POWERS"

            # The multiplier takes a polynomial at any time that it offers a product.
            with m.State("POWERS"):
                m.d.comb += [
                    given.factor.eq(step == 0),
                    given.operand.eq(step != 0),
                    multiplier.o.ready.eq(~traces.valid),
                    multiplier.i.valid.eq(fires(multiplier.o) & (step != t - 1)),
                    tracing.eq(fires(multiplier.o) & given.operand),
                ]
                with m.If(fires(multiplier.o)), m.If(increment(m, word, shape.words)):
                    with m.If(increment(m, step, t)):
                        m.next = "OUTPUT"

            with m.State("OUTPUT"), m.If(fires(self.o)), m.If(increment(m, step, t)):
                m.next = "GATHER"

        m.d.comb += self.busy.eq(fsm.ongoing("POWERS") | fsm.ongoing("OUTPUT"))
        return m

    def _trace(self, m: Module, power: Value, word: Value, enable: Value) -> stream.Interface:
        """The trace of each polynomial whose words pass on `power`. None may while one waits."""
        field, shape = self.code.field, self._multiplier.shape
        terms: list[Value] = []
        for j, constant in enumerate(monomial_traces(self.code)):
            if constant:
                images = [field.multiply(constant, 1 << k) for k in range(field.m)]
                term = linear(lane(planes(power), j % shape.lanes), images)
                terms.append(Mux(word == j // shape.lanes, term, 0))

        traces = stream.Signature(field.m).create()
        with m.If(fires(traces)):
            m.d.sync += [traces.valid.eq(0), traces.payload.eq(0)]
        with m.If(enable):
            m.d.sync += traces.payload.eq(traces.payload ^ xor(terms))
            m.d.sync += traces.valid.eq(word == shape.words - 1)
        return traces

    def _interleave_squares(self, m: Module, odd: stream.Interface, o: stream.Interface) -> None:
        """Gives `o` S_0 to S_(2t−1), from the `odd` ones."""
        field, t = self.code.field, self.code.t
        m.submodules.sums = sums = memory.Memory(shape=field.m, depth=t, init=[])
        read, write = sums.read_port(domain="comb"), sums.write_port()
        j = Signal(range(2 * t))
        even = Mux(j == 0, t % 2, square(field, read.data))
        m.d.comb += [
            o.valid.eq(odd.valid),
            o.payload.eq(Mux(j[0], odd.payload, even)),
            odd.ready.eq(o.ready & j[0]),
            read.addr.eq(j[1:]),
            write.addr.eq(j),
            write.data.eq(o.payload),
            write.en.eq(fires(o) & (j < t)),
        ]
        with m.If(fires(o)):
            increment(m, j, 2 * t)
