"""A target's `usb_acm`, from LUNA. LiteX 2024.12 takes it from a package that pip cannot fetch."""

import re
from types import SimpleNamespace
from typing import Any

from amaranth import ClockDomain, ClockSignal, Module, ResetSignal, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from litex.gen import LiteXModule
from litex.soc.cores.uart import UART
from litex.soc.interconnect.stream import Endpoint
from migen import ClockDomain as MigenDomain
from migen import ClockDomainsRenamer, TSTriple
from migen import ClockSignal as MigenClock
from migen import ResetSignal as MigenReset

from litepqc.soc.bridge import to_verilog
from litepqc.soc.migen_ports import Ports
from litepqc.soc.peripherals.crossing import Handover
from litepqc.soc.toolchain.cache import stored

_MODULE = "usb_serial"
_VENDOR, _PRODUCT = 0x1209, 0x0001  # Those that pid.codes sets aside for private tests.
_BYTES = stream.Signature(8)
_LINES = {"sensed": In(2), "driven": Out(2), "drives": Out(2), "pullup": Out(1)}
_SIGNATURE = wiring.Signature({"i": In(_BYTES), "o": Out(_BYTES), "sampling": In(1), **_LINES})


class UsbSerial(wiring.Component):
    """A full-speed CDC-ACM device on bare pins. `sync` runs at 12 MHz, and `sampling` at 48."""

    i: stream.Interface
    o: stream.Interface
    sampling: Signal
    sensed: Signal
    driven: Signal
    drives: Signal
    pullup: Signal

    def __init__(self) -> None:
        super().__init__(_SIGNATURE)

    def elaborate(self, platform: object) -> Module:
        from luna.gateware.usb.devices.acm import USBSerialDevice

        m = Module()
        for domain, clock in {"usb": ClockSignal(), "usb_io": self.sampling}.items():
            m.domains += ClockDomain(domain)
            m.d.comb += [ClockSignal(domain).eq(clock), ResetSignal(domain).eq(ResetSignal())]
        d_p, d_n = (
            SimpleNamespace(i=self.sensed[k], o=self.driven[k], oe=self.drives[k]) for k in (0, 1)
        )
        bus = SimpleNamespace(d_p=d_p, d_n=d_n, pullup=SimpleNamespace(o=self.pullup))
        device: Any = USBSerialDevice(bus=bus, idVendor=_VENDOR, idProduct=_PRODUCT)
        m.submodules.device = device
        m.d.comb += [
            device.connect.eq(1),
            device.tx.valid.eq(self.i.valid),
            device.tx.payload.eq(self.i.payload),
            device.tx.last.eq(1),  # Nothing tells whether more will come, so no byte may wait.
            self.i.ready.eq(device.tx.ready),
            self.o.valid.eq(device.rx.valid),
            self.o.payload.eq(device.rx.payload),
            device.rx.ready.eq(self.o.ready),
        ]
        return m


def usb_verilog() -> str:
    """That of `UsbSerial`, less the address in memory by which LUNA names a second endpoint."""
    return re.sub(r"(?<=Endpoint)_\d+", "_2", to_verilog(UsbSerial(), _MODULE))


class _Phy(LiteXModule):
    """`UsbSerial` on the pads `usb`, and on the target's clocks `usb_12` and `usb_48`."""

    def __init__(self, platform: Any) -> None:  # noqa: ANN401
        self.sink, self.source = Endpoint([("data", 8)]), Endpoint([("data", 8)])
        usb, pads = Ports(_SIGNATURE), platform.request("usb")
        for k, pad in enumerate((pads.d_p, pads.d_n)):
            pin = TSTriple()
            self.specials += pin.get_tristate(pad)
            self.comb += [
                pin.o.eq(usb["driven"][k]),
                pin.oe.eq(usb["drives"][k]),
                usb["sensed"][k].eq(pin.i),
            ]
        self.comb += [
            usb["rst"].eq(MigenReset("usb_12")),
            usb["sampling"].eq(MigenClock("usb_48")),
            pads.pullup.eq(usb["pullup"]),
            usb["i.valid"].eq(self.sink.valid),
            usb["i.payload"].eq(self.sink.data),
            self.sink.ready.eq(usb["i.ready"]),
            self.source.valid.eq(usb["o.valid"]),
            self.source.data.eq(usb["o.payload"]),
            usb["o.ready"].eq(self.source.ready),
        ]
        self.specials += usb.instance(_MODULE, "usb_12")
        platform.add_source(str(stored(f"{_MODULE}.v", usb_verilog())))


class _InSystemClock(LiteXModule):
    """`phy`, whose streams are in `usb_12`, with streams in `sys`. No reset touches the crossing.

    A button may reset `sys` alone, which keeps the port open on the host. The two ends of a queue
    would then disagree on what it holds, and it would give earlier bytes again.
    """

    def __init__(self, phy: _Phy) -> None:
        self.sink, self.source = Endpoint([("data", 8)]), Endpoint([("data", 8)])
        for name in ("sys", "usb_12"):
            domain = MigenDomain(f"{name}_never_reset", reset_less=True)
            self.clock_domains += domain
            self.comb += domain.clk.eq(MigenClock(name))
        self.phy = phy
        self._carry(self.sink, "sys", phy.sink, "usb_12")
        self._carry(phy.source, "usb_12", self.source, "sys")

    def _carry(self, source: Endpoint, write: str, sink: Endpoint, read: str) -> None:
        domains = {"write": f"{write}_never_reset", "read": f"{read}_never_reset"}
        byte: Any = ClockDomainsRenamer(domains)(Handover(8))
        self.submodules += byte
        self.comb += [
            source.ready.eq(byte.writable),
            byte.we.eq(source.valid & source.ready),
            byte.din.eq(source.data),
            sink.valid.eq(byte.readable),
            sink.data.eq(byte.dout),
            byte.re.eq(sink.ready),
        ]


def add_usb_serial(soc: Any, name: str, fifo_depth: int) -> None:  # noqa: ANN401
    """What `soc.add_uart(name, "usb_acm")` does."""
    phy = _InSystemClock(_Phy(soc.platform))
    soc.add_module(f"{name}_phy", phy)
    soc.add_module(name, UART(phy, fifo_depth, fifo_depth))
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
