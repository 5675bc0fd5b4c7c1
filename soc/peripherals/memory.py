"""Memories for an engine. Each has a `port` for the engine and a Wishbone `bus` for the CPU.

`port` reaches all of the memory. `bus` has only enough address lines for the first `shared` bytes,
so what lies beyond is the engine's alone. The inputs that `port` gives the engine all come from
registers. `add_shared_port` gives one more like `port`, which reaches no further than `bus`.
"""

from typing import Any

from litedram.core.crossbar import LiteDRAMCrossbar
from litedram.frontend.wishbone import LiteDRAMWishbone2Native
from litex.gen import LiteXModule
from litex.soc.interconnect import stream, wishbone
from migen import FSM, Array, Case, Cat, If, Memory, NextState, Replicate, Signal
from migen.fhdl.bitcontainer import log2_int
from migen.fhdl.specials import READ_FIRST

from litepqc.cores.common.bits import ceil_div
from litepqc.soc.peripherals.queue import WipingQueue


class MemoryPort:
    """Migen's side of `litepqc.cores.common.memory_port.MemoryPort`, which describes it."""

    def __init__(self, size: int, width: int) -> None:
        address_width = (size // (width // 8) - 1).bit_length()
        self.request = stream.Endpoint([("data", width), ("address", address_width), ("write", 1)])
        self.response = stream.Endpoint([("data", width)])
        self.idle = Signal()


class Ram(LiteXModule):
    """`size` bytes with no wait states: `port` moves a word of `width` bits in every cycle."""

    def __init__(self, size: int, shared: int, width: int) -> None:
        self.port = port = MemoryPort(size, width)
        self.bus = bus = wishbone.Interface(adr_width=log2_int(shared // 4))
        row_width = max(width, 32)
        self.rows = Memory(row_width, ceil_div(8 * size, row_width), name="buffers")
        self.autocsr_exclude = {"rows"}  # Or LiteX would put all of it on the CSR bus.

        self._serve(port)
        start = bus.cyc & bus.stb & ~bus.ack
        self.comb += bus.dat_r.eq(self._access(bus.adr, bus.dat_w, start & bus.we))
        self.sync += bus.ack.eq(start)

    def add_shared_port(self) -> MemoryPort:
        self._serve(port := MemoryPort(4 << len(self.bus.adr), 32))
        return port

    def _serve(self, port: MemoryPort) -> None:
        request = port.request
        write = request.valid & request.write
        read = self._access(request.address, request.data, write)
        self.comb += [request.ready.eq(1), port.idle.eq(1), port.response.data.eq(read)]
        self.sync += port.response.valid.eq(request.valid & ~request.write)

    def _access(self, address: Signal, data: Signal, write: Signal) -> Any:  # noqa: ANN401
        """Adds a port as wide as `data`. Returns the word that was at `address` a cycle ago."""
        width = len(data)
        lanes = self.rows.width // width
        rows: Any = self.rows.get_port(write_capable=True, we_granularity=width, mode=READ_FIRST)
        self.specials += rows
        self.comb += [
            rows.adr.eq(address >> log2_int(lanes)),
            rows.dat_w.eq(Replicate(data, lanes)),
        ]
        if lanes == 1:
            self.comb += rows.we.eq(write)
            return rows.dat_r
        lane, last_lane = address[: log2_int(lanes)], Signal(max=lanes)
        self.comb += rows.we.eq(Cat(write & (lane == k) for k in range(lanes)))
        self.sync += last_lane.eq(lane)
        return Array(rows.dat_r[k * width : (k + 1) * width] for k in range(lanes))[last_lane]


class WholeWords(LiteXModule):
    """Serves the 32-bit bus `narrow` from a `wide` one, and uses no byte masks there.

    Some boards ground the masks, and nothing in a SoC tells of that. So a write reads its wide word
    first, and writes all of it back. The engine's buffers are aligned, and share no such word.
    """

    def __init__(self, narrow: wishbone.Interface, wide: wishbone.Interface) -> None:
        count = len(wide.dat_w) // 32
        lane, address = narrow.adr[: log2_int(count)], narrow.adr[log2_int(count) :]
        self.fsm = fsm = FSM()
        fsm.act(
            "READ",
            wide.cyc.eq(narrow.cyc & narrow.stb),
            If(wide.ack, If(narrow.we, NextState("WRITE")).Else(narrow.ack.eq(1))),
        )
        fsm.act(
            "WRITE",
            wide.cyc.eq(1),
            wide.we.eq(1),
            If(wide.ack, narrow.ack.eq(1), NextState("READ")),
        )
        self.comb += [
            wide.stb.eq(wide.cyc),
            wide.adr.eq(address),
            wide.sel.eq(Replicate(1, len(wide.sel))),
            narrow.dat_r.eq(Array(wide.dat_r[32 * k : 32 * k + 32] for k in range(count))[lane]),
        ]
        replace = {k: wide.dat_w[32 * k : 32 * k + 32].eq(narrow.dat_w) for k in range(count)}
        self.sync += If(wide.ack & wide.we, wide.dat_w.eq(0)).Elif(  # It may have held a secret.
            wide.ack & narrow.we, wide.dat_w.eq(wide.dat_r), Case(lane, replace)
        )


class _NativePort(LiteXModule):
    """Serves its `port` from a native port of LiteDRAM."""

    port: MemoryPort

    def _serve_port(self, crossbar: LiteDRAMCrossbar, first_word: int) -> None:
        native = crossbar.get_port(data_width=len(self.port.request.data))
        request, response = self.port.request, self.port.response
        layout = [("address", len(request.address)), ("write", 1)]
        self.commands = commands = stream.Buffer(layout, pipe_valid=False, pipe_ready=True)
        # LiteDRAM takes write data when it suits, without looking at `valid`. So the data are
        # queued together with the command, and are in place before it can ask.
        self.writes = writes = WipingQueue(native.data_width, 16)
        self.comb += [
            request.ready.eq(commands.sink.ready & writes.writable),
            commands.sink.valid.eq(request.valid & request.ready),
            commands.sink.address.eq(request.address),
            commands.sink.write.eq(request.write),
            commands.source.connect(native.cmd, keep={"valid", "ready"}),
            native.cmd.addr.eq(first_word + commands.source.address),
            native.cmd.we.eq(commands.source.write),
            writes.we.eq(commands.sink.valid & request.write),
            writes.din.eq(request.data),
            native.wdata.valid.eq(writes.readable),
            native.wdata.data.eq(writes.dout),
            writes.re.eq(native.wdata.ready),
            native.wdata.we.eq(Replicate(1, len(native.wdata.we))),
            native.rdata.connect(response, keep={"valid", "data"}),
            native.rdata.ready.eq(1),
        ]

        reads = Signal(max=64)
        self.sync += reads.eq(reads + (commands.sink.valid & ~request.write) - response.valid)
        self.comb += self.port.idle.eq((reads == 0) & ~writes.readable)


class _SharedPort(_NativePort):
    def __init__(self, crossbar: LiteDRAMCrossbar, base: int, size: int) -> None:
        width = max(crossbar.controller.data_width, 32)
        self.port = MemoryPort(size, width)
        self._serve_port(crossbar, base // (width // 8))


class SdramWindow(_NativePort):
    """`size` bytes from byte `base` of a LiteDRAM memory, through two native ports.

    `port` has the memory's own width, and moves a word a cycle within a page.
    """

    def __init__(self, crossbar: LiteDRAMCrossbar, base: int, size: int, shared: int) -> None:
        self.span, width = range(base, base + size), crossbar.controller.data_width
        self.port = MemoryPort(size, width)
        self.bus = wishbone.Interface(adr_width=log2_int(shared // 4))
        self._serve_port(crossbar, base // (width // 8))
        self._serve_bus(crossbar, base, shared)
        self._shared = crossbar, base, shared

    def add_shared_port(self) -> MemoryPort:
        self.shared_port = _SharedPort(*self._shared)
        return self.shared_port.port

    def _serve_bus(self, crossbar: LiteDRAMCrossbar, base: int, shared: int) -> None:
        native = crossbar.get_port()
        word_bytes = native.data_width // 8
        words = wishbone.Interface(native.data_width, adr_width=log2_int(shared // word_bytes))
        placed = wishbone.Interface(native.data_width, adr_width=native.address_width)
        converter = WholeWords if native.data_width > 32 else wishbone.Converter
        self.converter = converter(self._register(self.bus), words)
        self.comb += [
            words.connect(placed, omit={"adr"}),
            placed.adr.eq(base // word_bytes + words.adr),
        ]
        self.bridge = LiteDRAMWishbone2Native(placed, native)

    def _register(self, bus: wishbone.Interface) -> wishbone.Interface:
        """`bus` with registers on its handshake. The CPU's stall logic has no time for more."""
        inner = wishbone.Interface(adr_width=len(bus.adr))
        self.comb += [
            bus.connect(inner, keep={"adr", "dat_w", "sel", "we"}),
            inner.stb.eq(inner.cyc),
        ]
        self.sync += [
            inner.cyc.eq(bus.cyc & bus.stb & ~bus.ack & ~inner.ack),
            bus.ack.eq(inner.ack),
            bus.dat_r.eq(inner.dat_r),
        ]
        return inner
