"""Gauss-Jordan elimination over GF(2), one strip of columns at a time."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.profiling import show
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import Buffer, fires, forward, increment
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.gf2.factorizer import Factorizer
from litepqc.cores.mceliece.gf2.geometry import Geometry
from litepqc.cores.mceliece.gf2.loader import Loader, column_number
from litepqc.cores.mceliece.gf2.records import RecordPort, record_port
from litepqc.cores.mceliece.gf2.strip import Strip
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
        o: T, as the `data` of each `row` of each `strip`, and whether that is the `last`.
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

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = g = geometry
        swap = data.StructLayout({"a": range(g.columns), "b": range(g.columns)})
        part = {"data": g.strip, "row": range(g.rows), "strip": range(g.right_strips), "last": 1}
        super().__init__(
            {
                "start": In(stream.Signature(data.StructLayout({"semi_systematic": 1}))),
                "request": Out(column_number(g)),
                "i": In(stream.Signature(g.lanes)),
                "swap": Out(stream.Signature(swap)),
                "verdict": Out(stream.Signature(1)),
                "mask": Out(g.nu),
                "o": Out(stream.Signature(data.StructLayout(part))),
                "records": Out(record_port(g.rows, g.panel)),
                "activity": Out(Activity),
            }
        )
        self._loader = Loader(g)
        self._strip = Strip(g.rows, g.strip, g.panel, self._loader.width)
        self._factorizer = Factorizer(g.rows, g.panel, g.absent)
        self._window = Window(g.mu, g.nu)
        self._stored = Buffer(g.panel)  # The records' RAMs lie all over the chip.

        # Pivots are numbered by their column, plus the columns that the first panel lacks.
        self._end = g.panels * g.panel
        self._known = Signal(range(self._end + 1), name="known")  # The next pivot to be found.
        self._index = Signal(range(self._end + 1), name="index")  # The next that the strip takes.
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
        self._settled = ~self._strip.busy & ~self._strip.take.valid

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.loader = self._loader
        m.submodules.strip = self._strip
        m.submodules.factorizer = self._factorizer
        m.submodules.window = self._window
        m.submodules.stored = self._stored
        m.d.comb += self.mask.eq(self._window.mask)
        forward(m, self.records.read, self._stored.i)
        forward(m, self._loader.request, self.request)
        forward(m, self.i, self._loader.i)
        forward(m, self._loader.o, self._strip.load)
        self._watch_rows(m)
        self._sequence(m)
        return m

    def _watch_rows(self, m: Module) -> None:
        """Shows the rows that leave a pass to the factorizer, or the free ones to the window."""
        g, factorizer, updated = self.geometry, self._factorizer, self._strip.updated
        window = updated.payload[-g.nu :]
        gathered = Cat(
            window[j : g.nu - g.panel + j + 1].bit_select(offset, 1)
            for j, offset in enumerate(self._gather)
        )
        in_place = updated.payload.word_select(self._slot[:-1], g.panel)
        m.d.comb += [
            factorizer.i.valid.eq(updated.valid & (self._goal != Goal.NOTHING)),
            factorizer.i.payload.eq(Mux(self._gathering, gathered, in_place)),
            factorizer.first.eq(self._known == g.absent),
            factorizer.peek.eq(self._goal == Goal.WINDOW),
        ]
        m.d.sync += [  # `free` comes out of a block RAM, too late to enable the window's RAM.
            self._window.i.valid.eq(updated.valid & factorizer.peek & factorizer.free),
            self._window.i.payload.eq(window),
        ]

    def _list_pivots(self, m: Module, wanted: Value, as_pivots: Value) -> None:
        """Keeps the pivot rows as they are found, and has the strip take them in column order."""
        take, found = self._strip.take, self._factorizer.pivots
        m.submodules.pivot_rows = rows = ram(range(self.geometry.rows), self._end)
        write, read = rows.write_port(), rows.read_port()
        m.d.comb += [
            found.ready.eq(1),
            write.en.eq(found.valid),
            write.addr.eq(self._known),
            write.data.eq(found.payload),
            read.en.eq(take.ready),
            read.addr.eq(self._index),
            take.payload.row.eq(read.data),
        ]
        with m.If(found.valid):
            m.d.sync += self._known.eq(self._known + 1)
        with m.If(take.ready):
            m.d.sync += [take.valid.eq(wanted), take.payload.pivot.eq(as_pivots)]
            m.d.sync += take.payload.column.eq(self._index)
            with m.If(wanted):
                m.d.sync += self._index.eq(self._index + 1)

    def _sequence(self, m: Module) -> None:
        """The states that one strip goes through, with NEXT deciding after every pass:

        load it             LOAD, FETCH
        apply a record      PIVOTS, AIM, PASS, NEXT
        make a record       FACTOR, from the rows that the last PASS or SCAN has shown
        at the window       WINDOW once, and GATHER for each of its panels
        in the right part   DRAIN, once every record is applied
        """
        g, finished = self.geometry, self._label_rows(m)
        with m.FSM() as fsm:
            self._load_strip(m)
            self._apply_record(m)
            self._follow_pass(m)
            self._make_record(m)
            self._give_results(m, finished)

        wanted = fsm.ongoing("PIVOTS") | (fsm.ongoing("DRAIN") & (self._index != self._end))
        self._list_pivots(m, wanted, as_pivots=fsm.ongoing("PIVOTS"))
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

        with m.State("IDLE"):
            rewind = self.records.rewind
            m.d.comb += [rewind.valid.eq(self.start.valid), self.start.ready.eq(rewind.ready)]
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
            m.d.sync += [self._index.eq(g.absent), self._fresh.eq(0)]
            with m.If(loader.fill.ready):
                m.next = "FETCH"

        with m.State("FETCH"):
            m.d.comb += self.records.fetch.valid.eq(~no_records)
            with m.If(no_records):
                m.next = "SCAN"
            with m.Elif(self.records.fetch.ready):
                m.next = "PIVOTS"

    def _apply_record(self, m: Module) -> None:
        g, strip, goal, row = self.geometry, self._strip, self._goal, self._row
        more_records = self._index != self._known
        all_pivots_found = self._known == self._end
        strip_used_up = self._slot[-1]
        window_is_next = self._known == self._end - g.mu

        # A pass that changes nothing, for a panel that no other pass leads up to.
        with m.State("SCAN"):
            m.d.sync += goal.eq(Goal.PANEL)
            under_way = row != 0
            with m.If(self._settled | under_way):
                m.d.comb += strip.coefficients.valid.eq(1)
                with m.If(increment(m, row, g.rows)):
                    m.next = "NEXT"

        # One record's pivot rows enter the strip's tables: see `_list_pivots`.
        with m.State("PIVOTS"):
            with m.If(self._ends_panel(self._index) & strip.take.ready):
                m.next = "AIM"

        # Decides whether the rows that leave this pass are searched for the next pivots.
        with m.State("AIM"):
            with m.If(more_records | all_pivots_found | strip_used_up):
                m.d.sync += goal.eq(Goal.NOTHING)
            with m.Elif(window_is_next):
                m.d.sync += goal.eq(Goal.WINDOW)
            with m.Else():
                m.d.sync += goal.eq(Goal.PANEL)
            with m.If(self._settled):
                m.next = "PASS"

        # Each row gains its sum of pivot rows. A fresh record is stored as it is used.
        with m.State("PASS"):
            with m.If(self._fresh):
                record = self._factorizer.coefficients
                forward(m, record, self.records.write)
                m.d.comb += strip.coefficients.valid.eq(fires(self.records.write))
                m.d.comb += strip.coefficients.payload.eq(record.payload)
            with m.Else():
                forward(m, self._stored.o, strip.coefficients)
            with m.If(strip.coefficients.valid):
                with m.If(increment(m, row, g.rows)):
                    m.next = "NEXT"

    def _follow_pass(self, m: Module) -> None:
        """Follows up the pass's goal, or goes on to the next record, or ends the strip."""
        g = self.geometry
        more_records = self._index != self._known
        all_pivots_found = self._known == self._end
        last_left_strip_is_next = self._known == g.absent + g.split

        with m.State("NEXT"):
            with m.If(self._strip.busy):
                pass
            with m.Elif(self._goal == Goal.PANEL):
                m.next = "FACTOR"
            with m.Elif(self._goal == Goal.WINDOW):
                m.d.comb += self._window.start.eq(1)
                m.next = "WINDOW"
            with m.Elif(more_records):
                m.next = "PIVOTS"
            with m.Elif(self._right):
                m.d.sync += self._index.eq(g.absent)
                m.next = "DRAIN"
            with m.Elif(all_pivots_found):
                m.d.sync += [self._right.eq(1), self._index.eq(g.absent)]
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

    def _give_results(self, m: Module, finished: Value) -> None:
        with m.State("VERDICT"), m.If(~self._loader.busy):
            m.d.comb += self.verdict.valid.eq(1)
            with m.If(self.verdict.ready & self._right):
                m.next = "DRAIN" if self.geometry.tail else "LOAD"
            with m.Elif(self.verdict.ready):
                m.next = "IDLE"

        # Taking the rows in the order of their pivots sorts them into T.
        with m.State("DRAIN"):
            all_rows_taken = self._index == self._end
            with m.If(all_rows_taken & self._settled):
                m.next = "LOAD"
                with m.If(finished):
                    m.next = "IDLE"

    def _label_rows(self, m: Module) -> Value:
        """Gives out the rows that DRAIN takes, with their places. Returns whether that was all."""
        g, rows, part = self.geometry, self._strip.o, self.o.payload
        first = g.right_strips - 1 if g.tail else 0
        row, strip = Signal(range(g.rows)), Signal(range(g.right_strips), init=first)
        finished = Signal()
        m.d.comb += [
            self.o.valid.eq(rows.valid),
            rows.ready.eq(self.o.ready),
            part.data.eq(rows.payload),
            part.row.eq(row),
            part.strip.eq(strip),
            part.last.eq((row == g.rows - 1) & (strip == (first - 1) % g.right_strips)),
        ]
        with m.If(fires(self.o)):
            m.d.sync += finished.eq(part.last)
            with m.If(increment(m, row, g.rows)):
                increment(m, strip, g.right_strips)
        return finished
