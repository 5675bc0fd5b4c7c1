"""What follows an error from the memory: the command fails, and what it wrote is erased."""

from litex.gen import LiteXModule
from migen import Cat, If, Signal

from litepqc.cores.engine.contract import Window
from litepqc.soc.peripherals.memory import MemoryPort

ROUNDS = 3
"""How often a wipe is begun before errors are left to stand. Each command has this many."""


class Recovery(LiteXModule):
    """Passes the requests of the engine's `port` on to `memory`, until there is an `error`.

    It then lets the transfers that are in flight end, aborts the engine, and writes zeros over all
    that the command has written to the buffers. The engine sees a memory that is not yet idle, so
    it gives no result before that. An error in those writes or in the engine's wipe begins another
    round of both.

    Attributes:
        memory: To be served as `port` would be.
        error: To be pulsed while the request that failed still keeps `memory.idle` low.
        abort, busy: To be connected to the engine's ports of those names.
    """

    def __init__(self, port: MemoryPort, window: Window) -> None:
        self.memory = memory = MemoryPort(window.total_bytes, window.width)
        self.error, self.abort, self.busy = Signal(), Signal(), Signal()
        self.draining, self.erasing, self.rounds = Signal(), Signal(), Signal(max=ROUNDS + 1)
        # The command has written from the word `lowest` to `highest`, if it `has_written`.
        self.lowest, self.highest, self.cursor = (Signal.like(port.request.address) for _ in "abc")
        self.has_written = Signal()

        request, passing = port.request, ~self.draining & ~self.erasing
        self.comb += [
            self.abort.eq(self.draining & memory.idle),
            If(
                passing,
                request.connect(memory.request, keep={"valid", "ready", "address", "write"}),
            ),
            # A write that the engine had begun may hold what it made of a failed read.
            If(self.rounds == 0, memory.request.data.eq(request.data)),
            If(
                self.erasing & ~self.draining,
                memory.request.valid.eq(1),
                memory.request.write.eq(1),
                memory.request.address.eq(self.cursor),
            ),
            memory.response.connect(port.response, keep={"valid", "data"}),
            port.idle.eq(memory.idle & passing),
        ]

        buffer_words = window.buffer_bytes // window.word_bytes
        self.sync += [
            If(
                request.valid & request.ready & request.write & (request.address < buffer_words),
                self.has_written.eq(1),
                If(
                    ~self.has_written | (request.address < self.lowest),
                    self.lowest.eq(request.address),
                ),
                If(
                    ~self.has_written | (request.address > self.highest),
                    self.highest.eq(request.address),
                ),
            ),
            If(
                self.erasing & memory.request.valid & memory.request.ready,
                self.cursor.eq(self.cursor + 1),
                self.erasing.eq(self.cursor != self.highest),
            ),
            If(self.error & (self.rounds != ROUNDS), self.draining.eq(1)),
            If(
                self.abort,
                self.draining.eq(0),
                self.rounds.eq(self.rounds + 1),
                self.erasing.eq(self.has_written),
                self.cursor.eq(self.lowest),
            ),
            If(~self.busy & port.idle, Cat(self.rounds, self.has_written).eq(0)),
        ]
