"""The SoC as harness.cpp expects it: the Verilog module `soc`, and one for each engine.

They are verilated apart, so that the harness can leave an engine alone while it is idle.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.cores.uart import RS232PHY, RS232PHYModel
from litex.soc.interconnect import stream
from migen import Cat, ClockDomain, If, Signal

from litepqc.cores.build import Build
from litepqc.soc.engine import engines_of, memory_of
from litepqc.soc.fpga.boards import USUAL_IP, Board
from litepqc.soc.own_soc import OwnSoc
from litepqc.soc.peripherals.accelerator import Accelerator
from litepqc.soc.peripherals.ddr3 import Ddr3
from litepqc.soc.peripherals.noise import share_noise
from litepqc.soc.peripherals.sdram import Sdram
from litepqc.soc.sim.memory_models import Ddr3Model, SdramModel
from litepqc.soc.sim.wrappers import PACED, QUICK_START, STRAP_BITS, wrapper
from litepqc.soc.toolchain.firmware import without_comments
from litepqc.soc.toolchain.litex_versions import simulation_options

_BYTE_PINS = {"valid": 1, "ready": 1, "data": 8}


def _request(platform: SimPlatform, name: str, widths: int | dict[str, int]) -> Any:  # noqa: ANN401
    """New pins of the top module: one signal, or a record of them."""
    if isinstance(widths, int):
        platform.add_extension([(name, 0, Pins(widths))])
    else:
        platform.add_extension([(name, 0, *(Subsignal(k, Pins(n)) for k, n in widths.items()))])
    return platform.request(name)


def harness_pins(platform: SimPlatform, engines: int = 2) -> dict[str, Any]:
    """With room for that many `engines`."""
    serial = {f"{end}_{pin}": n for end in ("source", "sink") for pin, n in _BYTE_PINS.items()}
    pins = {
        "clk": 1,
        "engine_clk": 1,
        "serial": serial,
        "line": {"rx": 1, "tx": 1},
        "noise": 8,
        "strap": engines * STRAP_BITS,
        "stuck": {"data": 32, "address": 16},
        "two_clocks": 1,
        "awake": engines,
        "working": 1,
    }
    return {name: _request(platform, name, widths) for name, widths in pins.items()}


def expose_engine(soc: Any, pins: dict[str, Any], engines: Sequence[Accelerator] = ()) -> None:  # noqa: ANN401
    """Puts on pins the ports of the `engines` that `add_engine` has left out, by default all."""
    engines, working = engines or engines_of(soc), []
    if engines[0].domain != "sys":
        soc.clock_domains += (domain := ClockDomain(engines[0].domain, reset_less=True))
        soc.comb += [domain.clk.eq(pins["engine_clk"]), pins["two_clocks"].eq(1)]
    for k, accelerator in enumerate(engines):
        inputs = Cat(*accelerator.engine.inputs.values())
        outputs = Cat(*accelerator.engine.outputs.values())
        strap = accelerator.strap.fields
        forms = enumerate(accelerator.scheme.forms, k * STRAP_BITS)
        soc.comb += [
            _request(soc.platform, f"to_{wrapper(k)}", _padded(len(inputs))).eq(inputs),
            outputs.eq(_request(soc.platform, f"from_{wrapper(k)}", _padded(len(outputs)))),
            *(getattr(strap, form.name).eq(pins["strap"][bit]) for bit, form in forms),
            strap.quick_start.eq(pins["strap"][QUICK_START]),
            pins["awake"][k].eq(accelerator.awake),
        ]
        computing = accelerator.status.fields.busy & ~accelerator.engine["rst"]
        working.append(computing | memory_of(soc, accelerator).bus.cyc)
    soc.comb += pins["working"].eq(Cat(working) != 0)


def add_ethernet(soc: Any) -> None:  # noqa: ANN401
    """The harness chooses the address, whatever the firmware writes."""
    from litepqc.soc.network import add_network  # Only a SoC with a network needs LiteEth.
    from litepqc.soc.sim import ethernet

    pins = _request(soc.platform, "ethernet", ethernet.PINS)
    soc.ethphy = ethernet.PhyModel(pins)
    network = add_network(soc, soc.ethphy, USUAL_IP)
    for register, pin in ((network.ip, pins.ip), (network.port, pins.port)):
        soc.comb += [register.we.eq(1), register.dat_w.eq(pin)]


def write_verilog(soc: Any, folder: Path, engines: Sequence[Accelerator] = ()) -> None:  # noqa: ANN401
    """Writes the modules of a finalized `soc`, less the `engines` that it exposes."""
    fragment = soc.get_fragment()
    soc.platform.finalize(fragment)
    verilog = soc.platform.get_verilog(fragment, name="soc", **simulation_options())
    text = without_comments(verilog.main_source).replace("soc_rom.init", "rom.init")
    libraries = [Path(path).read_text() for path, *_ in soc.platform.sources]
    # The CPU marks signals for a debugger, which keeps Verilator from optimising them away.
    text = "\n".join([text, *libraries]).replace("/* verilator public */", "")
    (folder / "soc.v").write_text(text)
    for k, accelerator in enumerate(engines or engines_of(soc)):
        (folder / f"{wrapper(k)}.v").write_text(_wrapped(wrapper(k), accelerator))


class SimulatedTarget(OwnSoc):
    """`OwnSoc` with models of its memory and its line, and with the engine's ports on pins."""

    def __init__(
        self,
        builds: Sequence[Build],
        board: Board | None,
        baudrate: int | None,
        *,
        with_ethernet: bool = False,
    ) -> None:
        platform = SimPlatform("simulator", [])
        pins = harness_pins(platform, max(2, len(builds)))
        phy = (
            RS232PHY(pins["line"], board.system_hz, baudrate)
            if board and baudrate
            else RS232PHYModel(pins["serial"])
        )
        if board and board.has_ddr3:
            model = Ddr3Model(board, pins["stuck"], ~pins["strap"][QUICK_START])
            sdram = Ddr3(model, model.chip)
        else:
            model = board and SdramModel(board, pins["stuck"])
            sdram = Sdram(model, model.chip) if model else None
        super().__init__(platform, builds, board, phy, sdram, simulated=True)
        self._exposed = [getattr(self, build.scheme.name) for build in builds]
        self.crg = CRG(pins["clk"])
        self.comb += self.serial.hurry.eq(~pins["strap"][PACED])
        if board:
            self.ddrphy = model  # LiteX's code knows a PHY's registers by this name.
            self.add_noise(pins["noise"][0])
            self.add_status_led()
        else:
            self._add_perfect_noise(pins["noise"])
        if with_ethernet:
            add_ethernet(self)
        expose_engine(self, pins, self._exposed)
        if isinstance(sdram, Ddr3):
            self.comb += If(~sdram.started, pins["working"].eq(1))

    def _add_perfect_noise(self, random: Signal) -> None:
        self.noise = stream.Buffer([("data", 8)])
        self.comb += [self.noise.sink.valid.eq(1), self.noise.sink.data.eq(random)]
        share_noise(self, self.noise.source, 0, engines_of(self))

    def write(self, folder: Path) -> None:
        """Writes the firmware's headers, and Verilog for all but the engine itself."""
        self.write_headers(folder)
        write_verilog(self, folder, self._exposed)


