"""The serial port: single bytes for the console, and DMA with a CRC for the link."""

import zlib
from functools import reduce
from operator import xor
from typing import Any

from litex.gen import LiteXModule
from litex.gen.genlib.misc import WaitTimer
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.csr import CSRField, CSRStatus, CSRStorage
from migen import FSM, Array, Case, Cat, If, Mux, NextState, NextValue, Signal

from litepqc.soc.fpga.boards import CLOCK_HZ
from litepqc.soc.peripherals.queue import WipingQueue

RECEIVE_DEPTH = 2048
"""Bytes that can wait for the firmware: one block RAM."""
SEND_DEPTH = 16
PAUSE_CYCLES = 2**21
"""Of `CLOCK_HZ`, which makes 42 ms."""
CONSOLE_RATE = 25_000
"""Bytes a second, at most, for a terminal. On a busy computer, `litex_term` takes 30,000, and a USB
serial chip drops what does not fit its buffer."""


def crc32_step(crc: Signal, byte: Signal) -> Any:  # noqa: ANN401
    """`zlib.crc32(byte, crc)`, which is affine in the bits of both."""
    constant = zlib.crc32(b"\0")
    columns = [zlib.crc32(bytes([1 << k])) ^ constant for k in range(8)]
    terms = (Mux(crc[k] ^ byte[k], column, 0) for k, column in enumerate(columns))
    return reduce(xor, terms, crc[8:] ^ constant)


