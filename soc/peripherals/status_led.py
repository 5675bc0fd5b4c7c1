"""One LED that tells a board's state when its serial port does not."""

from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRField, CSRStorage
from migen import If, Mux, Signal

NOISE_FLASHES = 5
"""The firmware has the other counts, for its own tests."""


class StatusLed(LiteXModule):
    """Blinks slowly while booting, is lit when ready, and flickers while `busy`.

    After a failed test it repeats a count of flashes and a pause. Time goes in *beats* of
    2^`beat_bits` cycles, sixteen to a round. A beat is 168 ms at 50 MHz by default.

    Attributes:
        busy: Any pulse shows for at least a beat.
        noise_failed: Shown unless the firmware has a failure of its own to show.
        lit: Whether the LED is on.
    """

    def __init__(self, beat_bits: int = 23) -> None:
        self.busy, self.noise_failed, self.lit = Signal(), Signal(), Signal()
        self.state = CSRStorage(
            description="What the firmware has to show.",
            fields=[
                CSRField("booted", description="The tests at boot are over."),
                CSRField("flashes", 3, description="The number of a failed test, or zero."),
            ],
        )
        state, clock = self.state.fields, Signal(beat_bits + 4)
        beat, flicker = clock[beat_bits:], clock[beat_bits - 2]

        was_busy = Signal(2)  # In this beat, and in the one before.
        beat_ends = Signal()
        flashes = Mux(state.flashes, state.flashes, Mux(self.noise_failed, NOISE_FLASHES, 0))
        self.sync += [
            clock.eq(clock + 1),
            beat_ends.eq(clock[:beat_bits] == 0),
            If(beat_ends, was_busy.eq(was_busy << 1)),
            If(self.busy, was_busy[0].eq(1)),
            If(~state.booted, self.lit.eq(~beat[2]))
            .Elif(flashes, self.lit.eq(~beat[0] & (beat[1:] < flashes)))
            .Else(self.lit.eq(flicker | (was_busy == 0))),
        ]
