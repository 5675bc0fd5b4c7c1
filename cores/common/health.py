"""The continuous health tests of NIST SP 800-90B, section 4.4, for a binary noise source."""

import math

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import increment

WINDOW = 1024
"""Samples in a window of the adaptive-proportion test, and in the start-up test."""

MIN_ENTROPY = 0.25
"""Bits of min-entropy that a sample is assumed to have, unless told otherwise."""

HARVEST_BYTES = math.ceil((256 + 64) / MIN_ENTROPY / 8)
"""Tested bytes to hash into a 256-bit seed: at `MIN_ENTROPY`, they hold 64 bits to spare."""


def repetition_cutoff(min_entropy: float, false_alarm_bits: int) -> int:
    """The shortest run of equal samples whose chance is at most 2^−`false_alarm_bits`."""
    return 1 + math.ceil(false_alarm_bits / min_entropy)


def proportion_cutoff(min_entropy: float, false_alarm_bits: int) -> int:
    """The lowest count that one value reaches in a window with at most that same chance."""
    p, tail = 2**-min_entropy, 0.0
    for matches in range(WINDOW, 0, -1):
        tail += math.comb(WINDOW, matches) * p**matches * (1 - p) ** (WINDOW - matches)
        if tail > 2**-false_alarm_bits:
            return matches + 1
    return 1


class HealthTests(wiring.Component):
    """Passes on a source's samples for as long as they pass both tests.

    A source with `min_entropy` bits in each sample trips a test with a chance of at most
    2^−`false_alarm_bits` for each sample or window. The first window is the start-up test, and
    none of it comes out.

    Ports:
        i: Samples, up to one in each cycle. Every one is tested.
        o: Raw samples, eight to a byte, the first lowest. They are dropped while a byte waits.
        failed: High from the cycle after a test trips until reset. No further byte is completed.
    """

    i: stream.Interface
    o: stream.Interface
    failed: Signal

    def __init__(self, min_entropy: float = MIN_ENTROPY, false_alarm_bits: int = 40) -> None:
        if not 0 < min_entropy <= 1:
            raise ValueError(f"a sample's min-entropy must be in (0, 1], not {min_entropy}")
        if false_alarm_bits < 1:
            raise ValueError(f"false_alarm_bits must be positive, not {false_alarm_bits}")
        self.repetition_cutoff = repetition_cutoff(min_entropy, false_alarm_bits)
        self.proportion_cutoff = proportion_cutoff(min_entropy, false_alarm_bits)
        if self.proportion_cutoff > WINDOW:
            raise ValueError(f"a min-entropy of {min_entropy} is too low for any window to fail")
        self.longest_pause = 1
        super().__init__(
            {
                "i": In(stream.Signature(1, always_ready=True)),
                "o": Out(stream.Signature(8)),
                "failed": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sample = self.i.payload
        position, started, gathered = Signal(range(WINDOW)), Signal(), Signal(range(8))

        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.If(self.i.valid & ~self.failed):
            with m.If(increment(m, position, WINDOW)):
                m.d.sync += started.eq(1)
            too_long = self._reaches(m, self.repetition_cutoff, None)
            too_many = self._reaches(m, self.proportion_cutoff, position == 0)
            with m.If(too_long | too_many):
                m.d.sync += self.failed.eq(1)
            with m.Elif(started & (self.o.ready | ~self.o.valid)):
                m.d.sync += self.o.payload.eq(Cat(self.o.payload[1:], sample))
                m.d.sync += self.o.valid.eq(increment(m, gathered, 8))
        return m

    def _reaches(self, m: Module, cutoff: int, window_begins: Value | None) -> Value:
        """Whether this sample brings the count of those equal to a reference up to `cutoff`.

        The reference is the first sample of a window or, without windows, of a run.
        """
        reference, matches = Signal(), Signal(range(cutoff + 1))
        same = self.i.payload == reference
        begins = ~same if window_begins is None else window_begins
        with m.If(begins):
            m.d.sync += [reference.eq(self.i.payload), matches.eq(1)]
        with m.Elif(same):
            m.d.sync += matches.eq(matches + 1)
        return ~begins & same & (matches == cutoff - 1)
