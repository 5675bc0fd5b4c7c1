"""The engine on Wishbone or AXI: registers on a slave, and memory through a master."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import csr_bus, stream, wishbone
from migen import ClockDomain, Mux, Replicate, Signal
from migen.fhdl.bitcontainer import log2_int

from litepqc.cores.build import Build
from litepqc.soc.export import axi4, migen_verilog
from litepqc.soc.export.ports import Port
from litepqc.soc.export.recovery import Recovery
from litepqc.soc.peripherals.accelerator import Accelerator
from litepqc.soc.peripherals.memory import MemoryPort

_WISHBONE = ("cyc", "stb", "we", "adr", "sel", "dat_w", "dat_r", "ack")
_LITE = {"aw": "addr", "w": "data strb", "b": "resp", "ar": "addr", "r": "data resp"}
_ADDRESS = "addr len size burst cache prot"
_FULL = {
    "aw": f"id {_ADDRESS} lock qos",
    "w": "data strb last",
    "b": "id resp",
    "ar": f"id {_ADDRESS} lock qos",
    "r": "id data resp last",
}


class BusEngine(LiteXModule):
    """An `Accelerator` whose registers and memory are on `bus`, which is wishbone, or else AXI4.

    Attributes:
        registers, offsets: The registers in order, and the byte address of each by its name.
    """

    def __init__(self, build: Build, bus: str) -> None:
        self.cd_sys = ClockDomain()
        memory = build.memory()
        self._width, self._base = memory.profile.port_width, Signal(32)
        port = MemoryPort(memory.window.total_bytes, self._width)
        engine = Accelerator(memory, port, enabled=True)
        setattr(self, engine.scheme.name, engine)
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
        self.recovery = recovery = Recovery(port, memory.window)
        self.comb += recovery.busy.eq(engine.engine["busy"])
        engine.engine.inputs["abort"] = engine.engine["abort"] | recovery.abort
        (self._add_wishbone if bus == "wishbone" else self._add_axi)(recovery.memory)
        self.specials += engine.engine.instance(engine.scheme.module)
        engine.set_strap(build.params)

    def _add_wishbone(self, port: MemoryPort) -> None:
        self.requests = stream.Buffer(port.request.description)
        shift, request = log2_int(self._width // 8), self.requests.source
        slave = wishbone.Interface(adr_width=6)
        master = wishbone.Interface(self._width, adr_width=32 - shift)
        self.bridge = wishbone.Wishbone2CSR(slave, self.bank.bus)
        self.comb += [
            port.request.connect(self.requests.sink),
            master.cyc.eq(request.valid),
            master.stb.eq(request.valid),
            master.we.eq(request.write),
            master.adr.eq(self._base[shift:] + request.address),
            master.sel.eq(Replicate(1, len(master.sel))),
            master.dat_w.eq(request.data),
            request.ready.eq(master.ack | master.err),
            self.recovery.error.eq(request.valid & master.err),
            port.response.valid.eq(request.valid & request.ready & ~request.write),
            port.response.data.eq(Mux(master.err, 0, master.dat_r)),
            port.idle.eq(~request.valid),
        ]
        for prefix, bus in (("s_wb", slave), ("m_wb", master)):
            self._pins |= {f"{prefix}_{name}": getattr(bus, name) for name in _WISHBONE}
        self._pins["m_wb_err"] = master.err

    def _add_axi(self, port: MemoryPort) -> None:
        self.slave = slave = axi4.Slave(self.bank.bus, self.registers)
        self.master = master = axi4.Master(port, self._base)
        self.comb += self.recovery.error.eq(master.error)
        self._add_channels("s_axi", slave.bus, _LITE)
        self._pins |= {"s_axi_awprot": slave.awprot, "s_axi_arprot": slave.arprot}
        self._add_channels("m_axi", master.bus, _FULL)

    def _add_channels(self, prefix: str, bus: object, channels: dict[str, str]) -> None:
        for channel, names in channels.items():
            for name in ("valid", "ready", *names.split()):
                self._pins[f"{prefix}_{channel}{name}"] = getattr(getattr(bus, channel), name)

    def convert(self, module: str) -> tuple[str, list[Port]]:
        """Its Verilog, less the engine's own, and its ports."""
        return migen_verilog.convert(self, module, self._pins)