def _padded(width: int) -> int:
    """Verilator makes an array of any port of over 64 bits, so the harness sees only arrays."""
    return max(width, 65)


def _wrapped(top: str, accelerator: Accelerator) -> str:
    """The engine between two vectors. Its inputs are sampled from the SoC just after each edge.

    They all come from registers there, so no cycle is added. Verilator then evaluates the engine's
    logic once a cycle, and not again whenever an input may have changed. The other outputs are for
    the harness's trace.
    """
    engine, wires, widths = accelerator.engine, {"clk": "clk"}, []
    for vector, ports in (("sampled", engine.inputs), ("o", engine.outputs)):
        offset = 0
        for name, signal in ports.items():
            wires[name] = f"{vector}[{offset} +: {len(signal)}]"
            offset += len(signal)
        widths.append(_padded(offset))
    i, o = (f"[{width - 1}:0]" for width in widths)
    connections = (f".{name}({wire})" for name, wire in wires.items())
    return (
        "`timescale 1ns / 1ps\n"
        f"module {top}(input clk, input {i} i, output {o} o,\n"
        "    output begins, output ends, output [3:0] operation, output [31:0] activity);\n"
        f"  reg {i} sampled = 1;\n"
        "  always @(posedge clk) sampled <= i;\n"
        f"  {accelerator.scheme.module} engine({', '.join(connections)});\n"
        f"  assign begins = {wires['command__valid']} & {wires['command__ready']};\n"
        f"  assign ends = {wires['result__valid']};\n"
        f"  assign operation = {wires['command__payload']};\n"  # It is the lowest field.
        f"  assign activity = {wires['activity']};\n"
        "endmodule\n"
    )
