"""cSHAKE of a seed, with no name, and with a number of two bytes as its customisation."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires, forward
from litepqc.cores.hashes.keccak import LANE_BITS
from litepqc.cores.hashes.sponge import RATE_128, RATE_256, Hash, Sponge

SEED_WORDS = 4
_SUFFIX = 0x04
_WORDS = stream.Signature(LANE_BITS)


class CustomSponge(Sponge):
    """One of 64 bits, whose suffix is cSHAKE's while `customised` is high."""

    def __init__(self) -> None:
        super().__init__(LANE_BITS)
        self.customised = Signal()

    @property
    def suffix(self) -> Value:
        return Mux(self.customised, _SUFFIX, super().suffix)


def _job(most_words: int) -> stream.Signature:
    counts = dict.fromkeys(["words", "later_words"], range(most_words + 1))
    return stream.Signature(data.StructLayout({"number": 16, "shake128": 1, **counts}))


class Calls(wiring.Component):
    """Has a sponge make a row of calls, whose numbers count up, and joins their outputs.

    Ports:
        seed: The 32 bytes that all calls hash. They stay for any later job.
        job: The first call's `number`, whether it is to `shake128`, and the `words` to give of it.
            Each later call gives `later_words`. There are none if that is 0, and otherwise no end.
        o: Those words.
        restart, shake128, message, end, hash: For the sponge. The `end` stands for the suffix.
    """

    seed: stream.Interface
    job: stream.Interface
    o: stream.Interface
    restart: Signal
    shake128: Signal
    message: stream.Interface
    end: stream.Interface
    hash: stream.Interface

    def __init__(self, most_words: int) -> None:
        ports = {"seed": In(_WORDS), "job": In(_job(most_words)), "o": Out(_WORDS)}
        ports |= {"restart": Out(1), "shake128": Out(1), "message": Out(_WORDS)}
        super().__init__(ports | {"end": Out(stream.Signature(0)), "hash": In(_WORDS)})

    def elaborate(self, platform: object) -> Module:
        m, seed, job = Module(), Signal(SEED_WORDS * LANE_BITS), Signal.like(self.job.payload)
        left, is_first = Signal(range(RATE_128 // LANE_BITS + 1)), Signal()
        rate = Mux(job.shake128, Const(RATE_128 // 8, 8), RATE_256 // 8)
        # Each length follows its own: the rate's, the name's in bits, and the customisation's.
        prefix = Cat(Const(1, 8), rate, *(Const(k, 8) for k in (1, 0, 1, 16)), job.number)
        m.d.comb += [self.shake128.eq(job.shake128), self.o.payload.eq(self.hash.payload)]
        with m.If(fires(self.message)):
            m.d.sync += [left.eq(left - 1), is_first.eq(0)]

        with m.FSM():
            with m.State("IDLE"):
                m.d.comb += [self.seed.ready.eq(1), self.job.ready.eq(~self.seed.valid)]
                with m.If(self.seed.valid):
                    m.d.sync += seed.eq(Cat(seed[LANE_BITS:], self.seed.payload))
                with m.Elif(self.job.valid):
                    m.d.sync += job.eq(self.job.payload)
                    m.next = "RESTART"
            with m.State("RESTART"):
                m.d.comb += self.restart.eq(1)
                m.d.sync += [left.eq(rate >> 3), is_first.eq(1)]
                m.next = "PREFIX"
            with m.State("PREFIX"):
                m.d.comb += [
                    self.message.valid.eq(1),
                    self.message.payload.eq(Mux(is_first, prefix, 0)),
                ]
                with m.If(self.message.ready & (left == 1)):
                    m.d.sync += left.eq(SEED_WORDS)
                    m.next = "SEED"
            with m.State("SEED"):
                m.d.comb += [self.message.valid.eq(1), self.message.payload.eq(seed)]
                with m.If(self.message.ready):
                    m.d.sync += seed.eq(seed.rotate_right(LANE_BITS))
                    with m.If(left == 1):
                        m.next = "END"
            with m.State("END"):
                m.d.comb += self.end.valid.eq(1)
                with m.If(self.end.ready):
                    m.next = "SQUEEZE"
            with m.State("SQUEEZE"):
                m.d.comb += [self.o.valid.eq(self.hash.valid), self.hash.ready.eq(self.o.ready)]
                with m.If(fires(self.o)):
                    m.d.sync += job.words.eq(job.words - 1)
                with m.If(fires(self.o) & (job.words == 1)):
                    m.d.sync += [job.words.eq(job.later_words), job.number.eq(job.number + 1)]
                    m.next = "IDLE"
                    with m.If(job.later_words.any()):
                        m.next = "RESTART"
        return m


class CShake(wiring.Component):
    """`Calls` with a sponge of its own, and so with only its ports `seed`, `job` and `o`."""

    seed: stream.Interface
    job: stream.Interface
    o: stream.Interface

    def __init__(self, most_words: int) -> None:
        self._calls, self.longest_pause = Calls(most_words), 128
        super().__init__({"seed": In(_WORDS), "job": In(_job(most_words)), "o": Out(_WORDS)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.calls = calls = self._calls
        m.submodules.sponge = sponge = Sponge(LANE_BITS)
        forward(m, self.seed, calls.seed)
        forward(m, self.job, calls.job)
        forward(m, calls.o, self.o)
        forward(m, sponge.o, calls.hash)
        forward(m, calls.message, sponge.i)
        with m.If(calls.end.valid):
            m.d.comb += [sponge.i.valid.eq(1), sponge.i.payload.last.eq(1)]
            m.d.comb += sponge.i.payload.data.eq(_SUFFIX)
        m.d.comb += [calls.end.ready.eq(sponge.i.ready), sponge.restart.eq(calls.restart)]
        m.d.comb += sponge.kind.eq(Mux(calls.shake128, Hash.SHAKE128, Hash.SHAKE256))
        return m
