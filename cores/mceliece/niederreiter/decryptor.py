"""Niederreiter decryption: the error of weight exactly t that has a given syndrome."""

from amaranth import Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import Buffer, fires, forward, increment
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.decoding.roots import RootCollector
from litepqc.cores.mceliece.decoding.syndrome import Syndrome
from litepqc.cores.mceliece.niederreiter.key_port import KeyPort, key_port
from litepqc.cores.mceliece.niederreiter.private_key import DecodingPort, decoding_port
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import Profile

VERDICT = data.StructLayout({"failed": 1, "passed": 1, "parity": 1})


class Decryptor(wiring.Component):
    """Decodes with the key in a `PrivateKey`, in the same cycles for every key and ciphertext.

    The ciphertext is a word that is zero after its first mt positions. Its syndromes give a
    locator, and the locator's roots give positions. They are accepted if there are t of them, all
    below n, and adding them to the word leaves all its syndromes zero. Every step always runs.
    It takes the cycles of two `Syndrome` words, one `BerlekampMassey` and one `AdditiveFFT`.

    Ports:
        key: To `PrivateKey.port`. Only lookups are made.
        decoding: To `PrivateKey.decoding`.
        i: The ciphertext's `syndrome_bytes`. Padding bits are ignored.
        o: Always t positions, in no particular order. They mean nothing unless accepted.
        verdict: After them, whether they are the error. So that no single fault in the checks can
            accept, it says so twice: no check has `failed`, and all have `passed`. `parity` is that
            of the ciphertext as it was used, for the caller to compare with its own.
        activity: For a profiler.
    """

    key: KeyPort
    decoding: DecodingPort
    i: stream.Interface
    o: stream.Interface
    verdict: stream.Interface
    activity: Signal

    def __init__(self, code: Code, profile: Profile) -> None:
        self.code, self.profile = code, profile
        super().__init__(
            {
                "key": Out(key_port(code)),
                "decoding": Out(decoding_port(code, profile)),
                "i": In(stream.Signature(8)),
                "o": Out(stream.Signature(code.m)),
                "verdict": Out(stream.Signature(VERDICT)),
                "activity": Out(Activity),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        field, t, profile, decoding = self.code.field, self.code.t, self.profile, self.decoding
        m.submodules.syndrome = syndrome = Syndrome(field, t, profile.syndrome_lanes)
        m.submodules.locator = locator = BerlekampMassey(field, t, profile.locator_lanes)
        m.submodules.roots = roots = RootCollector(field, t, len(decoding.zeros.payload))
        m.submodules.sums = sums = Buffer(field.m)  # A stall reaches every lane of `syndrome`.

        forward(m, syndrome.o, sums.i)
        forward(m, locator.o, decoding.locator)
        forward(m, decoding.zeros, roots.i)
        m.d.comb += [
            decoding.element.valid.eq(roots.o.valid),
            decoding.element.payload.eq(roots.o.payload.element),
            roots.o.ready.eq(decoding.element.ready),
        ]
        self._feed(m, syndrome.i)

        with m.If(self.key.lookup.ready):
            m.d.sync += self.key.lookup.valid.eq(0)
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        j = Signal(range(2 * t))
        with m.FSM() as fsm:
            with m.State("READ"):
                with m.If(self._read_ciphertext(m)):
                    m.next = "LOCATE"
            with m.State("LOCATE"):
                forward(m, sums.o, locator.i)
                with m.If(fires(sums.o)), m.If(increment(m, j, 2 * t)):
                    m.next = "CHECK"
            with m.State("CHECK"):
                self._take_positions(m)
                m.d.comb += sums.o.ready.eq(1)
                with m.If(sums.o.valid), m.If(increment(m, j, 2 * t)):
                    m.next = "VERDICT"
            with m.State("VERDICT"):
                m.d.comb += self.verdict.valid.eq(~self.o.valid)
                with m.If(fires(self.verdict)):
                    m.next = "READ"

        self._judge(
            m,
            (fires(roots.o), roots.o.payload.found),
            (fires(self.o), self.o.payload < self.code.n),
            (fsm.ongoing("CHECK") & sums.o.valid, sums.o.payload == 0),
        )

        locating, located, listing = fsm.ongoing("LOCATE") & j.any(), Signal(), Signal()
        m.d.sync += [
            located.eq(fsm.ongoing("CHECK") & (located | locator.o.valid)),
            listing.eq(fsm.ongoing("CHECK") & (listing | roots.o.valid)),
        ]
        stages = {
            Activity.SYNDROMES: fsm.ongoing("READ") & self.i.valid | fsm.ongoing("LOCATE"),
            Activity.LOCATOR: locating | fsm.ongoing("CHECK") & ~located,
            Activity.ROOTS: located & ~listing,
            Activity.CHECK: listing,
        }
        show(m, self.activity, stages)
        return m

    def _judge(self, m: Module, *checks: tuple[Value, Value]) -> None:
        """Sums up the 4t checks. Each kind is a pair: whether one is made now, and its result."""
        verdict, column, t = self.verdict.payload, self.key.column, self.code.t
        passes = Signal(range(4 * t + 1))
        failed, parity = Signal(), Signal(init=t % 2)  # The t roots are looked up as ones too.
        m.d.sync += [
            failed.eq(failed | any_of(made & ~good for made, good in checks)),
            passes.eq(passes + sum(made & good for made, good in checks)),
            parity.eq(parity ^ fires(column) & column.payload.tag),
        ]
        with m.If(fires(self.verdict)):
            m.d.sync += [register.eq(register.init) for register in (failed, passes, parity)]
        m.d.comb += [
            verdict.failed.eq(failed),
            verdict.passed.eq(passes == 4 * t),
            verdict.parity.eq(parity),
        ]

    def _look_up(self, m: Module, position: Value, bit: Value | int) -> None:
        lookup = self.key.lookup
        m.d.sync += [
            lookup.valid.eq(1),
            lookup.payload.position.eq(position),
            lookup.payload.tag.eq(bit),
        ]

    def _read_ciphertext(self, m: Module) -> Value:
        """Looks up each of the first mt positions, set or not. Returns when it takes the last."""
        position, done = Signal(range(self.code.mt)), Signal()
        with m.If(self.i.valid & (self.key.lookup.ready | ~self.key.lookup.valid)):
            self._look_up(m, position, self.i.payload.bit_select(position[:3], 1))
            m.d.comb += done.eq(increment(m, position, self.code.mt))
            m.d.comb += self.i.ready.eq(done | position[:3].all())
        return done

    def _take_positions(self, m: Module) -> None:
        """Gives out each root's position, and looks it up for the check."""
        position, lookup = self.decoding.position, self.key.lookup
        m.d.comb += position.ready.eq(
            (self.o.ready | ~self.o.valid) & (lookup.ready | ~lookup.valid)
        )
        with m.If(fires(position)):
            m.d.sync += [self.o.valid.eq(1), self.o.payload.eq(position.payload)]
            self._look_up(m, position.payload, 1)

    def _feed(self, m: Module, positions: stream.Interface) -> None:
        """Makes two words of the columns that come back: the ciphertext, and then the error."""
        column, mt, t = self.key.column, self.code.mt, self.code.t
        index = Signal(range(mt + t))
        m.d.comb += [
            positions.valid.eq(column.valid),
            positions.payload.alpha.eq(column.payload.alpha),
            positions.payload.scale.eq(column.payload.scale),
            positions.payload.bit.eq(column.payload.tag),
            positions.payload.last.eq(index.matches(mt - 1, mt + t - 1)),
            positions.payload.keep.eq(index == mt - 1),
            column.ready.eq(positions.ready),
        ]
        with m.If(fires(column)):
            increment(m, index, mt + t)
