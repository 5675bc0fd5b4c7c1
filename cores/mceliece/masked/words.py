"""Shared words of field elements, bit-sliced as in `field.gf`."""

from amaranth import Cat, Module, Mux, Value

from litepqc.cores.masking.shares import Shared
from litepqc.cores.mceliece.field import gf


class Words:
    """What is linear in a word of `lanes` elements of `field`."""

    def __init__(self, field: gf.Field, lanes: int) -> None:
        self.field, self.lanes, self.width = field, lanes, field.m * lanes

    def planes(self, word: Value) -> list[Value]:
        return [word.word_select(k, self.lanes) for k in range(self.field.m)]

    def product(self, m: Module, a: Value, b: Value) -> Value:
        return Cat(gf.products(m, self.field, self.planes(a), self.planes(b)))

    def broadcast(self, element: Shared) -> Shared:
        return element.map(lambda share: Cat(gf.broadcast(share, self.lanes)))

    def total(self, word: Shared) -> Shared:
        return word.map(lambda share: Cat(plane.xor() for plane in self.planes(share)))

    def lane(self, word: Shared, index: Value | int) -> Shared:
        return word.map(lambda share: gf.lane(self.planes(share), index))

    def shifted(self, m: Module, word: Shared, first: Value, entering: Shared) -> Shared:
        """Moves a vector up one place as its words pass. An element is `entering` the `first`."""
        carried = self.lane(word, self.lanes - 1).registered(m, "carried")
        lowest = entering.map_with(carried, lambda new, old: Mux(first, new, old))
        return word.map_with(
            lowest,
            lambda share, low: Cat(Cat(low[k], x[:-1]) for k, x in enumerate(self.planes(share))),
        )
