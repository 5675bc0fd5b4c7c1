"""The tag of Poly1305, for a message of whole blocks.

The sum h is kept as four *columns*, 32 bits apart, that are each 66 bits wide. A *limb* of h is the
low 32 bits of one column plus the rest of the one before it, so no carry ever runs through h.
What passes bit 130 comes back five times over, since the modulus is 2^130 − 5.
"""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires, increment

KEY_WORDS, BLOCK_WORDS = 8, 4
BLOCK_CYCLES = 7
"""One for each limb, and three for the last to pass the multipliers."""
_CLAMP = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF
_LIMB_BITS, _FACTOR_BITS, _COLUMN_BITS = 36, 29, 66
_DSP_BITS = 18
_ENDING = 2
"""Passes over the limbs after the last block: one to divide h by the modulus, and one to add s."""


class Poly1305(wiring.Component):
    """Gives one tag after each reset. It takes a block in 7 cycles, with 16 DSPs of 18 bits.

    Ports:
        key: Its eight words: r, and then s.
        i: Each `word` of the message, in whole blocks of four. The final one is `last`.
        o: The tag's four words, from about 13 cycles later.
    """

    key: stream.Interface
    i: stream.Interface
    o: stream.Interface

    def __init__(self) -> None:
        words, message = stream.Signature(32), data.StructLayout({"word": 32, "last": 1})
        super().__init__({"key": In(words), "i": In(stream.Signature(message)), "o": Out(words)})
        self._phase = Signal(range(BLOCK_CYCLES), name="phase")
        self._advance = Signal(name="advance")  # The whole pipeline moves, or none of it.
        self._limb = Signal(_LIMB_BITS, name="limb")  # That of the phase before.
        self._columns = [Signal(_COLUMN_BITS, name=f"column_{k}") for k in range(BLOCK_WORDS)]

    def elaborate(self, platform: object) -> Module:
        m, phase = Module(), self._phase
        key, known = Signal(32 * KEY_WORDS), Signal(range(KEY_WORDS + 1))
        m.d.comb += self.key.ready.eq(~known[-1])
        with m.If(fires(self.key)):
            m.d.sync += [key.eq(Cat(key[32:], self.key.payload)), known.eq(known + 1)]
        r, s = key[:128] & _CLAMP, key[128:]

        ended, passes = Signal(), Signal(range(_ENDING + 1))  # The passes count from 1.
        absorbing, adding_s, taking = passes == 0, passes == _ENDING, phase < BLOCK_WORDS
        m.d.comb += self.i.ready.eq(known[-1] & absorbing & taking)
        with m.If(absorbing):
            m.d.comb += self._advance.eq(~taking | fires(self.i))
        with m.Elif(~adding_s | (phase <= BLOCK_WORDS)):
            m.d.comb += self._advance.eq(self.o.ready | ~self.o.valid)
        with m.If(fires(self.i)):
            m.d.sync += ended.eq(self.i.payload.last)
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        word = Mux(absorbing, self.i.payload.word, Mux(adding_s, s.word_select(phase[:2], 32), 0))
        with m.If(self._advance):
            with m.If(increment(m, phase, BLOCK_CYCLES)):
                m.d.sync += passes.eq(passes + ended)
            self._next_limb(m, word, absorbing)
            with m.If(absorbing):
                self._multiply(m, r)
            with m.Else():
                self._finish(m, adding_s)
        return m

    def _next_limb(self, m: Module, word: Value, absorbing: Value) -> None:
        """Adds a `word` to it. While `absorbing`, a block also has a one above its last word."""
        first, second, third, top = self._columns
        # The columns are cleared before the last limb is due.
        last_low, last_high = Signal(34), Signal(_COLUMN_BITS - 32)
        m.d.sync += [last_low.eq(top), last_high.eq(third[32:])]
        beyond = top[34:]  # From bit 130 up.
        terms = [
            (first[:32], beyond << 2, beyond),
            (second[:32], first[32:], Const(0)),
            (third[:32], second[32:], Const(0)),
            (last_low, last_high, absorbing << 32),
        ]
        low, high, extra = (Array(each)[self._phase[:2]] for each in zip(*terms, strict=True))
        m.d.sync += self._limb.eq(low + high + extra + word)

    def _multiply(self, m: Module, r: Value) -> None:
        """Adds the limb times r to the columns, three cycles later.

        For each further limb, r's words move up a column. One that leaves the top is a multiple of
        four, and so can come back as five quarters of itself.
        """
        factors = [Signal(_FACTOR_BITS, name=f"factor_{k}") for k in range(BLOCK_WORDS)]
        moved = [factors[-1] + factors[-1][2:], *factors[:-1]]
        for k, (factor, column) in enumerate(zip(factors, self._columns, strict=True)):
            m.d.sync += factor.eq(Mux(self._phase == 0, r.word_select(k, 32), moved[k]))
            product = self._product(m, self._limb, factor)
            with m.If(self._phase == 2):
                m.d.sync += column.eq(0)
            with m.Elif(self._phase > 2):
                m.d.sync += column.eq(column + product)

    def _product(self, m: Module, a: Value, b: Value) -> Value:
        """It comes two cycles later. Each DSP has a register directly behind it."""
        parts: list[Value] = []
        for x in (a[:_DSP_BITS], a[_DSP_BITS:]):
            for y in (b[:_DSP_BITS], b[_DSP_BITS:]):
                parts.append(part := Signal(len(x) + len(y), name="part"))
                m.d.sync += part.eq(x * y)
        low, left, right, high = parts
        product = Signal(len(a) + len(b))
        m.d.sync += product.eq(Cat(low, high) + (left + right << _DSP_BITS))
        return product

    def _finish(self, m: Module, adding_s: Value) -> None:
        """With q as the quotient of h by the modulus, the tag is the low half of h + 5q + s.

        The limbs add up to less than twice the modulus, so q is bit 130 of h + 5.
        """
        carry, phase = Signal(4, init=5), self._phase
        total = self._limb + carry
        with m.If(phase.matches(1, 2, 3, 4)):
            m.d.sync += carry.eq(total[32:])
            m.d.sync += [self.o.valid.eq(adding_s), self.o.payload.eq(total)]
        with m.Elif(phase == 5):
            m.d.sync += carry.eq(Mux(carry[2], 5, 0))
