"""Products of shared values, by domain-oriented masking, and what is made of them.

Each share has a *domain* of registers. The only ones that see the other domain are a gate's cross
terms, and a fresh mask makes each of those uniform. So all that one domain holds, over any number
of cycles, is independent of every secret. No gate ever waits: it takes operands in each cycle.
"""

from collections.abc import Callable

from amaranth import Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litepqc.cores.common.streams import delayed
from litepqc.cores.masking.shares import Masks, Shared, shared

Product = Callable[[Module, Value, Value], Value]
"""It must be linear over GF(2) in each factor."""


def bitwise(_: Module, a: Value, b: Value) -> Value:
    return a & b


def gate(
    m: Module,
    masks: Masks,
    a: Shared,
    b: Shared,
    c: Shared | None = None,
    product: Product = bitwise,
) -> Shared:
    """a·b + c, a cycle later and shared anew. The masks of `a` and `b` must be independent."""
    inner = Shared(product(m, *pair) for pair in zip(a.shares, b.shares, strict=True))
    cross = Shared(product(m, *pair) for pair in zip(a.shares, b.shares[::-1], strict=True))
    cross = cross.refreshed(masks.take(len(cross))).registered(m, "cross")
    return (inner if c is None else inner ^ c).registered(m, "inner") ^ cross


def select(m: Module, masks: Masks, bit: Shared, one: Shared, zero: Shared) -> Shared:
    """`one` or `zero`, a cycle later, by the `bit` of a cycle before. It takes two masks a bit.

    Each gate has its own sharing of the bit. Otherwise a share of zero would silence them all.
    """
    spread = bit.map(lambda share: share.replicate(len(one))).refreshed(masks.take(len(one)))
    return gate(m, masks, one ^ zero, spread.registered(m, "spread"), zero)


def is_zero(m: Module, masks: Masks, x: Shared) -> Shared:
    """One bit, `zero_latency` cycles later. It takes a mask for each bit of `x` but one."""
    ones = ~x
    while half := len(ones) // 2:
        odd = ones[2 * half :].registered(m, "odd")
        ones = gate(m, masks, ones[:half], ones[half : 2 * half]).then(odd)
    return ones


def zero_latency(width: int) -> int:
    return ceil_log2(width)


def counter(
    m: Module, masks: Masks, width: int, step: Shared, flips: Shared | None = None
) -> Shared:
    """The sum of the bit `step` over all cycles. It takes a mask for each bit but one.

    A carry moves a place in each cycle, so the sum is right `width` cycles after the last one. At
    such a time, `flips` may be added to its bits without a carry.
    """
    total, carries = Shared.signal(width, "count"), step
    for k in range(width - 1):
        carries = carries.then(gate(m, masks, total[k], carries[k]))
    m.d.sync += total.eq(total ^ (carries if flips is None else carries ^ flips))
    return total


class Multiplier(wiring.Component):
    """Gives a·b + c in two shares, one each cycle, two cycles later.

    Its `product` is any that is linear in each factor, such as AND or that of a field GF(2^m).

    Ports:
        i: Both shares of `a`, `b` and `c`. The masks of `a` and `b` must be independent.
        fresh: Random bits, new in every cycle.
        o: Both shares of the result. They cannot be kept waiting.
    """

    i: stream.Interface
    fresh: Signal
    o: stream.Interface

    def __init__(self, width: int, product: Product = bitwise) -> None:
        self._product = product
        operands = data.StructLayout(dict.fromkeys("abc", shared(width)))
        super().__init__(
            {
                "i": In(stream.Signature(operands, always_ready=True)),
                "fresh": In(width),
                "o": Out(stream.Signature(shared(width), always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        a, b, c = (Shared(self.i.payload[name]).registered(m, name) for name in "abc")
        m.d.comb += Shared(self.o.payload).eq(gate(m, Masks(self.fresh), a, b, c, self._product))
        m.d.comb += self.o.valid.eq(delayed(m, self.i.valid, 2, reset=True))
        return m
