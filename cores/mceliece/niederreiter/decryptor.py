"""Niederreiter decryption: the error of weight exactly t that has a given syndrome."""

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import every, fires, fork, forward, increment
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.decoding.roots import RootCollector
from litepqc.cores.mceliece.decoding.syndrome import Syndrome
from litepqc.cores.mceliece.niederreiter.key_port import KeyPort, key_port
from litepqc.cores.mceliece.niederreiter.private_key import DecodingPort, decoding_port
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import Profile

VERDICT = data.StructLayout({"failed": 1, "passed": 1})


class Decryptor(wiring.Component):
    """Decodes with the key in a `PrivateKey`, in the same cycles for every key and ciphertext.

    The ciphertext is a word that is zero after its first mt positions. Its syndromes give a
    locator, and the locator's roots give positions. They are accepted if there are t of them, all
    below n, and adding them to a second reading of the word makes a codeword. Every step always
    runs. It takes the cycles of one `Syndrome` word, one `BerlekampMassey` and one `AdditiveFFT`,
    and of checking t positions. The second reading is checked beside the locator and the FFT.

    Each reading decides by itself, so a fault in one cannot accept. For the first, a recurrence of
    length t that has t roots below n already shows that they are the error. A key whose g has a
    root among the first mt positions, or in the error, accepts nothing.

    Ports:
        key: To `PrivateKey.port`. Only lookups are made.
        decoding: To `PrivateKey.decoding`.
        i: The ciphertext's `syndrome_bytes`, twice over. Padding bits are ignored.
        o: Always t positions, in no particular order. They mean nothing unless accepted.
        verdict: After them, whether they are the error. So that no single fault in the checks can
            accept, it says so twice: no check has `failed`, and all have `passed`. It takes both.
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

        forward(m, syndrome.o, locator.i)
        forward(m, locator.o, decoding.locator)
        forward(m, decoding.zeros, roots.i)

        # `element` is lent to the first reading, whose columns all come before any root.
        lookup, column, element = self.key.lookup, self.key.column, decoding.element
        checking, echo = self._feed(m, syndrome.i)
        with m.If(checking):
            m.d.comb += [element.valid.eq(roots.o.valid), roots.o.ready.eq(element.ready)]
            m.d.comb += element.payload.eq(roots.o.payload.element)
        with m.Else():
            m.d.comb += [element.valid.eq(echo.valid), echo.ready.eq(element.ready)]
            m.d.comb += element.payload.eq(column.payload.alpha)
        misplaced, echoed = self._check_echoes(m)

        with m.If(lookup.ready):
            m.d.sync += lookup.valid.eq(0)
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        checked, again = every(m, syndrome.zeros, t), Signal()
        with m.FSM() as fsm:
            with m.State("READ"), m.If(self._read_ciphertext(m)):
                m.d.sync += again.eq(~again)
                with m.If(again):
                    m.next = "CHECK"
            with m.State("CHECK"), m.If(echoed):
                self._take_positions(m)
                with m.If(checked):
                    m.next = "VERDICT"
            with m.State("VERDICT"):
                m.d.comb += self.verdict.valid.eq(~self.o.valid)
                with m.If(fires(self.verdict)):
                    m.next = "READ"

        checks = [
            (fires(roots.o), roots.o.payload.found),
            (fires(self.o), self.o.payload < self.code.n),
            (syndrome.zeros.valid, syndrome.zeros.payload),
        ]
        alarms = [
            locator.o.valid & locator.short,
            # Both readings share the key's tables, so neither would show a flip there.
            misplaced,
            column.valid & (column.payload.scale == 0),
            # The position that is given out must be the one that was checked.
            self.o.valid & (self.o.payload != lookup.payload.position),
        ]
        self._judge(m, checks, alarms)

        summed, located, listing = (
            self._since(m, port.valid) for port in (syndrome.o, locator.o, roots.o)
        )
        stages = {
            Activity.SYNDROMES: fsm.ongoing("READ") & self.i.valid | checking & ~summed,
            Activity.LOCATOR: summed & ~located,
            Activity.ROOTS: located & ~listing,
            Activity.CHECK: listing,
        }
        show(m, self.activity, stages)
        return m

    def _since(self, m: Module, event: Value) -> Signal:
        """High from the cycle after `event` until the verdict has been taken."""
        since = Signal()
        m.d.sync += since.eq((since | event) & ~fires(self.verdict))
        return since

    def _judge(self, m: Module, checks: list[tuple[Value, Value]], alarms: list[Value]) -> None:
        """Sums up t `checks` of each kind, which is a pair: whether one is made, and its result.

        They suffice if nothing goes wrong. The `alarms` are for a fault that misleads them, and
        so need no second count.
        """
        verdict, total = self.verdict.payload, len(checks) * self.code.t
        passes, failed = Signal(range(total + 1)), Signal()
        with m.If(~self.verdict.valid):
            m.d.sync += [
                failed.eq(any_of([failed, *alarms, *(made & ~good for made, good in checks)])),
                passes.eq(passes + sum(made & good for made, good in checks)),
            ]
        with m.Elif(self.verdict.ready):
            m.d.sync += [failed.eq(0), passes.eq(0)]
        m.d.comb += [verdict.failed.eq(failed), verdict.passed.eq(passes == total)]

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
        free, ends_byte = self.key.lookup.ready | ~self.key.lookup.valid, position[:3].all()
        m.d.comb += self.i.ready.eq(free & (ends_byte | (position == self.code.mt - 1)))
        with m.If(self.i.valid & free):
            self._look_up(m, position, self.i.payload.bit_select(position[:3], 1))
            m.d.comb += done.eq(increment(m, position, self.code.mt))
        return done

    def _take_positions(self, m: Module) -> None:
        """Gives out a root's position every two cycles, and looks it up for the check."""
        position = self.decoding.position
        m.d.comb += position.ready.eq(~self.o.valid & ~self.key.lookup.valid)
        with m.If(fires(position)):
            m.d.sync += [self.o.valid.eq(1), self.o.payload.eq(position.payload)]
            self._look_up(m, position.payload, 1)

    def _feed(self, m: Module, positions: stream.Interface) -> tuple[Value, stream.Interface]:
        """Makes two words of the columns: the first reading, and the second with the error.

        Returns whether the second word has begun, and a copy of the first word's columns.
        """
        column, mt, t = self.key.column, self.code.mt, self.code.t
        index = Signal(range(2 * mt + t))
        with m.If(fires(column)):
            increment(m, index, 2 * mt + t)
        checking = self._since(m, fires(column) & (index == mt - 1))

        summed, echo = (stream.Signature(column.payload.shape()).create() for _ in range(2))
        fork(m, column, [summed, echo], Cat(1, ~checking))
        m.d.comb += [
            positions.valid.eq(summed.valid),
            positions.payload.alpha.eq(column.payload.alpha),
            positions.payload.scale.eq(column.payload.scale),
            positions.payload.bit.eq(column.payload.tag),
            positions.payload.last.eq(index.matches(mt - 1, 2 * mt + t - 1)),
            positions.payload.check.eq(checking),
            summed.ready.eq(positions.ready),
        ]
        return checking, echo

    def _check_echoes(self, m: Module) -> tuple[Value, Value]:
        """Each α of the first reading must lead back to its position, from 0 up.

        Returns whether one has just failed to, and whether all have come.
        """
        position, expected = self.decoding.position, Signal(range(self.code.mt))
        last, misplaced = Signal(), Signal()
        echoed = self._since(m, last)
        with m.If(~echoed):
            m.d.comb += position.ready.eq(1)
            with m.If(position.valid):
                m.d.comb += last.eq(increment(m, expected, self.code.mt))
        m.d.sync += misplaced.eq(~echoed & position.valid & (position.payload != expected))
        return misplaced, echoed
