"""What is asked of a target, and what comes of running it."""

from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import Path

from litepqc.cores.build import Build
from litepqc.soc.fpga.engine_clock import Tuning
from litepqc.soc.fpga.sharing import EngineRequest

LOG = "litex.log"
DRAFTS = Path("software")
"""The folder of the register maps, until there is a bitstream to go with them."""
REGISTER_MAPS = {"csr_csv": "csr.csv", "csr_json": "csr.json"}
"""By their arguments to LiteX's `Builder`."""


@dataclass(frozen=True)
class Job:
    target: str
    """A module of `litex_boards.targets`, or the path of a script."""
    options: tuple[str, ...]
    """The target's own."""
    requests: list[EngineRequest]
    folder: Path
    seed: int
    allow_bridge: bool
    clock_hz: int | None
    """The engines', if the user has chosen it."""
    generate_only: bool
    ip: IPv4Address | None = None
    """The address of the link over Ethernet, if it is to have that."""


@dataclass(frozen=True)
class EngineClock:
    """One of the engines' own."""

    tuning: Tuning
    wanted: int | None
    """The job's clock, as nearly as the PLL can make it."""
    in_sources: int
    """If the job routes them, the clock is set again after that."""


@dataclass(frozen=True)
class Project:
    """A SoC with its engines, whose BIOS is compiled and whose Verilog is written."""

    device: str
    builds: list[Build]
    has_firmware: bool
    """Whether ours suits its CPU."""
    system_hz: int
    engine_clock: EngineClock | None
    """None if the engines have the system's."""
    port: str
    """The usual name of its serial port, for litex_term."""
    baudrate: int
    script: Path
    """LiteX's script for the FPGA tools."""
    bitstream: Path
    loader: list[str]
    """The command that loads the bitstream."""
    loader_note: str
    """What to know before running that, if anything."""
    notes: list[str]
    """What the user should know."""

    @property
    def clock_hz(self) -> int:
        """The engines', in the sources."""
        return self.engine_clock.in_sources if self.engine_clock else self.system_hz
