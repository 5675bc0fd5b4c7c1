"""The generator of masks."""

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import ceil_div

SEED_BYTES = 20
"""For each copy of the cipher: its key, and then its IV."""
STEP_BITS = 64
"""No bit of the state is used within so many rounds of being made."""
_BLANK_STEPS = 4 * 288 // STEP_BITS
_REGISTERS = (93, 66, 69), (84, 69, 78), (111, 66, 87)
"""Each one's length, the place that it gives out, and the place that it feeds to itself."""


class MaskGenerator(wiring.Component):
    """Gives `width` new bits in every cycle, from copies of Trivium that make 64 each.

    Ports:
        seed: `seed_bytes` random bytes. It takes only one seed between two resets.
        o: Valid from 20 cycles after that. It does not wait to be taken.
    """

    seed: stream.Interface
    o: stream.Interface

    def __init__(self, width: int) -> None:
        self.copies = ceil_div(width, STEP_BITS)
        self.seed_bytes, self.longest_pause = self.copies * SEED_BYTES, _BLANK_STEPS + 2
        super().__init__(
            {
                "seed": In(stream.Signature(8)),
                "o": Out(stream.Signature(width, always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        taken, steps = Signal(range(self.seed_bytes + 1)), Signal(range(_BLANK_STEPS + 1))
        m.d.comb += self.seed.ready.eq(taken != self.seed_bytes)
        lengths, seeded, streams = [each[0] for each in _REGISTERS], list[Value](), list[Value]()
        for copy in range(self.copies):
            # Bit k of a register is its place k + 1. The last three places of all begin as ones.
            state = [
                Signal(size, init=7 << size - 3 if k == 2 else 0, name=f"state_{copy}_{k}")
                for k, size in enumerate(lengths)
            ]
            seeded += [register[:80] for register in state[:2]]
            with m.If(~self.seed.ready):
                streams.append(_step(m, state))

        with m.If(self.seed.valid & self.seed.ready):
            m.d.sync += [
                Cat(seeded).eq(Cat(Cat(seeded)[8:], self.seed.payload)),
                taken.eq(taken + 1),
            ]
        with m.If(steps == _BLANK_STEPS):
            m.d.sync += [self.o.valid.eq(1), self.o.payload.eq(Cat(streams))]
        with m.Elif(~self.seed.ready):
            m.d.sync += steps.eq(steps + 1)
        return m


def _step(m: Module, state: list[Signal]) -> Value:
    """Makes 64 rounds, and returns their output, with the first bit lowest."""

    def passing(k: int, place: int) -> Value:
        """What is at that place in each round, with the last round lowest."""
        return state[k][place - STEP_BITS : place]

    sums = [passing(k, length) ^ passing(k, out) for k, (length, out, _) in enumerate(_REGISTERS)]
    for k, (length, *_) in enumerate(_REGISTERS):
        later = (k + 1) % 3
        product = passing(k, length - 2) & passing(k, length - 1)
        fed = sums[k] ^ product ^ passing(later, _REGISTERS[later][2])
        m.d.sync += state[later].eq(Cat(fed, state[later]))
    return (sums[0] ^ sums[1] ^ sums[2])[::-1]
