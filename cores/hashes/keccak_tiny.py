"""Keccak-f[1600] in the least logic: a byte at a time, with the state in one block RAM."""

from collections.abc import Iterator

from amaranth import Array, Cat, Const, Module, Mux, Signal
from amaranth.lib import data

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import increment
from litepqc.cores.hashes.keccak import IOTA, LANES, PI, RHO, ROUNDS, KeccakBase

STEP = data.StructLayout({"sources": data.ArrayLayout(6, 3), "target": 6, "rotation": 6, "chi": 1})
"""Makes the lane `target` of the sum of three others, or of their χ, rotated."""

_MOVED, _PARITY, _TURNED = 32, 25, 57  # Where the lanes begin that are not the state.


def _steps() -> Iterator[int]:
    """One round. No step reads the lane that the one before it wrote."""

    def step(target: int, sources: list[int], rotation: int = 0, chi: int = 0) -> int:
        made = STEP.const({"sources": sources, "target": target, "rotation": rotation, "chi": chi})
        return made.as_bits()

    for x in range(5):
        yield step(_MOVED + x, [x, x + 5, x + 10])
    for first, rotation in ((_PARITY, 0), (_TURNED, 1)):
        for x in range(5):
            yield step(first + x, [_MOVED + x, x + 15, x + 20], rotation)
    for k in range(LANES):
        yield step(_MOVED + PI.index(k), [k, _PARITY + (k - 1) % 5, _TURNED + (k + 1) % 5], RHO[k])
    for k in range(LANES):
        yield step(k, [_MOVED + k - k % 5 + (k + x) % 5 for x in range(3)], chi=1)


class TinyKeccak(KeccakBase):
    """Visits a byte in two cycles, and permutes in 42,120. Clearing takes 512.

    It reads a byte in each cycle. A round is 65 steps, and a step makes nine bytes of three each:
    the lane's last byte comes first too, since a rotation carries bits over from it.
    """

    def __init__(self, rate: int) -> None:
        super().__init__(rate, 8)

    def elaborate(self, platform: object) -> Module:
        m, steps = Module(), list(_steps())
        m.submodules.lanes = lanes = ram(8, 512)
        reader, writer = lanes.read_port(), lanes.write_port()
        address = Signal(9)
        source, byte = Signal(range(3)), Signal(range(-1, 8), init=-1)
        index, rounds = Signal(range(len(steps)), init=1), Signal(range(ROUNDS))
        step = Signal(STEP, init=STEP.from_bits(steps[0]))  # `index` is that of the next.

        # The second stage has the byte that the first asked for.
        arrives, second, third = Signal(), Signal(), Signal()
        position, does, constant = Signal.like(byte), Signal(STEP), Signal(8)
        m.d.sync += [arrives.eq(0), second.eq(source == 1), third.eq(source == 2)]
        m.d.sync += [position.eq(byte), does.eq(step)]
        m.d.sync += constant.eq(0)
        with m.If(step.target == 0):
            m.d.sync += constant.eq(
                Array(Const(c, 64) for c in IOTA)[rounds].word_select(byte[:3], 8)
            )

        a, b, made, before = Signal(8), Signal(8), Signal(8), Signal(8)
        m.d.comb += made.eq(a ^ Mux(does.chi, ~b & reader.data, b ^ reader.data) ^ constant)
        with m.If(third):
            m.d.sync += before.eq(made)
        with m.Elif(second):
            m.d.sync += b.eq(reader.data)
        with m.Else():
            m.d.sync += a.eq(reader.data)
        m.d.comb += [
            writer.en.eq(arrives & third & (position >= 0)),
            writer.addr.eq(Cat((position + does.rotation[3:])[:3], does.target)),
            writer.data.eq(Cat(before, made) << does.rotation[:3] >> 8),
            reader.addr.eq(address),
            self.word.eq(reader.data),
            self.last.eq(address == 8 * self.rate - 1),
        ]

        with m.FSM():
            with m.State("CLEAR"):
                m.d.comb += [writer.en.eq(1), writer.addr.eq(address), writer.data.eq(0)]
                with m.If(increment(m, address, lanes.depth)):
                    m.next = "FETCH"
            with m.State("FETCH"):
                m.next = "VISIT"
            with m.State("VISIT"):
                m.d.comb += [
                    self.i.ready.eq(1),
                    writer.en.eq(self.i.valid),
                    writer.addr.eq(address),
                    writer.data.eq(reader.data ^ self.i.payload),
                ]
                with m.If(self.i.valid):
                    m.next = "FETCH"
                    with m.If(increment(m, address, 8 * self.rate)):
                        m.next = "PERMUTE"
            with m.State("PERMUTE"):
                m.d.comb += reader.addr.eq(Cat(byte[:3], step.sources[source]))
                m.d.sync += arrives.eq(1)
                with m.If(increment(m, source, 3)):
                    m.d.sync += byte.eq(byte + 1)
                    with m.If(byte == 7):
                        m.d.sync += [byte.eq(-1), step.eq(Array(steps)[index])]
                        increment(m, index, len(steps))
                        with m.If(index == 0), m.If(increment(m, rounds, ROUNDS)):
                            m.next = "FETCH"
        return m
