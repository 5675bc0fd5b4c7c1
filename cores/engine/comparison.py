"""Whether two streams of words are the same, in a time that does not show it."""

from amaranth import Module, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.streams import delayed, fires, join


def compare(
    m: Module, ours: stream.Interface, theirs: stream.Interface, count: int
) -> tuple[stream.Interface, Value]:
    """A stream of `theirs` that uses up `ours` too, and whether `count` words of it were equal.

    That takes two votes, so that no single flipped bit of either says yes. It is known two cycles
    after the last word.
    """
    both = join(m, [ours, theirs], theirs.payload)
    differs = Signal()
    equal_words = Signal(range(count + 1))
    same = delayed(m, ours.payload) == delayed(m, theirs.payload)
    with m.If(delayed(m, fires(both))):
        m.d.sync += [differs.eq(differs | ~same), equal_words.eq(equal_words + same)]
    return both, ~differs & (equal_words == count)
