"""Gauss-Jordan elimination over GF(2), one strip of columns at a time."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import (
    PICKING,
    Buffer,
    delayed,
    fires,
    forward,
    gate,
    increment,
    picked,
)
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.gf2.factorizer import Factorizer
from litepqc.cores.mceliece.gf2.geometry import Geometry
from litepqc.cores.mceliece.gf2.loader import Loader, column_number
from litepqc.cores.mceliece.gf2.outlet import Outlet, right_word
from litepqc.cores.mceliece.gf2.records import RecordPort, record_port
from litepqc.cores.mceliece.gf2.strip import LATENCY, Strip
from litepqc.cores.mceliece.gf2.window import Window


class Goal(enum.Enum, shape=2):
    """What the rows that come out of a pass are for."""

    NOTHING = 0
    PANEL = 1
    WINDOW = 2


class Systemizer(wiring.Component):
    """Reduces a binary matrix to (I | T) without ever holding it.

    Each strip is fetched and gets the row operations of every record so far, one pass over its rows
    for each. A strip of the left part then yields new records: the rows that leave one pass are
    searched for the next panel's pivots. A strip of the right part is then part of T.

    A pass takes about `rows + 4 × panel` cycles. Only failure depends on the matrix.

    Ports:
        start: Begins a matrix, and says whether the form may be `semi_systematic`.
        request: The columns to be sent on `i`, `lanes` at a time. Those that lie outside the
            matrix may hold anything.
        i: Those columns, a row at a time.
        swap: Columns `a` and `b` have changed places, and must do so in later requests.
        verdict: Whether the form exists, once the left part is done. If so:
        mask: The pivot columns of the window, until the next start.
        o: T, a strip at a time, in words of `width` bits. See `Outlet`, also for `buffered`.
        records: Where the row operations are kept.
        activity: For a profiler.
    """

    start: stream.Interface
    request: stream.Interface
    i: stream.Interface
    swap: stream.Interface
    verdict: stream.Interface
    mask: Signal
    o: stream.Interface
    records: RecordPort
    activity: Signal

    def __init__(self, geometry: Geometry, width: int, *, buffered: bool = False) -> None:
        self.geometry = g = geometry
        swap = data.StructLayout({"a": range(g.columns), "b": range(g.columns)})
        super().__init__(
            {
                "start": In(stream.Signature(data.StructLayout({"semi_systematic": 1}))),
                "request": Out(column_number(g)),
                "i": In(stream.Signature(g.lanes)),
                "swap": Out(stream.Signature(swap)),
                "verdict": Out(stream.Signature(1)),
                "mask": Out(g.nu),
                "o": Out(stream.Signature(right_word(g, width))),
                "records": Out(record_port(g.rows, g.panel)),
                "activity": Out(Activity),
            }
        )
        self._loader = Loader(g)
        self._strip = Strip(g.rows, g.strip, g.panel, self._loader.width)
        self._factorizer = Factorizer(g.rows, g.panel, g.absent)
        self._window = Window(g.mu, g.nu)
        self._outlet = Outlet(g, width, buffered=buffered)
        # The records' RAMs lie all over the chip.
        self._stored, self._storing = Buffer(g.panel), Buffer(g.panel)

        # Pivots are numbered by their column, plus the columns that the first panel lacks.
        self._end = g.panels * g.panel
        self._known = Signal(range(self._end + 1), name="known")  # The next pivot to be found.
        self._applied = Signal(range(g.panels + 1), name="applied")  # Records, to this strip.
        self._more_records = self._applied != self._known[exact_log2(g.panel) :]
        self._goal = Signal(Goal, name="goal")
        self._slot = Signal(range(g.strip // g.panel + 1), name="slot")  # Of the next panel.
        self._gathering = Signal(name="gathering")  # The next panel lies in the window.
        # Pivots ascend, so column j of a gathered panel is column j of the window or a later one.
        reach = g.nu - g.panel + 1
        self._gather = [Signal(range(reach), name=f"gather_{j}") for j in range(g.panel)]
        self._row = Signal(range(g.rows), name="row")  # Of the pass.
        self._swaps = Signal(range(g.mu), name="swaps")  # So far, in the window.
        self._fresh = Signal(name="fresh")  # The next record is the factorizer's, not a stored one.
        self._right = Signal(name="right")  # The left part has succeeded.
        self._showing = Signal(name="showing")  # The row that is ordered now has a goal.
        self._shown = Signal(LATENCY + PICKING + 1, name="shown")  # That, in the cycles before.

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.loader = self._loader
        m.submodules.strip = self._strip
        m.submodules.factorizer = self._factorizer
        m.submodules.window = self._window
        m.submodules.outlet = self._outlet
        m.submodules.stored = self._stored
        m.submodules.storing = self._storing
        m.d.comb += self.mask.eq(self._window.mask)
        forward(m, self.records.read, self._stored.i)
        forward(m, self._storing.o, self.records.write)
        forward(m, self._loader.request, self.request)
        forward(m, self.i, self._loader.i)
        forward(m, self._outlet.o, self.o)
        self._join_strip(m)
        self._watch_rows(m)
        self._sequence(m)
        return m

    def _join_strip(self, m: Module) -> None:
        strip, outlet, found = self._strip, self._outlet, self._factorizer.pivots
        wiring.connect(m, self._loader.o, strip.load)
        m.d.comb += [
            strip.columns.eq(self._loader.columns),
            strip.enter.payload.eq(self._applied),
            strip.take.valid.eq(outlet.take.valid),
            strip.take.payload.eq(outlet.take.payload + self.geometry.absent),
            outlet.row.eq(strip.o),
            strip.pivot.valid.eq(found.valid),
            strip.pivot.payload.column.eq(self._known),
            strip.pivot.payload.row.eq(found.payload),
            found.ready.eq(1),
        ]
        with m.If(found.valid):
            m.d.sync += self._known.eq(self._known + 1)

    def _watch_rows(self, m: Module) -> None:
        """Shows the rows that leave a pass to the factorizer, or the free ones to the window."""
        g, factorizer, row, shown = self.geometry, self._factorizer, self._strip.o, self._shown
        window, reach = row[-g.nu :], g.nu - g.panel + 1
        gathered = Cat(
            picked(m, window[j : j + reach], offset, 1) for j, offset in enumerate(self._gather)
        )
        in_place = picked(m, row, self._slot, g.panel)
        m.d.comb += [
            factorizer.i.valid.eq(shown[-2]),
            factorizer.i.payload.eq(Mux(self._gathering, gathered, in_place)),
            factorizer.first.eq(self._known == g.absent),
            factorizer.peek.eq(self._goal == Goal.WINDOW),
            self._window.i.payload.eq(delayed(m, window, PICKING + 1)),
        ]
        m.d.sync += [  # `free` comes out of a block RAM, too late to enable the window's RAM.
            shown.eq(Cat(self._showing, shown)),
            self._window.i.valid.eq(shown[-2] & factorizer.peek & factorizer.free),
        ]

    def _sequence(self, m: Module) -> None:
        """The states that one strip goes through, with NEXT deciding after every pass:

        load it             LOAD, FETCH
        apply a record      PIVOTS, AIM, PASS, NEXT
        make a record       FACTOR, from the rows that the last PASS or SCAN has shown
        at the window       WINDOW once, and GATHER for each of its panels
        in the right part   DRAIN, once every record is applied
        """
        g = self.geometry
        with m.FSM() as fsm:
            self._load_strip(m)
            self._apply_record(m)
            self._follow_pass(m)
            self._make_record(m)
            self._give_results(m)

        m.d.comb += [
            self.swap.payload.a.eq(g.rows - g.mu + self._swaps),
            self.swap.payload.b.eq(g.rows - g.mu + self._window.o.payload),
            self.verdict.payload.eq(self._right),
        ]
        replaying = fsm.ongoing("PASS") & self._strip.coefficients.valid
        pivoting = ("SCAN", "PIVOTS", "AIM", "NEXT", "FACTOR", "WINDOW", "GATHER")
        stages = {
            Activity.COLUMNS: fsm.ongoing("LOAD"),
            Activity.PIVOTS: any_of(map(fsm.ongoing, pivoting)),
            Activity.REPLAY: replaying,
            Activity.RECORDS: fsm.ongoing("FETCH") | fsm.ongoing("PASS") & ~replaying,
            Activity.PUBLIC_KEY: fsm.ongoing("DRAIN"),
        }
        show(m, self.activity, stages)

    def _ends_panel(self, column: Value) -> Value:
        return column[: exact_log2(self.geometry.panel)].all()

    def _load_strip(self, m: Module) -> None:
        g, loader, no_records = self.geometry, self._loader, self._factorizer.first
        all_stored = ~self._storing.o.valid

        with m.State("IDLE"):
            gate(m, self.start, self.records.rewind, all_stored)
            m.d.sync += [
                self._window.semi_systematic.eq(self.start.payload.semi_systematic),
                self._slot.eq(g.margin // g.panel),
                self._known.eq(g.absent),
                self._gathering.eq(0),
                self._right.eq(0),
            ]
            m.d.comb += loader.rewind.eq(1)
            with m.If(fires(self.start)):
                m.next = "LOAD"

        with m.State("LOAD"):
            m.d.comb += loader.fill.valid.eq(1)
            m.d.sync += [self._applied.eq(0), self._fresh.eq(0)]
            with m.If(loader.fill.ready):
                m.next = "FETCH"

        with m.State("FETCH"), m.If(all_stored & ~self._strip.busy):
            m.d.comb += self.records.fetch.valid.eq(~no_records)
            with m.If(no_records):
                m.next = "SCAN"
            with m.Elif(self.records.fetch.ready):
                m.next = "PIVOTS"

    def _apply_record(self, m: Module) -> None:
        g, strip, goal, row = self.geometry, self._strip, self._goal, self._row
        all_pivots_found = self._known == self._end
        strip_used_up = self._slot == g.strip // g.panel
        window_is_next = self._known == self._end - g.mu

        # A pass that changes nothing, for a panel that no other pass leads up to.
        with m.State("SCAN"):
            m.d.sync += goal.eq(Goal.PANEL)
            m.d.comb += [strip.coefficients.valid.eq(1), self._showing.eq(1)]
            with m.If(increment(m, row, g.rows)):
                m.next = "NEXT"

        # One record's pivot rows enter the strip's tables.
        with m.State("PIVOTS"):
            m.d.comb += strip.enter.valid.eq(1)
            with m.If(strip.enter.ready):
                m.d.sync += self._applied.eq(self._applied + 1)
                m.next = "AIM"

        # Decides whether the rows that leave this pass are searched for the next pivots.
        with m.State("AIM"):
            with m.If(self._more_records | all_pivots_found | strip_used_up):
                m.d.sync += goal.eq(Goal.NOTHING)
            with m.Elif(window_is_next):
                m.d.sync += goal.eq(Goal.WINDOW)
            with m.Else():
                m.d.sync += goal.eq(Goal.PANEL)
            with m.If(~strip.busy):
                m.next = "PASS"

        # Each row gains its sum of pivot rows. A fresh record is stored as it is used.
        with m.State("PASS"):
            with m.If(self._fresh):
                record = self._factorizer.coefficients
                forward(m, record, self._storing.i)
                m.d.comb += strip.coefficients.valid.eq(fires(record))
                m.d.comb += strip.coefficients.payload.eq(record.payload)
            with m.Else():
                forward(m, self._stored.o, strip.coefficients)
            with m.If(strip.coefficients.valid):
                m.d.comb += self._showing.eq(goal != Goal.NOTHING)
                with m.If(increment(m, row, g.rows)):
                    m.next = "NEXT"

    def _follow_pass(self, m: Module) -> None:
        """Follows up the pass's goal, or goes on to the next record, or ends the strip."""
        g = self.geometry
        all_pivots_found = self._known == self._end
        last_left_strip_is_next = self._known == g.absent + g.split

        with m.State("NEXT"):
            with m.If(self._strip.busy | self._shown.any()):
                pass
            with m.Elif(self._goal == Goal.PANEL):
                m.next = "FACTOR"
            with m.Elif(self._goal == Goal.WINDOW):
                m.d.comb += self._window.start.eq(1)
                m.next = "WINDOW"
            with m.Elif(self._more_records):
                m.next = "PIVOTS"
            with m.Elif(self._right):
                m.next = "DRAIN"
            with m.Elif(all_pivots_found):
                m.d.sync += self._right.eq(1)
                m.next = "VERDICT"
            with m.Else():
                m.d.sync += self._slot.eq(Mux(last_left_strip_is_next, g.tail // g.panel, 0))
                m.next = "LOAD"

    def _make_record(self, m: Module) -> None:
        g, factorizer, window, swaps = self.geometry, self._factorizer, self._window, self._swaps
        singular = factorizer.verdict.valid & ~factorizer.verdict.payload
        panel_complete = factorizer.pivots.valid & self._ends_panel(self._known)
        more_to_gather = self._gathering & (self._known != self._end - 1)

        # Waits for the panel's pivots.
        with m.State("FACTOR"):
            m.d.comb += factorizer.verdict.ready.eq(1)
            with m.If(singular):
                m.next = "VERDICT"
            with m.If(panel_complete):
                m.d.sync += [self._fresh.eq(1), self._slot.eq(self._slot + 1)]
                m.next = "PIVOTS"
                with m.If(more_to_gather):
                    m.next = "GATHER"

        # Waits for the choice of pivot columns.
        with m.State("WINDOW"):
            m.d.comb += window.verdict.ready.eq(1)
            with m.If(window.verdict.valid & window.verdict.payload):
                m.d.sync += self._gathering.eq(1)
                m.next = "GATHER"
            with m.Elif(window.verdict.valid):
                m.next = "VERDICT"

        # The strip's columns stay where they are, and each panel is gathered from them.
        # The first needs a SCAN. A later one is shown by the pass of the panel before it.
        with m.State("GATHER"):
            m.d.comb += [self.swap.valid.eq(window.o.valid), window.o.ready.eq(self.swap.ready)]
            with m.If(fires(self.swap)):
                shifted = [*self._gather[1:], window.o.payload - swaps[: exact_log2(g.panel)]]
                m.d.sync += [a.eq(b) for a, b in zip(self._gather, shifted, strict=True)]
                increment(m, swaps, g.mu)
                ends_first_panel = swaps == g.panel - 1
                with m.If(ends_first_panel):
                    m.next = "SCAN"
                with m.Elif(self._ends_panel(swaps)):
                    m.next = "PIVOTS"

    def _give_results(self, m: Module) -> None:
        with m.State("VERDICT"), m.If(~self._loader.busy):
            m.d.comb += self.verdict.valid.eq(1)
            with m.If(self.verdict.ready & self._right):
                m.next = "DRAIN" if self.geometry.tail else "LOAD"
            with m.Elif(self.verdict.ready):
                m.next = "IDLE"

        # Taking the rows in the order of their pivots sorts them into T.
        with m.State("DRAIN"):
            m.d.comb += self._outlet.drain.valid.eq(1)
            with m.If(self._outlet.drain.ready):
                m.next = "LOAD"
                with m.If(self._outlet.final):
                    m.next = "IDLE"
