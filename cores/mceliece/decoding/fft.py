"""The additive FFT of Gao and Mateer: a polynomial's value at every element of GF(2^m)."""

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import require_power_of_two
from litepqc.cores.common.streams import fires, forward
from litepqc.cores.mceliece.decoding.fft_butterflies import Butterflies, lane_images
from litepqc.cores.mceliece.decoding.fft_radix import RadixConverter
from litepqc.cores.mceliece.field.gf import Field, broadcast, linear, planes
from litepqc.cores.mceliece.field.gf_vector import add


def transform_depth(t: int) -> int:
    """Levels of the recursion for a monic polynomial of degree `t`."""
    return max(2, (t - 1).bit_length())


def values_per_word(t: int, lanes: int) -> int:
    """Values in each output word of an `AdditiveFFT`."""
    return min(2 * lanes, 2 ** transform_depth(t))


class AdditiveFFT(wiring.Component):
    """Evaluates a monic polynomial of degree `t` at every element, in fixed time.

    With d = ⌈log2 t⌉, the butterflies take q·d / `width` cycles on `lanes` multipliers, of which
    at most 2^(d−1) are built. Before them come about (d − 1) × 2^d cycles of radix conversion on
    one more multiplier. From 16 lanes up it has d − 1 multipliers, and keeps pace with the input.

    Ports:
        i: The `t` low coefficients, highest first.
        o: The values at 0, 1, ..., q − 1, as bit-sliced vectors of `width`.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, field: Field, t: int, lanes: int) -> None:
        if not 1 <= t <= 2**field.m:
            raise ValueError(f"the degree must be from 1 to {2**field.m}, not {t}")
        require_power_of_two("lanes", lanes)
        self.field, self.t, self.lanes = field, t, lanes
        self.depth, self.width = transform_depth(t), values_per_word(t, lanes)
        values = field.vector(self.width)
        self.longest_pause = (self.depth + 2) * 2**self.depth + 16
        super().__init__({"i": In(stream.Signature(field.m)), "o": Out(stream.Signature(values))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.radix = radix = RadixConverter(
            self.field, self.depth, unrolled=self.lanes >= 16
        )
        m.submodules.butterflies = butterflies = Butterflies(
            self.field, self.depth, self.width // 2
        )
        forward(m, self.i, radix.i)
        forward(m, radix.o, butterflies.i)
        forward(m, butterflies.o, self.o)
        if self.t < 2**self.depth:
            self._pad(m, radix.i)
        else:
            self._add_leading_term(m, butterflies.o)
        return m

    def _pad(self, m: Module, coefficients: stream.Interface) -> None:
        """Puts zeros, and then the leading 1, before the low coefficients."""
        degree = Signal(self.depth, init=2**self.depth - 1)
        with m.If(degree >= self.t):
            m.d.comb += [self.i.ready.eq(0), coefficients.payload.eq(degree == self.t)]
        with m.If(fires(coefficients)):
            m.d.sync += degree.eq(degree - 1)

    def _add_leading_term(self, m: Module, values: stream.Interface) -> None:
        """Adds x^t, which would double the transform, but is GF(2)-linear for t a power of two."""
        images = [self.field.power(1 << k, self.t) for k in range(self.field.m)]
        lane_bits = self.width.bit_length() - 1
        word = Signal(self.field.m - lane_bits)
        with m.If(fires(values)):
            m.d.sync += word.eq(word + 1)
        common = Signal(self.field.m)
        m.d.comb += common.eq(linear(word, images[lane_bits:]))
        leading = add(broadcast(common, self.width), lane_images(self.field, images, self.width))
        m.d.comb += self.o.payload.eq(Cat(add(planes(values.payload), leading)))
