"""The compression function of SHA-256, of FIPS 180-4, and the padding of its messages."""

from itertools import count, islice
from math import isqrt

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import delayed, fires

ROUNDS = 64
BLOCK_BYTES = 64
TURNS = 4
"""Cycles in which one state leaves and the next enters."""
LENGTH_BITS = 48
"""Of the count of a message's bytes."""


def _cube_root(number: int) -> int:
    root = 0
    for bit in reversed(range(number.bit_length() // 3 + 1)):
        if (root | 1 << bit) ** 3 <= number:
            root |= 1 << bit
    return root


_PRIMES = list(islice((n for n in count(2) if all(n % k for k in range(2, n))), ROUNDS))
INITIAL_STATE = [isqrt(prime << 64) % 2**32 for prime in _PRIMES[:8]]
ROUND_CONSTANTS = [_cube_root(prime << 96) % 2**32 for prime in _PRIMES]

PAIR = data.ArrayLayout(32, 2)
"""In turn k, words 3 − k and 7 − k of a state."""

CONTROL = data.StructLayout(
    {"turning": 1, "chaining": 1, "bare": 1, "rounding": 1, "expanding": 1, "constant": 32}
)


def initial_pair(turn: Value) -> Value:
    pairs = (INITIAL_STATE[7 - k] << 32 | INITIAL_STATE[3 - k] for k in range(TURNS))
    return Array(map(Const, pairs))[turn]


def round_constant(number: Value) -> Value:
    return Array(Const(each, 32) for each in ROUND_CONSTANTS)[number]


def big_endian(word: Value) -> Value:
    """The number that four bytes stand for, the first of which is the lowest of `word`."""
    return Cat(word.word_select(k, 8) for k in reversed(range(4)))


class Compressor(wiring.Component):
    """The datapath alone, so that many can share one sequencer. A block takes 68 cycles:

        0 to 3      `turning`: the last result leaves, and the next state enters
        1 to 16     the block's words come; after them it is `expanding`
        2 to 65     the round constants come
        4 to 67     `rounding`

    It then holds its result for any time. Turns with zeros on its ports wipe it within 24 cycles.

    Ports:
        control: If `chaining`, the state that enters is the result that leaves. A state that is
            `bare` gets no rounds, and leaves as it came.
        entering: The next state.
        word: Of the block.
        leaving: The result.
    """

    control: data.View
    entering: data.View
    word: Signal
    leaving: data.View

    def __init__(self) -> None:
        super().__init__(
            {"control": In(CONTROL), "entering": In(PAIR), "word": In(32), "leaving": Out(PAIR)}
        )

    def elaborate(self, platform: object) -> Module:
        m, control = Module(), self.control
        state = [Signal(32, name=name, reset_less=True) for name in "abcdefgh"]
        a, b, c, d, e, f, g, _ = state
        # The round's h is this cycle's g, so their sum need not wait for it.
        early = _sum(m, g, _sum(m, control.constant, self._schedule(m)))
        shared = (early + _rotations(e, 6, 11, 25) + (e & f | ~e & g))[:32]
        rounded = shared + _rotations(a, 2, 13, 22) + (a & b | c & (a | b)), d + shared

        for half in range(2):
            words = state[TURNS * half : TURNS * (half + 1)]
            initial = [
                Signal(32, name=f"initial_{half}_{k}", reset_less=True) for k in range(TURNS)
            ]
            m.d.comb += self.leaving[half].eq(words[-1] + initial[-1])
            entering = Mux(control.chaining, self.leaving[half], self.entering[half])
            with m.If(control.turning):
                m.d.sync += Cat(initial).eq(Cat(Mux(control.bare, 0, entering), *initial))
            with m.If(control.turning | control.rounding):
                new = Mux(control.turning, entering, rounded[half][:32])
                m.d.sync += Cat(words).eq(Cat(new, *words))
        return m

    def _schedule(self, m: Module) -> Value:
        """The newest word. The next is a sum of four, which begins two cycles ahead."""
        words = [Signal(32, name="newest", reset_less=True)]
        while len(words) < 14:
            words.append(delayed(m, words[-1]))
        ahead = _sum(m, _sum(m, _rotations(words[12], 7, 18) ^ words[12] >> 3, words[13]), words[5])
        expanded = ahead + (_rotations(words[1], 17, 19) ^ words[1] >> 10)
        m.d.sync += words[0].eq(Mux(self.control.expanding, expanded, self.word))
        return words[0]


def _sum(m: Module, a: Value, b: Value) -> Value:
    return delayed(m, (a + b)[:32])


def _rotations(word: Value, first: int, *others: int) -> Value:
    rotated = word.rotate_right(first)
    return rotated ^ _rotations(word, *others) if others else rotated


class Mark(enum.Enum, shape=2):
    BYTE = 0
    END = 1
    PAUSE = 2
    """The message will go on later. It must have whole blocks so far."""


MESSAGE = data.StructLayout({"data": 8, "mark": Mark})


class Padder(wiring.Component):
    """Passes a byte in each cycle, and after the message's end its padding.

    Ports:
        start: Begins a message, of which so many bytes have been hashed before.
        i: The `data`, closed by another `mark`.
        length: The message's bytes so far.
        busy: High from the start until the last byte has left.
    """

    start: stream.Interface
    i: stream.Interface
    o: stream.Interface
    length: Signal
    busy: Signal

    def __init__(self) -> None:
        super().__init__(
            {
                "start": In(stream.Signature(LENGTH_BITS)),
                "i": In(stream.Signature(MESSAGE)),
                "o": Out(stream.Signature(8)),
                "length": Out(LENGTH_BITS),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, place, mark = Module(), Signal(range(BLOCK_BYTES)), self.i.payload.mark
        free = self.o.ready | ~self.o.valid
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        def give(byte: Value | int) -> None:
            m.d.sync += [self.o.valid.eq(1), self.o.payload.eq(byte), place.eq(place + 1)]

        with m.FSM() as fsm:
            with m.State("IDLE"):
                m.d.comb += self.start.ready.eq(1)
                with m.If(self.start.valid):
                    m.d.sync += self.length.eq(self.start.payload)
                    m.next = "MESSAGE"
            with m.State("MESSAGE"):
                m.d.comb += self.i.ready.eq(free)
                with m.If(fires(self.i) & (mark == Mark.BYTE)):
                    give(self.i.payload.data)
                    m.d.sync += self.length.eq(self.length + 1)
                with m.Elif(fires(self.i) & (mark == Mark.END)):
                    give(0x80)
                    m.next = "ZEROS"
                with m.Elif(fires(self.i)):
                    m.next = "IDLE"
            with m.State("ZEROS"):
                with m.If(place == BLOCK_BYTES - 8):
                    m.next = "LENGTH"
                with m.Elif(free):
                    give(0)
            with m.State("LENGTH"), m.If(free):
                bits = Cat(Const(0, 3), self.length, Const(0, 61 - LENGTH_BITS))
                give(bits.word_select(~place[:3], 8))
                with m.If(place.all()):
                    m.next = "IDLE"
        m.d.comb += self.busy.eq(~fsm.ongoing("IDLE") | self.o.valid)
        return m
