"""The engine behind LiteX's bus bridges: registers on a slave, and memory through a master."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import axi, csr_bus, stream, wishbone
from migen import ClockDomain, If, Replicate, Signal
from migen.fhdl.bitcontainer import log2_int

from litepqc.soc.export import axi4, migen_verilog
from litepqc.soc.export.ports import Port
from litepqc.soc.export.recovery import Recovery
from litepqc.soc.peripherals.memory import MemoryPort
from litepqc.soc.schemes.build import AnyMemory, AnySet
from litepqc.soc.schemes.peripheral import Accelerator

_WISHBONE = ("cyc", "stb", "we", "adr", "sel", "dat_w", "dat_r", "ack")
_LITE = {"aw": "addr", "w": "data strb", "b": "resp", "ar": "addr", "r": "data resp"}
_ADDRESS = "addr len size burst cache prot"
_FULL = {"aw": _ADDRESS, "w": "data strb last", "b": "", "ar": _ADDRESS, "r": "data"}
_WHOLE = {
    "aw": f"id {_ADDRESS} lock qos",
    "w": "data strb last",
    "b": "id resp",
    "ar": f"id {_ADDRESS} lock qos",
    "r": "id data resp last",
}


class BusEngine(LiteXModule):
    """An `Accelerator` whose registers and memory are on `bus`, which is wishbone, axi or axi4.

    Attributes:
        registers, offsets: The registers in order, and the byte address of each by its name.
    """

    def __init__(self, memory: AnyMemory, bus: str) -> None:
        self.cd_sys = ClockDomain()
        self._width, self._base = memory.profile.port_width, Signal(32)
        port = MemoryPort(memory.window.total_bytes, self._width)
        engine = Accelerator(memory, port, enabled=True)
        self._name = engine.scheme.name
        setattr(self, self._name, engine)
        self.registers = registers = engine.get_csrs(sort=True)
        self.offsets = {register.name: 4 * k for k, register in enumerate(registers)}
        self.bank = csr_bus.CSRBank(registers, bus=csr_bus.Interface(data_width=32))

        self._pins: dict[str, Any] = {
            "clk": self.cd_sys.clk,
            "rst": self.cd_sys.rst,
            "irq": engine.ev.irq,
            "base": self._base,
            "noise_valid": engine.noise.valid,
            "noise_ready": engine.noise.ready,
            "noise_data": engine.noise.data,
            "noise_failed": engine.noise_failed,
        }
        {"wishbone": self._add_wishbone, "axi": self._add_axi, "axi4": self._add_axi4}[bus](port)
        self.specials += engine.engine.instance(engine.scheme.module)

    @property
    def _accelerator(self) -> Accelerator:
        return getattr(self, self._name)

    def _buffered(self, port: MemoryPort) -> Any:  # noqa: ANN401 - a LiteX endpoint
        self.requests = stream.Buffer(port.request.description)
        self.comb += port.request.connect(self.requests.sink)
        return self.requests.source

    def _add_wishbone(self, port: MemoryPort) -> None:
        shift, request = log2_int(self._width // 8), self._buffered(port)
        slave = wishbone.Interface(adr_width=6)
        master = wishbone.Interface(self._width, adr_width=32 - shift)
        self.bridge = wishbone.Wishbone2CSR(slave, self.bank.bus)
        self.comb += [
            master.cyc.eq(request.valid),
            master.stb.eq(request.valid),
            master.we.eq(request.write),
            master.adr.eq(self._base[shift:] + request.address),
            master.sel.eq(Replicate(1, len(master.sel))),
            master.dat_w.eq(request.data),
            request.ready.eq(master.ack | master.err),
            port.response.valid.eq(request.valid & request.ready & ~request.write),
            port.response.data.eq(master.dat_r),
            port.idle.eq(~request.valid),
        ]
        for prefix, bus in (("s_wb", slave), ("m_wb", master)):
            self._pins |= {f"{prefix}_{name}": getattr(bus, name) for name in _WISHBONE}
        self._pins["m_wb_err"] = master.err

    def _add_axi(self, port: MemoryPort) -> None:
        slave, master = axi.AXILiteInterface(address_width=8), axi.AXIInterface(self._width)
        lite, request = axi.AXILiteInterface(self._width), self._buffered(port)
        self.bridge = axi.AXILite2CSR(slave, self.bank.bus)
        self.widener = axi.AXILite2AXI(lite, master)

        # AXI does not keep reads in order with writes, so each kind waits for the other to end.
        pending, writing = Signal(max=axi4.IN_FLIGHT + 1), Signal()
        allowed, sent_address, sent_data = Signal(), Signal(), Signal()
        address = self._base + (request.address << log2_int(self._width // 8))
        written = (sent_address | lite.aw.ready) & (sent_data | lite.w.ready)
        self.comb += [
            allowed.eq(
                request.valid
                & (pending != axi4.IN_FLIGHT)
                & ((pending == 0) | (writing == request.write))
            ),
            lite.ar.valid.eq(allowed & ~request.write),
            lite.ar.addr.eq(address),
            lite.aw.valid.eq(allowed & request.write & ~sent_address),
            lite.aw.addr.eq(address),
            lite.w.valid.eq(allowed & request.write & ~sent_data),
            lite.w.data.eq(request.data),
            lite.w.strb.eq(Replicate(1, len(lite.w.strb))),
            request.ready.eq(allowed & (request.write & written | ~request.write & lite.ar.ready)),
            lite.b.ready.eq(1),
            lite.r.ready.eq(1),
            port.response.valid.eq(lite.r.valid),
            port.response.data.eq(lite.r.data),
            port.idle.eq(~request.valid & (pending == 0)),
        ]
        self.sync += [
            pending.eq(pending + request.ready - (lite.b.valid | lite.r.valid)),
            If(lite.aw.valid & lite.aw.ready, sent_address.eq(1)),
            If(lite.w.valid & lite.w.ready, sent_data.eq(1)),
            If(request.ready, writing.eq(request.write), sent_address.eq(0), sent_data.eq(0)),
        ]
        self._add_channels("s_axi", slave, _LITE)
        self._add_channels("m_axi", master, _FULL)
        # The bridge calls writes bufferable, but a result must not precede its data.
        self._pins["m_axi_awcache"] = unbuffered = Signal(4)
        self.comb += unbuffered.eq(axi4.NOT_BUFFERABLE)

    def _add_axi4(self, port: MemoryPort) -> None:
        engine = self._accelerator.engine
        self.slave = slave = axi4.Slave(self.bank.bus, self.registers)
        self.recovery = recovery = Recovery(port, self._accelerator.memory_map.window)
        self.master = master = axi4.Master(recovery.memory, self._base)
        self.comb += [recovery.error.eq(master.error), recovery.busy.eq(engine["busy"])]
        engine.inputs["abort"] = engine["abort"] | recovery.abort
        self._add_channels("s_axi", slave.bus, _LITE)
        self._pins |= {"s_axi_awprot": slave.awprot, "s_axi_arprot": slave.arprot}
        self._add_channels("m_axi", master.bus, _WHOLE)

    def _add_channels(self, prefix: str, bus: object, channels: dict[str, str]) -> None:
        for channel, names in channels.items():
            for name in ("valid", "ready", *names.split()):
                self._pins[f"{prefix}_{channel}{name}"] = getattr(getattr(bus, channel), name)

    def set_strap(self, params: AnySet) -> None:
        self._accelerator.set_strap(params)

    def convert(self, module: str) -> tuple[str, list[Port]]:
        """Its Verilog, less the engine's own, and its ports."""
        return migen_verilog.convert(self, module, self._pins)
