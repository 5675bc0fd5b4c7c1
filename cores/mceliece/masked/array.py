"""The masked multipliers of the decoder, with the vectors that they work on."""

from typing import Any

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import data, enum

from litepqc.cores.common.streams import delayed
from litepqc.cores.masking.gates import gate
from litepqc.cores.masking.rams import KeyRam, SharedRam
from litepqc.cores.masking.shares import Masks, Shared
from litepqc.cores.mceliece.masked.words import Words


class Work(enum.Enum, shape=4):
    """What a step does with a word. `earlier` is the result of two steps before."""

    NOTHING = 0
    REFRESH = 1
    """The key's word is shared anew."""
    WEIGH = 2
    """The key's word, in the lanes of the public `bits`, is summed into a scalar."""
    RAISE = 3
    """`earlier` times the key's word is summed into a scalar."""
    CLEAR = 4
    """The locator becomes 1, the correction x, and the window 0."""
    DOT = 5
    """A scalar enters the window, whose products with the locator are summed."""
    SCALE = 6
    """The next locator is the locator times the `factor`."""
    CORRECT = 7
    """The next locator gains the correction times the `factor`."""
    KEEP = 8
    """The correction becomes x times itself, or x times the locator if the `factor` is 1."""
    LEAD = 9
    """The result is a scalar."""
    HORNER = 10
    """The result is `earlier` times the key's word, plus a scalar. The last goes to `locator`."""


class Array:
    """Adds to `m` a gate for each lane, which takes a `step` in each cycle.

    A step reads in its first cycle, chooses its operands in the second, multiplies in the third,
    and writes in the fourth. A sum is in `total` two cycles after that.

    Attributes:
        step: The `work`; the `word` of a vector, and whether it is the `first` or the `last`; the
            `key_word`; the `scalar`, and whether a sum begins `anew` and not with that; which of
            the two locators is the `current` one; and the public `bits`.
        factor: The element for all lanes, in the cycle of its step.
        key, locator, scalars: The RAMs. Others may use them while no step does.
    """

    def __init__(
        self, m: Module, masks: Masks, words: Words, *, key_words: int, length: int, scalars: int
    ) -> None:
        self._m, self._words, width = m, words, words.width
        step = {"work": Work, "word": range(max(length, 2)), "first": 1, "last": 1}
        step |= {"key_word": range(key_words + 1), "scalar": range(scalars)}
        step |= {"anew": 1, "current": 1}
        self.step: Any = Signal(data.StructLayout(step | {"bits": words.lanes}))
        self.factor = Shared.signal(words.field.m, "factor")
        self.total = Shared.signal(words.field.m, "total")
        self.key = KeyRam(m, "key", width, key_words)
        self.locator = SharedRam(m, "locator", width, 2 * length)
        self.scalars = SharedRam(m, "scalars", words.field.m, scalars)
        self._correction, self._window = (
            SharedRam(m, name, width, max(length, 2)) for name in ("correction", "window")
        )
        steps = [self.step]
        while len(steps) < 6:
            steps.append(delayed(m, steps[-1], reset=True))

        result = Shared.signal(width, "result")
        self._read(steps[0])
        operands = (each.registered(m, "operand") for each in self._choose(masks, steps[1], result))
        a, b, c = operands
        m.d.comb += result.eq(gate(m, masks, a, b, c, words.product))
        self._write(steps[3], result)
        self._sum(steps[3:], result)

    def _read(self, step: Any) -> None:  # noqa: ANN401 - a view
        m, slot = self._m, step.current ^ (step.work == Work.CORRECT)
        m.d.comb += [each.address.eq(step.word) for each in (self._correction, self._window)]
        m.d.comb += [self.key.address.eq(step.key_word), self.scalars.address.eq(step.scalar)]
        m.d.comb += self.locator.address.eq(Cat(slot, step.word))

    def _choose(self, masks: Masks, step: Any, earlier: Shared) -> list[Shared]:  # noqa: ANN401
        """a, b and c. What goes to all lanes is shared anew in every cycle."""
        m, words, size = self._m, self._words, len(self.factor)

        def doing(*works: Work) -> Value:
            return step.work.as_value().matches(*works)

        factor = words.broadcast(self.factor.refreshed(masks.take(size)).registered(m, "factor"))
        scalar = self.scalars.data.refreshed(masks.take(size))
        window = words.shifted(m, self._window.data, step.first, scalar)
        with m.If(doing(Work.DOT, Work.CLEAR)):
            self._window.write(step.word, window.when(doing(Work.DOT)))

        locator, correction = self.locator.data, self._correction.data
        a = earlier.when(doing(Work.RAISE, Work.HORNER)) ^ step.bits
        a ^= locator.when(doing(Work.DOT, Work.SCALE, Work.KEEP))
        a ^= correction.when(doing(Work.CORRECT, Work.KEEP))
        b = self.key.data.when(doing(Work.REFRESH, Work.WEIGH, Work.RAISE, Work.HORNER))
        b ^= window.when(doing(Work.DOT)) ^ factor.when(doing(Work.SCALE, Work.CORRECT, Work.KEEP))
        c = words.broadcast(scalar.when(doing(Work.LEAD, Work.HORNER)))
        c ^= locator.when(doing(Work.CORRECT)) ^ correction.when(doing(Work.KEEP))
        return [a, b, c]

    def _write(self, step: Any, result: Shared) -> None:  # noqa: ANN401
        m, work = self._m, step.work
        with m.If(work == Work.REFRESH):
            self.key.write(step.key_word, result)
        cleared = result ^ (step.first & (work == Work.CLEAR))
        zero = Shared.public(Const(0, len(self.factor)))
        correction = self._words.shifted(m, cleared, step.first, zero)
        with m.If((work == Work.CLEAR) | (work == Work.KEEP)):
            self._correction.write(step.word, correction)
        place = Signal.like(self.locator.address)
        m.d.comb += place.eq(Cat(step.current ^ (work != Work.CLEAR), step.word))
        with m.If(work == Work.HORNER):
            m.d.comb += place.eq(step.word)
        is_last_value = (work == Work.HORNER) & step.last
        with m.If(work.as_value().matches(Work.CLEAR, Work.SCALE, Work.CORRECT) | is_last_value):
            self.locator.write(place, cleared)

    def _sum(self, steps: list[Any], result: Shared) -> None:
        m, (made, adding, done) = self._m, steps
        lanes = self._words.total(result).registered(m, "lanes")

        def is_syndrome(step: Any) -> Value:  # noqa: ANN401
            return (step.work == Work.WEIGH) | (step.work == Work.RAISE)

        with m.If(is_syndrome(made)):
            m.d.comb += self.scalars.address.eq(made.scalar)
        with m.If(is_syndrome(adding) | (adding.work == Work.DOT)):
            start = self.scalars.data.when(adding.first & ~adding.anew)
            m.d.sync += self.total.eq(self.total.when(~adding.first) ^ start ^ lanes)
        with m.If(is_syndrome(done) & ~done.first):
            self.scalars.write(done.scalar, self.total)
