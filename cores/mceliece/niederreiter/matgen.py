"""MatGen: the public key of the private key that is in the tables."""

from amaranth import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import Buffer, fires, forward
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.gf2.geometry import Geometry
from litepqc.cores.mceliece.gf2.outlet import right_word
from litepqc.cores.mceliece.gf2.records import RecordPort, record_port
from litepqc.cores.mceliece.gf2.systemizer import Systemizer
from litepqc.cores.mceliece.niederreiter.columns import ColumnGenerator
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import Profile


def geometry(code: Code, profile: Profile) -> Geometry:
    widths = profile.panel, profile.strip, profile.column_lanes
    return Geometry(code.mt, code.n, code.mu, code.nu, *widths, profile.column_buffer)


def public_word(code: Code, profile: Profile) -> data.StructLayout:
    return right_word(geometry(code, profile), profile.port_width, with_last=False)


class MatGen(wiring.Component):
    """Feeds the GF(2) systemizer with regenerated columns.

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
        self.code, self.geometry = code, geometry(code, profile)
        self._systemizer = Systemizer(
            self.geometry, profile.port_width, buffered=profile.buffers_key
        )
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
                "public": Out(stream.Signature(public_word(code, profile))),
                "records": Out(record_port(code.mt, profile.panel)),
                "busy": Out(1),
                "activity": Out(Activity),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        lanes = self.geometry.lanes
        m.submodules.columns = columns = ColumnGenerator(self.code, lanes)
        m.submodules.systemizer = systemizer = self._systemizer
        wiring.connect(m, wiring.flipped(self.records), systemizer.records)
        forward(m, self.start, systemizer.start)
        m.submodules.next_column = next_column = Buffer(self.column.payload.shape())
        forward(m, self.column, next_column.i)  # The tables are far away.
        forward(m, next_column.o, columns.i)
        # The systemizer is ready for a group's rows from the moment that it has asked for them.
        m.d.comb += [
            systemizer.i.valid.eq(columns.o.valid),
            systemizer.i.payload.eq(columns.o.payload),
        ]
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

        forward(m, systemizer.o, self.public)
        show(m, self.activity, {Activity.PUBLIC_KEY: self.public.valid}, systemizer.activity)
        with m.If(fires(self.start)):
            m.d.sync += self.busy.eq(1)
        with m.If(fires(self.verdict) & ~self.verdict.payload):
            m.d.sync += self.busy.eq(0)
        with m.If(fires(systemizer.o) & systemizer.o.payload.last):
            m.d.sync += self.busy.eq(0)
        return m
