"""Multiplication in GF(2^m)[y] / F(y), the field in which the Goppa polynomial has its roots."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import xor
from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.field.gf import Planes, lane, linear, planes, scale
from litepqc.cores.mceliece.field.gf_vector import Shape, VectorRam, add, shift_up
from litepqc.cores.mceliece.field.karatsuba import Pass, steps_per_pass
from litepqc.cores.mceliece.params import Code


class Multiplier(wiring.Component):
    """Multiplies two kept polynomials, modulo the code's F(y), with `lanes` multipliers.

    A polynomial is a vector of t coefficients, constant term first, in `shape.words` words (see
    `gf_vector`). Horner's rule makes t passes over those words, so a product is offered
    t × `shape.words` + 2 cycles after the last word of `i`, whatever the values. `i` is ready
    again by then, so `o` may feed it to get powers.

    With `karatsuba` a pass takes 8 of the operand's coefficients, so there are ⌈t / 8⌉ passes,
    with 27 multipliers for every 8 lanes. With 2 or 4 lanes it takes that many, with 3 or 9.

    Ports:
        i: The `word`s of a polynomial. It replaces the `factor`, the `operand` or both, as all
            its words say.
        o: After each polynomial, the words of the factor times the operand.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, code: Code, lanes: int, *, karatsuba: bool = False) -> None:
        self.code, self.karatsuba = code, karatsuba
        self.shape = Shape(code.field, code.t, lanes)
        payload = data.StructLayout({"word": self.shape.layout, "factor": 1, "operand": 1})
        # Without `karatsuba`: the operand's coefficient in this pass, and the first cycle of each.
        self.coefficient, self.begins_pass = Signal(code.m), Signal()
        self.longest_pause = code.t * self.shape.words + 2
        super().__init__(
            {"i": In(stream.Signature(payload)), "o": Out(stream.Signature(self.shape.layout))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        field, shape, t = self.code.field, self.shape, self.code.t

        loaded, filled = Signal(), Signal(range(shape.words))
        m.submodules.factor = factor = VectorRam(shape, filled)
        m.submodules.operand = operand = VectorRam(shape, filled)
        m.submodules.total = total = VectorRam(shape)
        word = Signal(range(shape.words))
        step = steps_per_pass(shape) if self.karatsuba else 1
        top = (t - 1) // step * step
        degree = Signal(range(t), init=top)  # Of the operand's next coefficient.

        m.d.comb += [
            self.i.ready.eq(~loaded),
            factor.new.eq(self.i.payload.word),
            factor.address.eq(word),
            operand.new.eq(self.i.payload.word),
            operand.address.eq(shape.word_of(degree)),
        ]
        with m.If(fires(self.i)):
            m.d.comb += factor.write.eq(self.i.payload.factor)
            m.d.comb += operand.write.eq(self.i.payload.operand)
            m.d.sync += loaded.eq(increment(m, filled, shape.words))

        first_pass, last_pass = Signal(), Signal()
        if self.karatsuba:
            block, each = Signal(field.vector(step)), Pass(m, self.code, shape, word, total.word)
            take = Value.cast(block).eq(Cat(each.block(operand.word, degree)))
            new = each.new_total(planes(block), factor.word, first_pass, total.write)
            product = Cat(each.total)
        else:  # A pass computes total ← total·y + coefficient·factor.
            take = self.coefficient.eq(shape.element(operand.word, degree))
            times_y = [Mux(first_pass, 0, plane) for plane in self._times_y(m, total, word)]
            new = add(times_y, scale(m, field, self.coefficient, factor.word))
            product = total.old
        m.d.comb += [total.address.eq(word), total.new.eq(Cat(new)), self.o.payload.eq(product)]

        next_pass = [
            take,
            degree.eq(degree - step),
            first_pass.eq(degree == top),
            last_pass.eq(degree == 0),
        ]

        with m.FSM():
            with m.State("IDLE"), m.If(loaded):
                m.d.sync += next_pass
                m.next = "MULTIPLY"

            with m.State("MULTIPLY"):
                m.d.comb += [total.write.eq(1), self.begins_pass.eq(word == 0)]
                with m.If(increment(m, word, shape.words)):
                    m.d.sync += next_pass
                    with m.If(last_pass):
                        m.d.sync += [loaded.eq(0), degree.eq(top)]
                        m.next = "OUTPUT"

            with m.State("OUTPUT"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready), m.If(increment(m, word, shape.words)):
                    m.next = "IDLE"

        return m

    def _times_y(self, m: Module, total: VectorRam, word: Value) -> Planes:
        """One word of total·y: the coefficients move up, and y^t becomes the low terms of F."""
        field, shape = self.code.field, self.shape
        top = Signal(field.m)
        with m.If(word == shape.words - 1):
            m.d.sync += top.eq(lane(planes(total.new), (self.code.t - 1) % shape.lanes))

        terms: list[tuple[Value, int]] = []
        for degree, constant in self.code.extension:
            term = Signal(field.m, name=f"term_{degree}")
            with m.If(word == degree // shape.lanes):
                images = [field.multiply(constant, 1 << k) for k in range(field.m)]
                m.d.comb += term.eq(linear(top, images))
            terms.append((term, degree % shape.lanes))
        folded = [xor(term[k] << place for term, place in terms) for k in range(field.m)]
        shifted = shift_up(m, total.word, word == 0, Const(0))
        return [plane[: shape.lanes] for plane in add(shifted, folded)]
