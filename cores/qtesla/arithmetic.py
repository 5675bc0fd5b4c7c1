"""Products of polynomials, by way of their transforms."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Buffer, Pack, Unpack, every, fires, forward, gate, merge
from litepqc.cores.ntt.transform import Transform
from litepqc.cores.qtesla.params import ParameterSet
from litepqc.cores.qtesla.products import Left, Products, Right, To
from litepqc.cores.qtesla.profiles import Profile
from litepqc.cores.qtesla.words import polynomials


class Arithmetic(wiring.Component):
    """`Products`, with one `Transform` for both what goes into it and what comes out.

    Ports:
        job, matrix: Those of the products. A job with an output must not run while `i` does.
        i: Polynomials, whose transforms are the input of the products.
        o: The inverse transforms of their output.
    """

    job: stream.Interface
    i: stream.Interface
    matrix: stream.Interface
    o: stream.Interface

    def __init__(self, params: ParameterSet, profile: Profile, sums: int, kept: int) -> None:
        profile.check()
        self._products = Products(params, profile.lanes, sums, kept)
        self._transform = Transform(params.ring, profile.butterflies)
        self._ratio = profile.butterflies // profile.lanes
        self.longest_pause = 2 * (self._transform.longest_pause + self._products.words + 32)
        super().__init__(self._products.signature)

    def elaborate(self, platform: object) -> Module:
        m, width = Module(), len(self.i.payload.as_value())
        m.submodules.products = products = self._products
        m.submodules.transform = transform = self._transform
        m.submodules.pack = pack = Pack(width, self._ratio)
        m.submodules.unpack = unpack = Unpack(width, self._ratio)
        m.submodules.out_of = out_of = Buffer(width + 1)
        forward(m, self.job, products.job)
        forward(m, self.matrix, products.matrix)

        is_inverse = Signal()
        merge(m, [products.o, self.i], pack.i)
        with m.If(fires(pack.i)):
            m.d.sync += is_inverse.eq(products.o.valid)
        forward(m, pack.o, transform.i)
        m.d.comb += transform.i.payload.inverse.eq(is_inverse)

        forward(m, transform.o, unpack.i)
        forward(m, unpack.o, out_of.i)
        m.d.comb += out_of.i.payload[-1].eq(transform.o.payload.inverse)
        gate(m, out_of.o, products.i, ~out_of.o.payload[-1])
        gate(m, out_of.o, self.o, out_of.o.payload[-1])
        return m


class Multiplier(wiring.Component):
    """Multiplies one polynomial after another by one that is given as its transform.

    Ports:
        transformed: That factor's transform, as the public a are sampled.
        i: The other factor.
        o: The product.
    """

    transformed: stream.Interface
    i: stream.Interface
    o: stream.Interface

    def __init__(self, params: ParameterSet, profile: Profile) -> None:
        self._arithmetic, self._words = Arithmetic(params, profile, 0, 0), params.n // profile.lanes
        self.longest_pause = self._arithmetic.longest_pause
        words = polynomials(params, profile.lanes)
        super().__init__({"transformed": In(words), "i": In(words), "o": Out(words)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.arithmetic = arithmetic = self._arithmetic
        job, multiplies, has_factor = arithmetic.job, Signal(), Signal()
        scale = {"left": Left.MATRIX, "right": Right.SCALE, "to": To.VECTOR}
        multiply = {"left": Left.INPUT, "right": Right.VECTOR, "to": To.OUTPUT}
        m.d.comb += [job.valid.eq(1), job.payload.eq(job.payload.shape().const(scale))]
        with m.If(multiplies):
            m.d.comb += job.payload.eq(job.payload.shape().const(multiply))
        # The next factor waits until this product is in the transform, and its job has ended.
        with m.If(every(m, self.i, self._words)):
            m.d.sync += has_factor.eq(1)
        with m.If(job.ready):
            m.d.sync += multiplies.eq(~multiplies)
            with m.If(~multiplies):
                m.d.sync += has_factor.eq(0)
        forward(m, self.transformed, arithmetic.matrix)
        gate(m, self.i, arithmetic.i, ~has_factor)
        forward(m, arithmetic.o, self.o)
        return m
