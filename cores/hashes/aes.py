"""Encryption with AES-128, of FIPS 197, for keys and blocks that are public."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import xor
from litepqc.cores.common.streams import fires, increment

ROUNDS = 10
BLOCK_BITS = 128
S_BOX_NAME = "s_box_"
"""With a number, it names each of the rounds' RAMs, in their order, for a floorplan to find."""
_MODULUS = 0x11B


def _powers(base: int) -> list[int]:
    """Those of x, or of x + 1, which generates the field."""
    powers = [1]
    for _ in range(254):
        last = powers[-1]
        powers.append(last << 1 ^ (last >> 7) * _MODULUS ^ last * (base & 1))
    return powers


def _s_box() -> list[int]:
    powers = _powers(0b11)
    inverses = {0: 0} | {power: powers[-k] for k, power in enumerate(powers)}
    turns = [[inverses[byte] * 0x101 >> 8 - k & 0xFF for k in range(5)] for byte in range(256)]
    return [reduce(int.__xor__, each, 0x63) for each in turns]


S_BOX = _s_box()
ROUND_CONSTANTS = _powers(0b10)[:ROUNDS]


def _substitute(
    m: Module, names: Iterator[str], word: Value, enable: Value | int = 1
) -> list[Value]:
    """The S-box of each byte, a cycle later. Two bytes share a block RAM, in place of 600 LUTs."""
    results: list[Value] = []
    for pair in range(0, len(word), 16):
        table = Memory(shape=8, depth=256, init=S_BOX, attrs={"rom_style": "block"})
        m.submodules[next(names)] = table
        for start in (pair, pair + 8):
            port = table.read_port()
            m.d.comb += [port.addr.eq(word[start : start + 8]), port.en.eq(enable)]
            results.append(port.data)
    return results


def _shift_rows(octets: Sequence[Value]) -> list[Value]:
    return [octets[5 * k % 16] for k in range(16)]


def _mix_columns(octets: Sequence[Value]) -> Value:
    def doubled(byte: Value) -> Value:
        return Cat(Const(0, 1), byte[:7]) ^ Mux(byte[7], _MODULUS & 0xFF, 0)

    columns = (list(octets[start : start + 4]) for start in range(0, 16, 4))
    turned = (column[k:] + column[:k] for column in columns for k in range(4))
    return Cat(xor([doubled(a ^ b), b, c, d]) for a, b, c, d in turned)


class Aes(wiring.Component):
    """A chain of `stages`, each of which does its share of the ten rounds, one in each cycle.

    So it takes a block every 10 / `stages` cycles, and gives it 10 cycles later. A stage has 8
    block RAMs, and the key's expansion has 2. The first byte of a key or block is the lowest.

    Ports:
        key: It takes 20 cycles to expand. No block may be under way.
        i: Blocks, which wait for a key.
        o: Their encryptions.
    """

    key: stream.Interface
    i: stream.Interface
    o: stream.Interface

    def __init__(self, stages: int) -> None:
        if stages < 1 or ROUNDS % stages:
            raise ValueError(f"AES must have 1, 2, 5 or 10 stages, not {stages}")
        self.stages, self.period = stages, ROUNDS // stages
        blocks = stream.Signature(BLOCK_BITS)
        super().__init__({"key": In(blocks), "i": In(blocks), "o": Out(blocks)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        key, known, keyed = self._expand(m)
        phase, full = Signal(range(self.period)), Signal(self.stages)
        handing_on = phase == 0
        moving = ~handing_on | self.o.ready | ~self.o.valid
        m.d.comb += self.i.ready.eq(moving & handing_on & keyed)
        with m.If(moving):
            increment(m, phase, self.period)
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.If(moving & handing_on):
            m.d.sync += Cat(full, self.o.valid).eq(Cat(fires(self.i), full))

        entering, names = self.i.payload, (f"{S_BOX_NAME}{k}" for k in count())
        for stage in range(self.stages):
            round_key = self._round_key(m, key, known.word_select(stage, self.period), phase)
            state = Signal(BLOCK_BITS, name=f"state_{stage}")
            shifted = _shift_rows(_substitute(m, names, state, moving))
            mixed = _mix_columns(shifted)
            m.d.comb += state.eq(Mux(handing_on, entering, mixed) ^ round_key)
            entering = mixed
            if stage == self.stages - 1:
                with m.If(moving & handing_on):
                    m.d.sync += self.o.payload.eq(Cat(shifted) ^ key)
        return m

    def _round_key(self, m: Module, key: Value, known: Value, phase: Value) -> Value:
        """One stage's key for the `phase`. Bit k of `known` says that `key` is that of phase k."""
        if self.period == 1:
            only = Signal(BLOCK_BITS)
            with m.If(known):
                m.d.sync += only.eq(key)
            return only
        m.submodules += (keys := Memory(shape=BLOCK_BITS, depth=self.period, init=[]))
        read, write = keys.read_port(domain="comb"), keys.write_port()
        m.d.comb += [
            write.en.eq(known.any()),
            write.addr.eq(xor(Mux(bit, k, 0) for k, bit in enumerate(known))),
            write.data.eq(key),
            read.addr.eq(phase),
        ]
        return read.data

    def _expand(self, m: Module) -> tuple[Value, Value, Value]:
        """A register that goes through the round keys, and stays at the last.

        Returns it, a bit for each earlier key that says when it holds that one, and whether it has
        come to the end.
        """
        key, known, keyed, looked_up = Signal(BLOCK_BITS), Signal(ROUNDS), Signal(), Signal()
        round_ = Signal(range(ROUNDS))
        constant = Array(Const(c, 8) for c in ROUND_CONSTANTS)[round_]
        names = (f"key_box_{k}" for k in count())
        words = [Cat(_substitute(m, names, key[-32:].rotate_right(8))) ^ constant]
        for k in range(4):
            words.append(words[-1] ^ key.word_select(k, 32))

        m.d.comb += self.key.ready.eq(~known.any())
        m.d.sync += looked_up.eq(known.any() & ~looked_up)
        with m.If(fires(self.key)):
            m.d.sync += [key.eq(self.key.payload), known.eq(1), keyed.eq(0)]
        with m.Elif(looked_up):
            m.d.sync += [key.eq(Cat(words[1:])), known.eq(known << 1)]
            m.d.sync += keyed.eq(increment(m, round_, ROUNDS))
        return key, known, keyed
