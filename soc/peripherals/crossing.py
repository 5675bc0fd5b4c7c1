"""Carries an engine's ports between the `sys` clock and a clock of the engine's own.

When a word crosses depends on the two clocks and on the handshakes, and never on any data. All that
may be secret crosses in a `CrossingQueue`, which wipes it.
"""

from typing import Any

from litex.gen import LiteXModule
from migen import Cat, ClockDomainsRenamer, If, Memory, Mux, ResetInserter, ResetSignal, Signal
from migen.fhdl.bitcontainer import log2_int
from migen.fhdl.specials import READ_FIRST
from migen.genlib.cdc import GrayCounter, GrayDecoder, MultiReg

from litepqc.cores.common.memory_port import reads_in_flight
from litepqc.cores.engine.contract import Contract
from litepqc.soc.migen_ports import Ports

_REQUESTS, _NOISE_BYTES = 16, 8  # Enough to cover a pointer's way there and back.


class CrossingQueue(LiteXModule):
    """A FIFO from the domain `write` to the domain `read`, with the ports of Migen's.

    In each cycle in which it is given no word, it overwrites a free place with zeros, in turn.

    Attributes:
        empty: In `write`, high some cycles after the last word has been taken.
    """

    def __init__(self, width: int, depth: int) -> None:
        self.din, self.we, self.writable = Signal(width), Signal(), Signal()
        self.dout, self.re, self.readable = Signal(width), Signal(), Signal()
        self.empty = Signal()
        self.words = Memory(width, depth, name="crossing")
        self.autocsr_exclude = {"words"}
        write: Any = self.words.get_port(write_capable=True, mode=READ_FIRST, clock_domain="write")
        read: Any = self.words.get_port(async_read=True, mode=READ_FIRST, clock_domain="write")
        self.specials += write, read

        bits = log2_int(depth)
        back: Any = ClockDomainsRenamer("write")(GrayCounter(bits + 1))
        front: Any = ClockDomainsRenamer("read")(GrayCounter(bits + 1))
        taken: Any = ClockDomainsRenamer("write")(GrayDecoder(bits + 1))
        self.back, self.front, self.taken = back, front, taken
        given = Signal(bits + 1)
        self.specials += MultiReg(front.q, taken.i, "write"), MultiReg(back.q, given, "read")

        level, sweep, place = Signal(bits + 1), Signal(bits, reset_less=True), Signal(bits)
        self.sync.write += [sweep.eq(sweep + 1), self.writable.eq(level < depth - 1)]
        self.comb += [
            level.eq(back.q_binary - taken.o),
            place.eq(sweep - taken.o),
            self.empty.eq(level == 0),
            back.ce.eq(self.we),
            write.we.eq(self.we | (place >= level)),
            write.adr.eq(Mux(self.we, back.q_binary, sweep)),
            write.dat_w.eq(Mux(self.we, self.din, 0)),
            self.readable.eq(front.q != given),
            front.ce.eq(self.re & self.readable),
            read.adr.eq(front.q_binary),
            self.dout.eq(read.dat_r),
        ]


class Handover(LiteXModule):
    """A queue of one word, with the same ports, that does not wipe it.

    `writable` rises late enough for a flag that the word has raised to cross back first.
    """

    def __init__(self, width: int) -> None:
        self.din, self.we, self.writable = Signal(width), Signal(), Signal()
        self.dout, self.re, self.readable = Signal(width), Signal(), Signal()
        given, taken, seen_given, seen_taken = (Signal() for _ in range(4))
        self.specials += MultiReg(given, seen_given, "read")
        self.specials += MultiReg(taken, seen_taken, "write", n=5)
        self.comb += [self.writable.eq(given == seen_taken), self.readable.eq(seen_given != taken)]
        self.sync.write += If(self.we, given.eq(~given), self.dout.eq(self.din))
        self.sync.read += If(self.re, taken.eq(seen_given))


