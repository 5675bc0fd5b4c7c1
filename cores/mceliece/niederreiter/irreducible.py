"""The standard's Irreducible: the Goppa polynomial g is the minimal polynomial of a random β.

The top coefficients of the powers of β obey the recurrence that g gives, so Berlekamp-Massey finds
g from any 2t of them in a row. Few of those powers are ever computed, as in Shoup's method. The
first few are kept as *baby steps*, and the last of these is the factor of the *giant steps*. The
top coefficient of a giant step times a baby step then takes only t products in GF(2^m).
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litepqc.cores.common.bits import xor
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import Queue, delayed, fires, increment
from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.field import poly
from litepqc.cores.mceliece.field.gf import linear, planes, product, shift_in
from litepqc.cores.mceliece.field.gf_vector import Shape
from litepqc.cores.mceliece.params import Code

FEW_BABIES = 2
"""So many baby steps are kept in LUT RAM, for the sake of an engine that has no block RAM left."""


def steps(code: Code, lanes: int) -> tuple[int, int]:
    """How many baby steps and giant steps there are.

    Each baby step takes a cycle of every pass of the multiplier. An engine with few lanes has
    little RAM to spare, and keeps few.
    """
    most = min(Shape(code.field, code.t, lanes).words, max(lanes, FEW_BABIES), 8)
    babies = max(count for count in range(1, most + 1) if 2 * code.t % count == 0)
    return babies, 2 * code.t // babies


class Irreducible(wiring.Component):
    """Finds the minimal polynomial of β, with `lanes` multipliers for its powers and a few more.

    The time is the same for every β. With b baby steps, it is that of b + 2t / b products, of about
    t × ⌈t / lanes⌉ cycles each. b is at most 8, and at most ⌈t / lanes⌉.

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
        self._babies, self._giants = steps(code, lanes)
        self._step = Signal(range(self._babies + self._giants), name="step")
        element, passing = stream.Signature(code.m), self._multiplier.shape.words + 2
        self.longest_pause = (self._babies + self._giants + 2) * (code.t + code.m) * passing
        super().__init__({"i": In(element), "o": Out(element), "failed": Out(1), "busy": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m, code, step, babies = Module(), self.code, self._step, self._babies
        m.submodules.multiplier = multiplier = self._multiplier
        m.submodules.locator = locator = BerlekampMassey(code.field, code.t, lanes=1)
        m.submodules.tops = tops = Queue(code.m, 2 * babies)
        shape, given = multiplier.shape, multiplier.i.payload
        wiring.connect(m, tops.o, locator.i)
        wiring.connect(m, locator.o, wiring.flipped(self.o))
        m.d.comb += [self.failed.eq(locator.short), given.word.eq(multiplier.o.payload)]
        self._pair_steps(m, tops.i)

        # The locator is given a batch for each giant step. Two may be owed to it.
        owed, stepping, taken = Signal(range(3)), Signal(), Signal(range(babies))
        with m.If(fires(tops.o)):
            ends_batch = fires(tops.o) & increment(m, taken, babies)
        m.d.sync += owed.eq(owed + stepping - ends_batch)

        beta, degree = Signal(shape.layout), Signal(range(code.t))
        filled, word = Signal(range(shape.lanes)), Signal(range(shape.words))
        with m.FSM() as fsm:
            with m.State("GATHER"):
                padding = Cat(filled, word) >= code.t
                m.d.comb += self.i.ready.eq(~padding)
                with m.If(self.i.valid | padding):
                    m.d.sync += beta.eq(Cat(shift_in(planes(beta), self.i.payload)))
                    with m.If(increment(m, filled, shape.lanes)):
                        m.next = "BETA"

            with m.State("BETA"):
                m.d.comb += [given.word.eq(beta), given.factor.eq(1), given.operand.eq(1)]
                m.d.comb += multiplier.i.valid.eq(1)
                m.next = "GATHER"
                with m.If(increment(m, word, shape.words)):
                    m.next = "POWERS"

            # Each product is the next step. The multiplier takes it at any time that it offers it.
            with m.State("POWERS"):
                m.d.comb += [
                    given.factor.eq(step + 2 == babies),
                    given.operand.eq(1),
                    multiplier.o.ready.eq(owed != 2),
                    multiplier.i.valid.eq(
                        fires(multiplier.o) & (step != babies + self._giants - 1)
                    ),
                ]
                with m.If(fires(multiplier.o)), m.If(increment(m, word, shape.words)):
                    m.d.comb += stepping.eq(multiplier.i.valid & (step >= babies - 1))
                    with m.If(increment(m, step, babies + self._giants)):
                        m.next = "OUTPUT"

            with m.State("OUTPUT"), m.If(fires(self.o)), m.If(increment(m, degree, code.t)):
                m.next = "GATHER"

        m.d.comb += self.busy.eq(fsm.ongoing("POWERS") | fsm.ongoing("OUTPUT"))
        return m

    def _pair_steps(self, m: Module, tops: stream.Interface) -> None:
        """Keeps each baby step, and gives `tops` that of its product with each giant step u.

        That is the sum over j of the baby step's coefficient j, times the top one of u y^j. The
        multiplier shows its operand's coefficients one by one, the highest first.
        """
        field, t, babies = self.code.field, self.code.t, self._babies
        coefficient, arriving = self._multiplier.coefficient, self._multiplier.begins_pass
        j, baby, is_giant = Signal(range(t)), Signal(range(babies)), self._step >= babies
        m.submodules.babies = kept = ram(field.m, t << ceil_log2(babies))
        in_luts = babies <= FEW_BABIES  # Any register behind the RAM would make it a block RAM.
        read, write = kept.read_port(domain="comb" if in_luts else "sync"), kept.write_port()
        pairing = arriving | baby.any()
        m.d.comb += [
            write.en.eq(arriving & ~is_giant),
            write.addr.eq(Cat(self._step[: len(baby)], t - 1 - j)),
            write.data.eq(coefficient),
            read.addr.eq(delayed(m, Cat(baby, j), 2 * in_luts)),
        ]
        with m.If(pairing), m.If(increment(m, baby, babies)):
            increment(m, j, t)

        top = delayed(m, self._shifted_top(m, coefficient, j, arriving), reset=True)
        term = delayed(m, product(m, field, top, delayed(m, read.data, 1 - in_luts)))
        m.submodules.sums = sums = Memory(shape=field.m, depth=babies, init=[])
        old, new = sums.read_port(domain="comb"), sums.write_port()
        m.d.comb += [
            old.addr.eq(delayed(m, baby, 3)),
            new.addr.eq(old.addr),
            new.data.eq(term ^ Mux(delayed(m, j == 0, 3), 0, old.data)),
            new.en.eq(delayed(m, pairing, 3, reset=True)),
            tops.valid.eq(delayed(m, pairing & is_giant & (j == t - 1), 3, reset=True)),
            tops.payload.eq(new.data),
        ]

    def _shifted_top(self, m: Module, coefficient: Value, j: Value, arriving: Value) -> Value:
        """The top coefficient of u y^j, from the cycle after u's `coefficient` t − 1 − j arrives.

        Each earlier one has left the top, and comes back to it by way of the terms of F.
        """
        field, t, top = self.code.field, self.code.t, Signal(self.code.m)
        taps = [(degree, constant) for degree, constant in self.code.extension if degree]
        depth = max((degree for degree, _ in taps), default=1)
        m.submodules.early = early = Memory(shape=field.m, depth=depth, init=[])
        terms, write = [coefficient], early.write_port()
        for degree, constant in taps:
            read = early.read_port(domain="comb")
            m.d.comb += read.addr.eq(j - (t - degree))
            images = [field.multiply(constant, 1 << k) for k in range(field.m)]
            terms.append(Mux(j >= t - degree, linear(read.data, images), 0))
        m.d.comb += [write.addr.eq(j), write.data.eq(xor(terms))]
        with m.If(arriving):
            m.d.comb += write.en.eq(j < depth)
            m.d.sync += top.eq(write.data)
        return top