class SerialPort(LiteXModule):
    """Queues the bytes of `phy`, and moves blocks between it and memory in two cycles a byte.

    A *pause* is `pause_cycles` without a byte from the line. The firmware tells a person's
    keystrokes from the remains of a frame by the pauses around them. A simulation, whose cycles
    last far longer, does better with about 2^17.

    *Paced* bytes, which are the console's, are sent no less than `pace_cycles` apart.

    Attributes:
        bus: The Wishbone master for transfers. It reads and writes only whole, aligned words.
        paused: High during a pause, once every byte before it has been taken.
        hurry: Turns the pacing off, for a simulated line that loses nothing.
    """

    def __init__(
        self,
        phy: Any,  # noqa: ANN401
        pause_cycles: int = PAUSE_CYCLES,
        pace_cycles: int = CLOCK_HZ // CONSOLE_RATE,
    ) -> None:
        self.bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.paused, self.hurry = Signal(), Signal()

        self.rx = CSRStatus(
            description="The oldest byte received. Reading leaves it in the queue.",
            fields=[
                CSRField("data", 8, description="The byte."),
                CSRField("first", description="A pause came before it."),
                CSRField("valid", description="There is such a byte."),
                CSRField("paused", description="There is none, and the line is in a pause."),
            ],
        )
        self.skip = CSRStorage(description="Any write drops the oldest byte received.")
        self.tx = CSRStorage(8, description="A write sends this paced byte, unless `status.full`.")
        self.address = CSRStorage(
            32,
            write_from_dev=True,
            description="The bus address of the next transfer: a multiple of 4. It counts up.",
        )
        self.transfer = CSRStorage(
            description="A write starts a transfer. With neither direction, it only updates `crc`.",
            fields=[
                CSRField("length", 16, description="Bytes to move."),
                CSRField("receive", description="From the line to memory, up to a whole word."),
                CSRField("send", description="From memory to the line."),
                CSRField("restart", description="Clear `crc` first."),
                CSRField("paced", description="Send no faster than a terminal reads."),
            ],
        )
        self.status = CSRStatus(
            description="The state of the sender and of transfers.",
            fields=[
                CSRField("full", description="`tx` has no room, or it is too soon."),
                CSRField("busy", description="A transfer is under way."),
                CSRField("cut", description="A pause ended the last transfer early."),
            ],
        )
        self.crc = CSRStatus(32, description="The CRC-32, as in zlib, of the bytes transferred.")

        self._add_queues(phy, pause_cycles)
        self._add_pacing(pace_cycles)
        self._add_transfers()

    def _add_queues(self, phy: Any, pause_cycles: int) -> None:  # noqa: ANN401
        self.silence = silence = WaitTimer(pause_cycles)
        self.received = received = WipingQueue(9, RECEIVE_DEPTH, buffered=True)
        self.sending = sending = WipingQueue(8, SEND_DEPTH)
        rx = self.rx.fields
        self.comb += [
            silence.wait.eq(~phy.source.valid),
            received.din.eq(Cat(phy.source.data, silence.done)),
            received.we.eq(phy.source.valid),
            phy.source.ready.eq(received.writable),
            Cat(rx.data, rx.first).eq(received.dout),
            rx.valid.eq(received.readable),
            self.paused.eq(silence.done & ~received.readable),
            rx.paused.eq(self.paused),
            phy.sink.data.eq(sending.dout),
            phy.sink.valid.eq(sending.readable),
            sending.re.eq(phy.sink.ready),
        ]

    def _add_pacing(self, pace_cycles: int) -> None:
        self.rest = rest = WaitTimer(pace_cycles)
        self.comb += [
            rest.wait.eq(~self.sending.we),
            self.status.fields.full.eq(~self.sending.writable | ~(rest.done | self.hurry)),
        ]

    def _add_transfers(self) -> None:
        bus, crc, sending = self.bus, self.crc.status, self.sending
        rx, transfer, status = self.rx.fields, self.transfer.fields, self.status.fields

        word = Signal(32, reset_less=True)
        lanes = [word[8 * k : 8 * k + 8] for k in range(4)]
        lane = Signal(2)
        left = Signal(16)
        cut = Signal()
        byte = Signal(8)
        step = Signal()  # `byte` moves in this cycle.
        word_ends = (lane == 3) | (left == 1)

        self.fsm = fsm = FSM()
        fsm.act(
            "IDLE",
            If(
                self.transfer.re,
                NextValue(left, transfer.length),
                NextValue(lane, 0),
                NextValue(cut, 0),
                If(transfer.restart, NextValue(crc, 0)),
                If(transfer.length == 0)
                .Elif(transfer.receive, NextState("RECEIVE"))
                .Else(NextState("LOAD")),
            ),
        )
        advance = [
            step.eq(1),
            NextValue(crc, crc32_step(crc, byte)),
            NextValue(lane, lane + 1),
            NextValue(left, left - 1),
        ]
        fsm.act(
            "RECEIVE",
            If(rx.paused | (rx.valid & rx.first), NextValue(cut, 1), NextState("IDLE")).Elif(
                rx.valid, *advance, If(word_ends, NextState("STORE"))
            ),
        )
        fsm.act("STORE", If(bus.ack, If(left == 0, NextState("IDLE")).Else(NextState("RECEIVE"))))
        fsm.act("LOAD", If(bus.ack, NextState("SEND")))
        fsm.act(
            "SEND",
            If(
                Mux(transfer.paced, ~status.full, sending.writable) | ~transfer.send,
                *advance,
                If(left == 1, NextState("IDLE")).Elif(word_ends, NextState("LOAD")),
            ),
        )

        loading, storing = fsm.ongoing("LOAD"), fsm.ongoing("STORE")
        self.sync += If(loading, word.eq(bus.dat_r)).Elif(
            step & transfer.receive, Case(lane, {k: lanes[k].eq(rx.data) for k in range(4)})
        )
        self.comb += [
            byte.eq(Mux(transfer.receive, rx.data, Array(lanes)[lane])),
            status.busy.eq(~fsm.ongoing("IDLE")),
            status.cut.eq(cut),
            self.received.re.eq(self.skip.re | (step & transfer.receive)),
            sending.we.eq(self.tx.re | (step & transfer.send)),
            sending.din.eq(Mux(self.tx.re, self.tx.storage, byte)),
            bus.cyc.eq(loading | storing),
            bus.stb.eq(bus.cyc),
            bus.we.eq(storing),
            bus.sel.eq(0b1111),
            bus.adr.eq(self.address.storage[2:]),
            bus.dat_w.eq(word),
            self.address.we.eq(bus.cyc & bus.ack),
            self.address.dat_w.eq(self.address.storage + 4),
        ]