class Crossing(LiteXModule):
    """Stands in for an engine on the ports `near`, and drives the real one's on `far`.

    `far` is in the clock domain `domain`, and its inputs all come from registers or queues. A reset
    of either side resets both, however short it is. A command that the engine's own reset has cut
    off ends as `ABORTED`.

    Attributes:
        near_reset, far_reset: High while that side is in reset. The near side leaves it last.
    """

    def __init__(self, contract: Contract, near: Ports, domain: str) -> None:
        self.near, self.far, self.domain = near, Ports(contract.signature), domain
        self.near_reset, self.far_reset = Signal(), Signal(reset=1, reset_less=True)
        self._cross_reset()
        self._cross_commands()
        self._answer_lost_command(contract.status.ABORTED.value)
        self._cross_memory(contract.window.width)
        self._stream("noise", CrossingQueue(8, _NOISE_BYTES), to_engine=True)
        self.specials += MultiReg(near["noise_failed"], self.far["noise_failed"], domain)

    def _cross_reset(self) -> None:
        asking, asked, answered = Signal(reset=1), Signal(), Signal()
        self.specials += MultiReg(asking, asked, self.domain, reset=1)
        self.specials += MultiReg(self.far_reset, answered, reset=1)

        # The domain's own reset is held until the near side has seen it, and asks for one too.
        own = ResetSignal(self.domain, allow_reset_less=True)
        held, seen = Signal(reset_less=True), Signal()
        self.specials += MultiReg(held, seen)
        self.sync += asking.eq(self.near["rst"] | seen | asking & ~answered)
        self._far_sync([held.eq(own | held & ~asked), self.far_reset.eq(asked | own | held)])
        self.comb += [self.near_reset.eq(asking | answered), self.far["rst"].eq(self.far_reset)]

    def _cross_commands(self) -> None:
        near, far = self.near, self.far
        self._stream("command", Handover(len(near["command.payload"])), to_engine=True)
        self._stream("result", Handover(len(near["result.payload"])), to_engine=False)

        abort, unsent = self._add(Handover(1), to_engine=True), Signal()
        self.sync += unsent.eq(near["abort"] | unsent & ~abort.writable)
        self.comb += [abort.we.eq(unsent & abort.writable), abort.re.eq(1)]
        self.comb += far["abort"].eq(abort.readable)

        flags, busy = Signal(3, reset=1), Signal()
        self._far_sync(flags.eq(Cat(far["busy"], far["has_key"], far["locked"])))
        self.specials += MultiReg(flags, Cat(busy, near["has_key"], near["locked"]))
        self.comb += near["busy"].eq(busy | unsent | ~abort.writable | self.near_reset)

    def _answer_lost_command(self, status: int) -> None:
        near, owed, lost = self.near, Signal(), Signal()
        self.sync += [
            If(near["command.valid"] & near["command.ready"], owed.eq(1)),
            If(owed & self.near_reset, lost.eq(1)),
            If(near["result.valid"] & near["result.ready"] | near["rst"], owed.eq(0), lost.eq(0)),
        ]
        answer = [near["result.valid"].eq(1), near["result.payload", "status"].eq(status)]
        self.comb += If(lost & ~near["busy"], *answer)

    def _cross_memory(self, width: int) -> None:
        near, far = self.near, self.far
        requests = CrossingQueue(len(near["memory.request.payload"]), _REQUESTS)
        self._stream("memory.request", requests, to_engine=False)

        # Responses cannot wait, so there is room for as many as the engine may have asked for.
        responses = self._add(CrossingQueue(width, reads_in_flight(width)), to_engine=True)
        self.comb += [
            responses.we.eq(near["memory.response.valid"]),
            responses.din.eq(near["memory.response.payload"]),
            responses.re.eq(1),
            far["memory.response.valid"].eq(responses.readable),
            far["memory.response.payload"].eq(responses.dout),
        ]

        # `working` rises no later than a request is taken, and crosses a cycle faster than that.
        working, seen_working = Signal(), Signal()
        self.sync += working.eq(requests.readable | ~near["memory.idle"] | ~responses.empty)
        self.specials += MultiReg(working, seen_working, self.domain)
        self._far_sync(far["memory.idle"].eq(requests.empty & ~requests.we & ~seen_working))

    def _stream(self, name: str, queue: CrossingQueue | Handover, *, to_engine: bool) -> None:
        self._add(queue, to_engine=to_engine)
        sides = [(self.near, self.near_reset), (self.far, self.far_reset)]
        (source, source_reset), (sink, sink_reset) = sides if to_engine else sides[::-1]
        self.comb += [
            source[f"{name}.ready"].eq(queue.writable & ~source_reset),
            queue.we.eq(source[f"{name}.valid"] & source[f"{name}.ready"]),
            queue.din.eq(source[f"{name}.payload"]),
            sink[f"{name}.valid"].eq(queue.readable & ~sink_reset),
            sink[f"{name}.payload"].eq(queue.dout),
            queue.re.eq(sink[f"{name}.ready"]),
        ]

    def _add(self, queue: Any, *, to_engine: bool) -> Any:  # noqa: ANN401 - Migen adds its resets
        """Gives each end of `queue` the clock and the reset of its side."""
        near, far = ("write", "read") if to_engine else ("read", "write")
        ResetInserter([near, far])(queue)
        self.submodules += ClockDomainsRenamer({near: "sys", far: self.domain})(queue)
        self.comb += [
            getattr(queue, f"reset_{near}").eq(self.near_reset),
            getattr(queue, f"reset_{far}").eq(self.far_reset),
        ]
        return queue

    def _far_sync(self, statement: object) -> None:
        sync = getattr(self.sync, self.domain)
        sync += statement


class ClockMeter(LiteXModule):
    """Counts the cycles of the engine's clock for 200 microseconds after each reset.

    A bitstream's PLL is set only once it has been routed, so no constant in it can tell.

    Attributes:
        khz: The clock, to within 5 kHz. It stands still, and may be read, unless `measuring`.
    """

    _STEP_KHZ = 5

    def __init__(self, crossing: Crossing, sys_hz: int) -> None:
        self.khz, self.measuring = Signal(20), Signal()
        window = sys_hz // (1000 * self._STEP_KHZ)
        left, gate, counting = Signal(max=window + 1), Signal(), Signal()
        self.comb += self.measuring.eq((left != 0) & ~crossing.near_reset)
        self.sync += [
            gate.eq(self.measuring),
            If(crossing.near_reset, left.eq(window)).Elif(self.measuring, left.eq(left - 1)),
        ]
        self.specials += MultiReg(gate, counting, crossing.domain)
        sync = getattr(self.sync, crossing.domain)
        sync += If(crossing.far_reset, self.khz.eq(0)).Elif(
            counting, self.khz.eq(self.khz + self._STEP_KHZ)
        )
