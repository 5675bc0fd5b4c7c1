"""An AXI4 master and an AXI4-Lite slave. Every output comes from registers."""

from collections.abc import Sequence
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import axi, csr_bus
from migen import Case, Cat, If, Mux, Replicate, Signal
from migen.fhdl.bitcontainer import log2_int

from litepqc.cores.common.bits import ceil_div
from litepqc.soc.peripherals.memory import MemoryPort

IN_FLIGHT = 16
NOT_BUFFERABLE = 0b0010
"""For AxCACHE: a write is answered only once it has taken effect."""


class Slave(LiteXModule):
    """Serves `bus` from the `registers` that are behind `csr`, one transfer at a time.

    SLVERR answers an address without a register, and a write to only some bytes of a register.
    Neither has any effect.
    """

    def __init__(self, csr: csr_bus.Interface, registers: Sequence[Any]) -> None:
        self.bus = bus = axi.AXILiteInterface(address_width=8)
        self.awprot, self.arprot = Signal(3), Signal(3)  # Any access is allowed.
        written, read = self._hold(bus.aw, "addr"), self._hold(bus.ar, "addr")
        data = self._hold(bus.w, "data", "strb")

        self.writing, self.reading, self.fetched = Signal(), Signal(), Signal()
        self.exists, self.refused, needed = Signal(), Signal(), Signal(4)
        lanes = [2 ** ceil_div(register.size, 8) - 1 for register in registers]
        self.comb += [
            self.writing.eq(written.valid & data.valid & ~bus.b.valid),
            self.reading.eq(read.valid & ~self.writing & ~self.fetched & ~bus.r.valid),
            csr.adr.eq(Mux(self.writing, written.addr[2:], read.addr[2:])),
            self.exists.eq(csr.adr < len(registers)),
            # An Array would hide a signal, whose name differs from one Python to the next.
            Case(csr.adr, {k: needed.eq(mask) for k, mask in enumerate(lanes)}),
            self.refused.eq(~self.exists | (data.strb != 0) & (data.strb & needed != needed)),
            csr.we.eq(self.writing & ~self.refused & (data.strb != 0)),
            csr.re.eq(self.reading),
            csr.dat_w.eq(data.data),
        ]
        self.sync += [
            If(bus.b.ready, bus.b.valid.eq(0)),
            If(
                self.writing,
                Cat(written.valid, data.valid).eq(0),
                bus.b.valid.eq(1),
                bus.b.resp.eq(Mux(self.refused, axi.RESP_SLVERR, axi.RESP_OKAY)),
            ),
            self.fetched.eq(self.reading),
            If(
                self.reading,
                read.valid.eq(0),
                bus.r.resp.eq(Mux(self.exists, axi.RESP_OKAY, axi.RESP_SLVERR)),
            ),
            If(bus.r.ready, bus.r.valid.eq(0)),
            If(self.fetched, bus.r.valid.eq(1), bus.r.data.eq(csr.dat_r)),
        ]

    def _hold(self, channel: Any, *fields: str) -> Any:  # noqa: ANN401 - LiteX's endpoints
        """Registers that take a transfer from `channel` whenever their `valid` is low."""
        held = type(channel)(channel.description)
        taken = [getattr(held, field).eq(getattr(channel, field)) for field in ("valid", *fields)]
        self.comb += channel.ready.eq(~held.valid)
        self.sync += If(channel.ready, *taken)
        return held


class Master(LiteXModule):
    """Carries out the requests of `port` on `bus`, at the byte address `base`, one beat each.

    Attributes:
        error: A pulse for each response of SLVERR or DECERR. Such a read gives zero.
    """

    def __init__(self, port: MemoryPort, base: Signal) -> None:
        request, width = port.request, len(port.request.data)
        self.bus = bus = axi.AXIInterface(width)
        self.error, self.writing = Signal(), Signal()
        self.pending, self.address = Signal(max=IN_FLIGHT + 1), Signal(32)
        for channel in (bus.aw, bus.ar):
            self.comb += [
                channel.addr.eq(self.address),
                channel.size.eq(log2_int(width // 8)),
                channel.burst.eq(axi.BURST_INCR),
                channel.cache.eq(NOT_BUFFERABLE),
                *(getattr(channel, name).eq(0) for name in ("id", "len", "lock", "prot", "qos")),
            ]

        # AXI does not keep reads in order with writes, so each kind waits for the other to end.
        in_order = (self.pending == 0) | (self.writing == request.write)
        held_up = Cat(channel.valid & ~channel.ready for channel in (bus.aw, bus.w, bus.ar))
        taken, answered = request.valid & request.ready, bus.b.valid | bus.r.valid
        self.comb += [
            request.ready.eq(in_order & (self.pending != IN_FLIGHT) & (held_up == 0)),
            bus.w.strb.eq(Replicate(1, width // 8)),
            bus.w.last.eq(1),
            bus.b.ready.eq(1),
            bus.r.ready.eq(1),
            self.error.eq(bus.b.valid & bus.b.resp[1] | bus.r.valid & bus.r.resp[1]),
            port.response.valid.eq(bus.r.valid),
            port.response.data.eq(Mux(bus.r.valid & ~bus.r.resp[1], bus.r.data, 0)),
            port.idle.eq(self.pending == 0),
        ]
        self.sync += [
            self.pending.eq(self.pending + taken - answered),
            *(If(channel.ready, channel.valid.eq(0)) for channel in (bus.aw, bus.w, bus.ar)),
            If(bus.w.ready | ~bus.w.valid, bus.w.data.eq(0)),  # It may be part of a secret.
            If(
                taken,
                self.writing.eq(request.write),
                self.address.eq(base + (request.address << log2_int(width // 8))),
                If(
                    request.write,
                    bus.aw.valid.eq(1),
                    bus.w.valid.eq(1),
                    bus.w.data.eq(request.data),
                ).Else(bus.ar.valid.eq(1)),
            ),
        ]
