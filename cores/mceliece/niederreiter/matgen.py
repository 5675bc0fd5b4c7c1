"""MatGen: the public key of the private key that is in the tables."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import Buffer, Queue, fires, forward, increment
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.gf2.geometry import Geometry
from litepqc.cores.mceliece.gf2.records import RecordPort, record_port
from litepqc.cores.mceliece.gf2.systemizer import Systemizer
from litepqc.cores.mceliece.niederreiter.columns import ColumnGenerator
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import Profile

_NEAR_WORDS = 4  # The most between which one cycle chooses, as they leave the block RAMs.


def public_word(code: Code, width: int) -> data.StructLayout:
    """A `word` of a `row` of the public key."""
    words = ceil_div(code.k, width)
    return data.StructLayout({"data": width, "row": range(code.mt), "word": range(words)})


def geometry(code: Code, profile: Profile) -> Geometry:
    widths = profile.panel, profile.strip, profile.column_lanes
    return Geometry(code.mt, code.n, code.mu, code.nu, *widths, profile.column_buffer)


class MatGen(wiring.Component):
    """Feeds the GF(2) systemizer with regenerated columns, and cuts its result into port words.

    Ports:
        start, swap, verdict, mask, records, activity: As for `Systemizer`.
        lookup: Positions whose columns are needed.
        column: `alpha` and `scale` for each of them.
        public: The public key, zero-padded, after a good verdict.
        busy: High from a start until the last word, or a bad verdict, has been taken.
    """

    start: stream.Interface
    lookup: stream.Interface
    column: stream.Interface
    swap: stream.Interface
    verdict: stream.Interface
    mask: Signal
    public: stream.Interface
    records: RecordPort
    busy: Signal
    activity: Signal

    def __init__(self, code: Code, profile: Profile) -> None:
        if profile.port_width < 8 or not profile.port_fits_strip:
            raise ValueError(
                f"a port needs 8 bits to a strip's {profile.strip}, not {profile.port_width}"
            )
        self.code, self.width = code, profile.port_width
        self._buffered = profile.key_buffer and profile.port_width < profile.strip
        self.geometry = geometry(code, profile)
        super().__init__(
            {
                "start": In(stream.Signature(data.StructLayout({"semi_systematic": 1}))),
                "lookup": Out(stream.Signature(code.m)),
                "column": In(
                    stream.Signature(data.StructLayout({"alpha": code.m, "scale": code.m}))
                ),
                "swap": Out(stream.Signature(data.StructLayout({"a": code.m, "b": code.m}))),
                "verdict": Out(stream.Signature(1)),
                "mask": Out(code.nu),
                "public": Out(stream.Signature(public_word(code, self.width))),
                "records": Out(record_port(code.mt, profile.panel)),
                "busy": Out(1),
                "activity": Out(Activity),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        lanes = self.geometry.lanes
        m.submodules.columns = columns = ColumnGenerator(self.code, lanes)
        m.submodules.systemizer = systemizer = Systemizer(self.geometry)
        wiring.connect(m, wiring.flipped(self.records), systemizer.records)
        forward(m, self.start, systemizer.start)
        # Taking a column moves every lane, so its `valid` must not come from afar.
        m.submodules.next_column = next_column = Buffer(self.column.payload.shape())
        forward(m, self.column, next_column.i)
        forward(m, next_column.o, columns.i)
        forward(m, columns.o, systemizer.i)
        forward(m, systemizer.verdict, self.verdict)
        m.d.comb += [
            self.mask.eq(systemizer.mask),
            self.swap.valid.eq(systemizer.swap.valid),
            self.swap.payload.a.eq(systemizer.swap.payload.a),
            self.swap.payload.b.eq(systemizer.swap.payload.b),
            systemizer.swap.ready.eq(self.swap.ready),
        ]

        # Positions wrap round at q: what lies outside the matrix is never used.
        forward(m, systemizer.request, self.lookup)

        rows = systemizer.o
        if self._buffered:
            m.submodules.key_buffer = queue = Queue(rows.payload.shape(), self.code.mt)
            wiring.connect(m, rows, queue.i)
            rows = queue.o
        working, cutting = Signal(), self._cut(m, rows)
        show(m, self.activity, {Activity.PUBLIC_KEY: self.public.valid}, systemizer.activity)
        m.d.comb += self.busy.eq(working | cutting)
        with m.If(fires(self.start)):
            m.d.sync += working.eq(1)
        with m.If(fires(self.verdict) & ~self.verdict.payload):
            m.d.sync += working.eq(0)
        with m.If(fires(rows) & rows.payload.last):
            m.d.sync += working.eq(0)
        return m

    def _cut(self, m: Module, rows: stream.Interface) -> Value:
        """Gives out each row's words. Returns whether any is still on its way."""
        ratio, words = self.geometry.strip // self.width, self.public
        if ratio > 1:
            m.submodules.next_word = next_word = Buffer(words.payload.shape())
            forward(m, next_word.o, self.public)
            words = next_word.i
        part, taking = Signal(range(ratio)), Signal()
        number = rows.payload.strip * ratio | part
        last_word = (self.code.k - 1) // self.width
        ends_row = number == last_word
        if last_word % ratio:  # Known a word ahead, it spares a path from a RAM to its own enable.
            ends_row = Signal()
            with m.If(rows.valid & taking):
                m.d.sync += ends_row.eq(number == last_word - 1)
        with m.If(rows.valid & taking), m.If(increment(m, part, ratio) | ends_row):
            m.d.comb += rows.ready.eq(1)
            m.d.sync += part.eq(0)

        # A narrow word comes from any of many RAMs, so a register halves the way.
        staged = ratio > _NEAR_WORDS
        near = _NEAR_WORDS if staged else ratio
        split, groups = exact_log2(near), range(ratio // near)
        group_data = (rows.payload.data.word_select(k, near * self.width) for k in groups)
        picked = Cat(each.word_select(part[:split], self.width) for each in group_data)
        candidates, group, last = Signal.like(picked), Signal(range(len(groups))), Signal()
        m.d.comb += taking.eq(words.ready | staged & ~words.valid)
        with m.If(taking if staged else 1):
            m.d["sync" if staged else "comb"] += [
                words.valid.eq(rows.valid),
                words.payload.row.eq(rows.payload.row),
                words.payload.word.eq(number),
                candidates.eq(picked),
                group.eq(part[split:]),
                last.eq(ends_row),
            ]
        tail = Const(2 ** ((self.code.k - 1) % self.width + 1) - 1, self.width)
        bits = candidates.word_select(group, self.width)
        m.d.comb += words.payload.data.eq(Mux(last, bits & tail, bits))
        return words.valid | self.public.valid
