"""Polynomials as bytes and back, with the checks of their bounds."""

from typing import TypeAlias

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import (
    Buffer,
    Gearbox,
    delayed,
    every,
    fires,
    forward,
    merge,
    pipeline,
)
from litepqc.cores.qtesla.params import ParameterSet
from litepqc.cores.qtesla.words import WORD_BITS, WORDS, polynomials


class Form(enum.Enum, shape=2):
    """What becomes of a polynomial."""

    T = 0
    """The bytes of its residues."""
    HIGH = 1
    """The high part of each coefficient, in a byte."""
    Z = 2
    """Its signed coefficients' bytes, and the verdict on whether none is too large."""
    W = 3
    """Only the verdict on whether adding an error to it would leave every high part alone."""


_Form: TypeAlias = "enum.EnumView[Form]"

VERDICT = data.StructLayout({"passed": 1, "failed": 1})
"""Two votes that are counted apart, so that no single flipped bit passes a polynomial."""


class Encoder(wiring.Component):
    """Rounds, checks and packs `lanes` coefficients in a cycle, or else gives a word in each.

    Ports:
        forms: One for each polynomial. Its `o` must have been taken before another form follows.
        i: The polynomials.
        o, verdicts: What their forms give. Every check runs to the end of its polynomial.
    """

    forms: stream.Interface
    i: stream.Interface
    o: stream.Interface
    verdicts: stream.Interface

    def __init__(self, params: ParameterSet, lanes: int) -> None:
        self.params, self.lanes, self.longest_pause = params, lanes, 16
        super().__init__(
            {
                "forms": In(stream.Signature(Form)),
                "i": In(polynomials(params, lanes)),
                "o": Out(WORDS),
                "verdicts": Out(stream.Signature(VERDICT)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, params = Module(), self.params
        layout = {"form": Form, "numbers": params.ring.word(self.lanes), "safe": self.lanes}
        rounded = stream.Signature(data.StructLayout(layout)).create()
        stages, end = pipeline(m, rounded)
        form, has_form = Signal(Form), Signal()
        m.d.comb += [self.forms.ready.eq(~has_form), self.i.ready.eq(has_form & end.ready)]
        with m.If(fires(self.forms)):
            m.d.sync += [form.eq(self.forms.payload), has_form.eq(1)]
        with m.If(every(m, self.i, params.n // self.lanes)):
            m.d.sync += has_form.eq(0)

        last_form = delayed(stages, form, 2)
        m.d.comb += end.valid.eq(delayed(stages, self.i.valid & has_form, 2, reset=True))
        m.d.comb += end.payload.form.eq(last_form)
        for lane, residue in enumerate(self.i.payload):
            number, is_safe = self._round(stages, residue, form, last_form)
            m.d.comb += [end.payload.numbers[lane].eq(number), end.payload.safe[lane].eq(is_safe)]
        self._pack(m, rounded)
        self._judge(m, rounded)
        return m

    def _round(
        self, stages: Module, residue: Value, form: _Form, last_form: _Form
    ) -> tuple[Value, Value]:
        """What is packed of a coefficient, and whether it is in bounds, two cycles later."""
        params, q, half = self.params, self.params.q, 2 ** (self.params.low_bits - 1)
        is_high = delayed(stages, (residue > q // 2) & (form != Form.T))
        # With this much added, the high part is the high bits, and the low part has no sign.
        is_rounded = delayed(stages, (form == Form.HIGH) | (form == Form.W))
        added = Mux(is_rounded, Mux(is_high, half - 1 - q, half - 1), Mux(is_high, -q, 0))
        number = delayed(
            stages, (delayed(stages, residue) + added)[: params.q_bits + 1].as_signed()
        )

        def within(value: Value, middle: int, reach: int) -> Value:
            return (value >= middle - reach) & (value <= middle + reach)

        low, high = number[: params.low_bits], number.shift_right(params.low_bits)
        keeps_high = within(low, half - 1, half - params.bound - 1)
        keeps_high &= within(number, half - 1, q // 2 - params.bound - 1)
        is_safe = Mux(last_form == Form.Z, within(number, 0, params.largest_z), keeps_high)
        return Mux(last_form == Form.HIGH, high, number), is_safe

    def _pack(self, m: Module, rounded: stream.Interface) -> None:
        widths = {Form.T: self.params.q_bits, Form.HIGH: 8, Form.Z: self.params.z_bits}
        packed: list[stream.Interface] = []
        is_free = ~self.verdicts.valid
        m.d.comb += rounded.ready.eq(is_free)
        for form, bits in widths.items():
            gearbox = m.submodules[f"gearbox_{form.name}"] = Gearbox(bits * self.lanes, WORD_BITS)
            m.d.comb += gearbox.i.payload.eq(Cat(each[:bits] for each in rounded.payload.numbers))
            with m.If(is_free & (rounded.payload.form == form)):
                m.d.comb += [gearbox.i.valid.eq(rounded.valid), rounded.ready.eq(gearbox.i.ready)]
            packed.append(gearbox.o)
        m.submodules.out_of = out_of = Buffer(WORD_BITS)
        merge(m, packed, out_of.i)
        forward(m, out_of.o, self.o)

    def _judge(self, m: Module, rounded: stream.Interface) -> None:
        words, form, safe = self.params.n // self.lanes, rounded.payload.form, rounded.payload.safe
        safe_words, verdict = Signal(range(words + 1)), self.verdicts.payload
        m.d.comb += verdict.passed.eq(safe_words == words)
        is_last = every(m, rounded, words)
        with m.If(fires(rounded) & ((form == Form.Z) | (form == Form.W))):
            m.d.sync += [safe_words.eq(safe_words + safe.all()), self.verdicts.valid.eq(is_last)]
            m.d.sync += verdict.failed.eq(verdict.failed | ~safe.all())
        with m.If(fires(self.verdicts)):
            m.d.sync += [self.verdicts.valid.eq(0), safe_words.eq(0), verdict.failed.eq(0)]


class Decoder(wiring.Component):
    """The residues of coefficients that have `bits`. With fewer than q has, those are signed.

    Ports:
        is_too_large: High from the first that is larger in magnitude than any z may be.
    """

    i: stream.Interface
    o: stream.Interface
    is_too_large: Signal

    def __init__(self, params: ParameterSet, lanes: int, bits: int) -> None:
        self.params, self.lanes, self.bits = params, lanes, bits
        ports = {"i": In(WORDS), "o": Out(polynomials(params, lanes)), "is_too_large": Out(1)}
        super().__init__(ports)

    def elaborate(self, platform: object) -> Module:
        m, params, modulus = Module(), self.params, self.params.ring.modulus
        m.submodules.gearbox = gearbox = Gearbox(WORD_BITS, self.bits * self.lanes)
        m.submodules.out_of = out_of = Buffer(self.o.payload.shape())
        forward(m, self.i, gearbox.i)
        forward(m, gearbox.o, out_of.i)
        forward(m, out_of.o, self.o)
        for lane, residue in enumerate(out_of.i.payload):
            number = gearbox.o.payload.word_select(lane, self.bits)
            if self.bits == params.q_bits:
                m.d.comb += residue.eq(modulus.subtract(number, Const(params.q)))
                continue
            number = number.as_signed()
            m.d.comb += residue.eq(modulus.subtract(number, Const(0)))
            is_outside = (number > params.largest_z) | (number < -params.largest_z)
            with m.If(gearbox.o.valid & is_outside):
                m.d.sync += self.is_too_large.eq(1)
        return m
