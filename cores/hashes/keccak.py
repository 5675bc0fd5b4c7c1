"""The Keccak-f[1600] permutation of FIPS 202. Lane (x, y) is item x + 5y of a list of lanes."""

from collections.abc import Sequence

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import xor
from litepqc.cores.common.streams import fires, increment

LANES = 25
LANE_BITS = 64
ROUNDS = 24

PI = [(x + 3 * y) % 5 + 5 * x for y in range(5) for x in range(5)]
"""The lane that π moves to each place."""


def _rotations() -> list[int]:
    rotations, x, y = [0] * LANES, 1, 0
    for step in range(1, LANES):
        rotations[x + 5 * y] = step * (step + 1) // 2 % LANE_BITS
        x, y = y, (2 * x + 3 * y) % 5
    return rotations


def _round_constants() -> list[int]:
    constants, lfsr = [0] * ROUNDS, 1
    for step in range(7 * ROUNDS):
        constants[step // 7] |= (lfsr & 1) << 2 ** (step % 7) - 1
        lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171
    return constants


RHO = _rotations()
IOTA = _round_constants()


def parities(m: Module, lanes: Sequence[Value]) -> list[Signal]:
    """The five column sums with which θ begins."""
    sums = [Signal(len(lanes[0]), name=f"parity_{x}") for x in range(5)]
    m.d.comb += [sums[x].eq(xor(lanes[x::5])) for x in range(5)]
    return sums


def chi_terms(lanes: Sequence[Value]) -> list[Value]:
    """What χ adds to each lane."""
    rows = [lanes[start : start + 5] for start in range(0, LANES, 5)]
    return [~row[(x + 1) % 5] & row[(x + 2) % 5] for row in rows for x in range(5)]


def round_of(m: Module, lanes: Sequence[Value], constant: Value) -> list[Value]:
    """The lanes after the round that has this `constant`."""
    moved = [Signal(LANE_BITS, name=f"moved_{k}") for k in range(LANES)]
    m.d.comb += [a.eq(b) for a, b in zip(moved, _theta_rho_pi(m, lanes), strict=True)]
    terms = chi_terms(moved)
    terms[0] ^= constant
    return [lane ^ term for lane, term in zip(moved, terms, strict=True)]


def _theta_rho_pi(m: Module, lanes: Sequence[Value]) -> list[Value]:
    sums = parities(m, lanes)
    effects = [Signal(LANE_BITS, name=f"effect_{x}") for x in range(5)]
    m.d.comb += [effects[x].eq(sums[x - 1] ^ sums[x - 4].rotate_left(1)) for x in range(5)]
    return [(lanes[source] ^ effects[source % 5]).rotate_left(RHO[source]) for source in PI]


class KeccakBase(wiring.Component):
    """A Keccak state whose first `rate` lanes are visited a word at a time, in order.

    Reset clears the state. After each visit to the last word, the state is permuted.

    Ports:
        i: A word to add to the current one, after which the next is current.
        word: The current word, whenever `i` is ready.
        last: Whether it is the last of the rate.
    """

    i: stream.Interface
    word: Signal
    last: Signal

    def __init__(self, rate: int, width: int) -> None:
        if not 0 < rate < LANES:
            raise ValueError(f"the rate must be 1 to {LANES - 1} lanes, not {rate}")
        self.rate, self.width = rate, width
        super().__init__({"i": In(stream.Signature(width)), "word": Out(width), "last": Out(1)})


class Keccak(KeccakBase):
    """Visits a 32-bit word in each cycle, and permutes in 25 cycles.

    The rate is a ring that turns by one word for each visit, so no multiplexer selects a word.
    """

    def __init__(self, rate: int) -> None:
        super().__init__(rate, 32)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        state = [Signal(LANE_BITS, name=f"lane_{k}", reset_less=True) for k in range(LANES)]
        words = self.rate * LANE_BITS // self.width
        position, round_ = Signal(range(words)), Signal(range(ROUNDS))
        clearing, permuting = Signal(init=1), Signal()

        # The ring turns one cycle after the visit, so that a register drives its many enables.
        turning, addend = Signal(), Signal(self.width, reset_less=True)
        low, high = state[0][: self.width], state[0][self.width :]
        m.d.sync += [turning.eq(fires(self.i)), addend.eq(self.i.payload)]
        m.d.comb += [self.word.eq(Mux(turning, high, low)), self.last.eq(position == words - 1)]

        with m.FSM():
            with m.State("CLEAR"):
                m.d.sync += clearing.eq(0)
                m.next = "VISIT"
            with m.State("VISIT"):
                m.d.comb += self.i.ready.eq(1)
                with m.If(self.i.valid):
                    with m.If(increment(m, position, words)):
                        m.next = "LAST_TURN"
            with m.State("LAST_TURN"):
                m.d.sync += permuting.eq(1)
                m.next = "PERMUTE"
            with m.State("PERMUTE"):
                with m.If(increment(m, round_, ROUNDS)):
                    m.d.sync += permuting.eq(0)
                    m.next = "VISIT"

        followers = [*(lane[: self.width] for lane in state[1 : self.rate]), low ^ addend]
        turned = [Cat(state[k][self.width :], word) for k, word in enumerate(followers)]
        constant = Array(Const(c, LANE_BITS) for c in IOTA)[round_]
        for k, lane in enumerate(self._round_or_turn(m, state, constant, permuting, turned)):
            with m.If(clearing):
                m.d.sync += state[k].eq(0)
            with m.Elif(permuting | turning if k < self.rate else permuting):
                m.d.sync += state[k].eq(lane)
        return m

    def _round_or_turn(
        self,
        m: Module,
        state: Sequence[Value],
        constant: Value,
        permuting: Value,
        turned: Sequence[Value],
    ) -> list[Value]:
        """The lanes after a round if `permuting`. Otherwise the rate's lanes are `turned`.

        The choice comes before χ, where it uses inputs that θ and χ leave free in their LUTs.
        """
        moved = [Signal(LANE_BITS, name=f"moved_{k}") for k in range(LANES)]
        for k, lane in enumerate(_theta_rho_pi(m, state)):
            m.d.comb += moved[k].eq(Mux(permuting, lane, turned[k]) if k < self.rate else lane)

        terms = chi_terms(moved)
        terms[0] ^= constant
        return [
            moved[k] ^ (Mux(permuting, term, 0) if k < self.rate else term)
            for k, term in enumerate(terms)
        ]
