"""One attempt at a Niederreiter key pair."""

from amaranth import Const, Module, ResetInserter, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.profiling import show
from litepqc.cores.common.scratch import Scratch
from litepqc.cores.common.streams import Buffer, fires, forward, gate, increment
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.gf2.records import RecordPort, record_port
from litepqc.cores.mceliece.niederreiter.irreducible import Irreducible
from litepqc.cores.mceliece.niederreiter.key_port import KeyPort, key_port
from litepqc.cores.mceliece.niederreiter.matgen import MatGen, public_word
from litepqc.cores.mceliece.ordering.control_bits import ControlBits
from litepqc.cores.mceliece.ordering.sort import Sorter
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import Profile


class KeyGenerator(wiring.Component):
    """Turns random words into a key pair, or fails.

    The field ordering and the Goppa polynomial are made side by side, and fill the private key's
    tables. MatGen follows. Once its left part has succeeded, the control bits are computed beside
    its right part. All attempts that succeed take the same time, most of it the systemizer's.

    With `look_ahead`, the next attempt's `keys` and `beta` may be given while `ahead` is high, so
    that they are sorted and raised beside MatGen. They are dropped if this attempt succeeds.

    The sorter and the control bits borrow their memory from `scratch`, if one is given.

    Ports:
        start: Begins an attempt, and says whether the form is `semi_systematic`.
        keys: The q sort keys.
        beta: The t coefficients of β.
        ahead: Low from a start until the tables are filled.
        key: The private key's tables, which hold the new key after a success.
        records: Where the systemizer keeps its row operations.
        secret: Bytes of the secret key, with their `address`: all but the seed and s.
        public: The public key's words. Only an attempt that succeeds gives any.
        done: Whether the attempt is a `success`, once everything else has been taken.
        activity: For a profiler.
    """

    start: stream.Interface
    keys: stream.Interface
    beta: stream.Interface
    ahead: Signal
    key: KeyPort
    records: RecordPort
    secret: stream.Interface
    public: stream.Interface
    done: stream.Interface
    activity: Signal

    def __init__(
        self,
        code: Code,
        profile: Profile,
        *,
        scratch: Scratch | None = None,
        look_ahead: bool = False,
    ) -> None:
        self.code, self.look_ahead = code, look_ahead
        secret = data.StructLayout({"address": range(code.secret_key_bytes), "data": 8})
        super().__init__(
            {
                "start": In(stream.Signature(data.StructLayout({"semi_systematic": 1}))),
                "keys": In(stream.Signature(32)),
                "beta": In(stream.Signature(code.m)),
                "ahead": Out(1),
                "key": Out(key_port(code)),
                "records": Out(record_port(code.mt, profile.panel)),
                "secret": Out(stream.Signature(secret)),
                "public": Out(stream.Signature(public_word(code, profile))),
                "done": Out(stream.Signature(data.StructLayout({"success": 1}))),
                "activity": Out(Activity),
            }
        )
        self._sorter = Sorter(code.m, stages=profile.sort_stages, scratch=scratch)
        self._irreducible = Irreducible(code, profile.goppa_lanes)
        self._matgen = MatGen(code, profile)
        self._control_bits = ControlBits(code.m, scratch=scratch)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        code, key, fields = self.code, self.key, self.code.secret_key_fields
        sorter, irreducible, (ordering, goppa) = self._sorter, self._irreducible, self._begin(m)
        m.submodules.matgen = matgen = self._matgen
        m.submodules.control_bits = control_bits = self._control_bits
        wiring.connect(m, wiring.flipped(self.records), matgen.records)
        m.submodules.swaps = swaps = Buffer(key.swap.payload.shape())
        forward(m, matgen.swap, swaps.i)
        forward(m, swaps.o, key.swap)
        forward(m, matgen.public, self.public)

        ordered, position = Signal(), Signal(code.m)
        listing = Signal()  # The field ordering is on its way to `control_bits`.
        self._look_up(m, listing)
        m.d.comb += [
            key.ordering.payload.eq(ordering.payload),
            key.goppa.payload.eq(goppa.payload),
        ]
        with m.If(fires(key.ordering)):
            m.d.sync += ordered.eq(increment(m, position, code.q))

        def store(field: str, offset: Value, byte: Value) -> None:
            m.d.comb += [
                self.secret.payload.address.eq(fields[field].start + offset),
                self.secret.payload.data.eq(byte),
            ]

        offset = Signal(range(max(len(fields["goppa"]), len(fields["pivots"]))))
        with m.FSM() as fsm:
            with m.State("IDLE"):
                m.d.comb += self.start.ready.eq(1)
                m.d.sync += [ordered.eq(0), self.done.payload.success.eq(0)]
                with m.If(self.start.valid):
                    m.d.sync += matgen.start.payload.eq(self.start.payload)
                    m.next = "GOPPA_TO_SECRET"

            with m.State("GOPPA_TO_SECRET"):
                m.d.comb += self.secret.valid.eq(goppa.valid)
                half = goppa.payload.word_select(~offset[0], 8)  # g comes backwards.
                store("goppa", len(fields["goppa"]) - 1 - offset, half)
                with m.If(fires(self.secret)):
                    increment(m, offset, len(fields["goppa"]))
                    with m.If(offset[0]):
                        m.next = "GOPPA_TO_TABLES"

            with m.State("GOPPA_TO_TABLES"):
                m.d.comb += [key.goppa.valid.eq(1), goppa.ready.eq(key.goppa.ready)]
                with m.If(key.goppa.ready & (offset == 0)):
                    m.next = "TABLES"
                with m.Elif(key.goppa.ready):
                    m.next = "GOPPA_TO_SECRET"

            with m.State("TABLES"):
                with m.If(ordered & ~key.busy):
                    m.next = "MATGEN"
                    with m.If(sorter.duplicate | irreducible.failed):
                        m.next = "DONE"

            with m.State("MATGEN"):
                m.d.comb += [matgen.start.valid.eq(~matgen.busy), matgen.verdict.ready.eq(1)]
                with m.If(matgen.verdict.valid & matgen.verdict.payload):
                    m.d.sync += [listing.eq(1), self.done.payload.success.eq(1)]
                    m.next = "PIVOTS"
                with m.Elif(matgen.verdict.valid):
                    m.next = "DONE"

            with m.State("PIVOTS"):
                m.d.comb += self.secret.valid.eq(1)
                store("pivots", offset, matgen.mask.word_select(offset[:3], 8))
                with m.If(self.secret.ready):
                    with m.If(increment(m, offset, len(fields["pivots"]))):
                        m.next = "CONTROL_BITS"

            with m.State("CONTROL_BITS"):
                bits = control_bits.o
                m.d.comb += [self.secret.valid.eq(bits.valid), bits.ready.eq(self.secret.ready)]
                store("control", bits.payload.offset, bits.payload.data)
                with m.If(fires(bits) & bits.payload.last):
                    m.next = "DONE"

            with m.State("DONE"):
                m.d.comb += self.done.valid.eq(~matgen.busy)
                with m.If(fires(self.done)):
                    m.next = "IDLE"

        with m.If(~fsm.ongoing("IDLE") & ~ordered):
            m.d.comb += [
                key.ordering.valid.eq(ordering.valid),
                ordering.ready.eq(key.ordering.ready),
            ]
        filling = any_of(map(fsm.ongoing, ("GOPPA_TO_SECRET", "GOPPA_TO_TABLES", "TABLES")))
        m.d.comb += self.ahead.eq(~filling)
        stages = {
            Activity.SORT: sorter.busy & (filling | ~ordering.valid),
            Activity.GOPPA: irreducible.busy & (filling | ~goppa.valid),
            Activity.CONTROL_BITS: fsm.ongoing("CONTROL_BITS"),
        }
        show(m, self.activity, stages, matgen.activity)
        return m

    def _begin(self, m: Module) -> tuple[stream.Interface, stream.Interface]:
        """Adds the units that need no start. Returns their streams: the field ordering, and g."""
        sorter, irreducible = self._sorter, self._irreducible
        # The hash and the tables are far away.
        keys, ordering, goppa = Buffer(32), Buffer(self.code.m), Buffer(self.code.m)
        dropping = self.done.payload.success if self.look_ahead else Const(0)
        units = {"keys": keys, "sorter": sorter, "ordering": ordering, "irreducible": irreducible}
        for name, unit in (units | {"goppa": goppa}).items():
            m.submodules[name] = ResetInserter(dropping)(unit)
        for words, sink in (self.keys, keys.i), (self.beta, irreducible.i):
            gate(m, words, sink, ~dropping)
            with m.If(dropping):
                m.d.comb += words.ready.eq(1)
        forward(m, keys.o, sorter.i)
        forward(m, sorter.o, ordering.i)
        forward(m, irreducible.o, goppa.i)
        return ordering.o, goppa.o

    def _look_up(self, m: Module, listing: Signal) -> None:
        """Shares the tables: MatGen comes first, and the control bits use the cycles between."""
        lookup, column = self.key.lookup, self.key.column
        matgen, entries = self._matgen, self._control_bits.i
        position = Signal(self.code.m)
        with m.If(lookup.ready):
            m.d.sync += lookup.valid.eq(0)
        with m.If((lookup.ready | ~lookup.valid) & ~self.key.swap.valid):
            m.d.comb += matgen.lookup.ready.eq(1)
            m.d.sync += [
                lookup.valid.eq(matgen.lookup.valid | listing),
                lookup.payload.tag.eq(~matgen.lookup.valid),
                lookup.payload.position.eq(matgen.lookup.payload),
            ]
            with m.If(listing & ~matgen.lookup.valid):
                m.d.sync += lookup.payload.position.eq(position)
                m.d.sync += listing.eq(~increment(m, position, self.code.q))

        m.d.comb += [
            matgen.column.valid.eq(column.valid & ~column.payload.tag),
            matgen.column.payload.alpha.eq(column.payload.alpha),
            matgen.column.payload.scale.eq(column.payload.scale),
            entries.valid.eq(column.valid & column.payload.tag),
            entries.payload.eq(column.payload.alpha[::-1]),
            column.ready.eq(fires(matgen.column) | fires(entries)),
        ]
