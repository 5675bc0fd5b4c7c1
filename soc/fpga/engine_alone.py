"""An engine or any other core alone on a chip, with its ports at full width, to find its clock."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from amaranth import Cat, ClockDomain, ClockSignal, Module, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.errors import BuildError
from litepqc.cores.scheme import AnyMemory
from litepqc.cores.schemes import scheme_of
from litepqc.soc.bridge import flatten, to_verilog
from litepqc.soc.engine_verilog import elaborate
from litepqc.soc.fpga import ecp5
from litepqc.soc.fpga.boards import BOARDS, CLOCK_HZ, Size
from litepqc.soc.fpga.defaults import SEED
from litepqc.soc.toolchain.cache import Announce, cached, silent

_TOP = "wrapper"
_BOARD = BOARDS["ulx3s-85f"]
FPGA = _BOARD.fpga
_ANY_MHZ = 1


@dataclass(frozen=True)
class Routed(Size):
    mhz: float


class Wrapper(wiring.Component):
    """A core behind one shift register, from `i` to `o`, since its ports outnumber the pins.

    Each of its inputs comes from a stage of its own, and each output is added to one. So nothing in
    the core can be optimized away, and every path through its ports is timed.
    """

    clock: Signal
    i: Signal
    o: Signal

    def __init__(self, core: "wiring.Component[Any]") -> None:
        self._core: Any = core
        super().__init__({"clock": In(1), "i": In(1), "o": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m, reset = Module(), Signal()
        m.submodules.engine = engine = self._core
        m.domains.sync = ClockDomain()
        m.d.comb += [ClockSignal().eq(self.clock), ResetSignal().eq(reset)]
        ports = [port for port in flatten(engine.signature, engine) if port[0] != "activity"]
        inputs = Cat(reset, *(value for _, member, value in ports if member.flow == In))
        outputs = Cat(value for _, member, value in ports if member.flow == Out)

        stages = Signal(max(len(inputs), len(outputs)), reset_less=True)
        m.d.sync += stages.eq(Cat(self.i, stages) ^ outputs)
        m.d.comb += [inputs.eq(stages), self.o.eq(stages[-1])]
        return m


def route_engine(
    memory: AnyMemory, folder: Path, seed: int = SEED, progress: Announce = silent
) -> Routed:
    """Builds a `Wrapper` for the `FPGA` in `folder`, where its source and logs remain."""
    ecp5.require("nextpnr-ecp5")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BuildError(f"cannot build in {folder}: {error.strerror}") from error
    progress("Generating the wrapper's Verilog")
    verilog = elaborate(lambda each: Wrapper(scheme_of(each).engine(each)), memory, _TOP)
    return _route(verilog, folder, seed, CLOCK_HZ / 1e6, progress)


def clock_alone(core: "wiring.Component[Any]") -> float:
    """The MHz that it meets in a `Wrapper`, which are cached."""
    verilog, tools = to_verilog(Wrapper(core), _TOP), map(ecp5.version, ("yosys", "nextpnr-ecp5"))

    def build(folder: Path) -> None:
        mhz = _route(verilog, folder, SEED, _ANY_MHZ, silent).mhz
        (folder / "mhz").write_text(str(mhz))
        for netlist in (f"{_TOP}.json", f"{_TOP}_prepared.json", f"{_TOP}.config"):
            (folder / netlist).unlink()

    return float(
        (cached("clock", [verilog, ecp5.SYNTHESIS, SEED, *tools], build) / "mhz").read_text()
    )


def _route(verilog: str, folder: Path, seed: int, least_mhz: float, progress: Announce) -> Routed:
    (folder / f"{_TOP}.v").write_text(ecp5.without_zeroed_rams(verilog))
    progress("Synthesizing")
    if lacking := ecp5.synthesize(folder, [f"{_TOP}.v"], _TOP)[_TOP].lacks(_BOARD):
        raise BuildError(f"the core does not fit an {FPGA}: it needs {lacking}")
    progress("Placing and routing")
    options = ["--lpf-allow-unconstrained", "--freq", f"{least_mhz:g}"]
    size, mhz = ecp5.place_and_route(folder, _TOP, FPGA, seed, options)
    return Routed(**asdict(size), mhz=mhz)
