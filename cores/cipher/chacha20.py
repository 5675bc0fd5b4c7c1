"""The key stream of ChaCha20."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import increment

KEY_BITS, NONCE_BITS = 256, 96
BLOCK_WORDS = 16
_CONSTANT = int.from_bytes(b"expand 32-byte k", "little")
_BLOCK_CYCLES = 40
"""Twenty rounds of two stages."""
_STAGGER = 19
"""Cycles from one block's entry to the other's. It is odd, so the two are in different stages."""


def _half_round(state: Value, first: int, second: int) -> list[Value]:
    """Half of a quarter round on each column, with these two rotations."""
    words: list[Value] = [state.word_select(k, 32) for k in range(BLOCK_WORDS)]
    for column in range(4):
        a, b, c, d = words[column::4]
        a = (a + b)[:32]
        d = (d ^ a).rotate_left(first)
        c = (c + d)[:32]
        words[column::4] = a, (b ^ c).rotate_left(second), c, d
    return words


def _turned(words: list[Value]) -> Value:
    """Makes columns of the diagonals. It is its own inverse, so every round is wired alike."""
    return Cat(words[4 * row + (row - column) % 4] for row in range(4) for column in range(4))


class ChaCha20(wiring.Component):
    """Gives the first `blocks` of the key stream after each reset, one in 20 cycles.

    A round has two stages, and two blocks are under way. The first word comes after 42 cycles.

    Ports:
        key, nonce: They must not change until the next reset.
        o: The words, from block 0 on.
    """

    key: Signal
    nonce: Signal
    o: stream.Interface

    def __init__(self, blocks: int) -> None:
        self.blocks = blocks
        super().__init__(
            {"key": In(KEY_BITS), "nonce": In(NONCE_BITS), "o": Out(stream.Signature(32))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        front, back, finished = (Signal(32 * BLOCK_WORDS) for _ in range(3))
        entered, given = Signal(range(self.blocks + 2)), Signal(range(self.blocks))
        cycle, swapping, full = Signal(range(_BLOCK_CYCLES)), Signal(init=1), Signal()

        rounded = _turned(_half_round(back, 8, 7))
        with m.If(~swapping | ~full):
            m.d.sync += [
                front.eq(Mux(swapping, self._initial(entered), rounded)),
                back.eq(Cat(_half_round(front, 16, 12))),
                swapping.eq(increment(m, cycle, _BLOCK_CYCLES) | (cycle == _STAGGER - 1)),
            ]
        with m.If(swapping & ~full):
            m.d.sync += [finished.eq(rounded), full.eq(entered[1:].any()), entered.eq(entered + 1)]

        index = Signal(range(BLOCK_WORDS))
        with m.If(self.o.ready | ~self.o.valid):
            word = finished.word_select(index, 32) + self._initial(given).word_select(index, 32)
            m.d.sync += [self.o.valid.eq(full), self.o.payload.eq(word)]
            with m.If(full), m.If(increment(m, index, BLOCK_WORDS)):
                m.d.sync += [full.eq(0), given.eq(given + 1)]
        return m

    def _initial(self, block: Value) -> Value:
        counter = Cat(block, Const(0, 32 - len(block)))
        return Cat(Const(_CONSTANT, 128), self.key, counter, self.nonce)
