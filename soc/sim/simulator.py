"""The SoC under Verilator, behind a pseudo-terminal."""

import fcntl
import os
import socket
import subprocess
import tty
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from litepqc.cores.build import Build, check_schemes
from litepqc.cores.errors import BuildError
from litepqc.soc.engine_verilog import cores_version, engine_verilog, network_version
from litepqc.soc.fpga.boards import CLOCK_HZ, check_engine_clock, find_board
from litepqc.soc.fpga.routed import known_clock
from litepqc.soc.sim import verilator, waveforms
from litepqc.soc.sim.waveforms import Tracing
from litepqc.soc.sim.wrappers import PACED, QUICK_START, STRAP_BITS, wrapper
from litepqc.soc.toolchain.cache import (
    Announce,
    cached,
    code_version,
    package_folder,
    silent,
    stored,
)
from litepqc.soc.toolchain.failures import explain
from litepqc.soc.toolchain.firmware import build_firmware

CLOCKS = package_folder("litepqc.soc.sim") / "clocks.h"
HEADERS = [CLOCKS, *map(CLOCKS.with_name, ("ethernet.h", "network.h"))]
_NETWORK_BUFFER_BYTES = 2**22


@dataclass(frozen=True)
class Faults:
    """Broken hardware to simulate. None of it needs another build."""

    stuck_noise: bool = False
    """The noise source gives only zeros."""
    sdram_data: int = 0
    """A mask of the SDRAM's data lines that stay low."""
    sdram_address: int = 0
    """A mask of the SDRAM's address lines that stay low."""


class Wire(NamedTuple):
    """An open file that carries whole Ethernet frames, such as a TAP device's, and our address."""

    file: int
    ip: str
    port: int


class Simulator:
    """A simulated board. As a context manager it is built, unless cached, and runs.

    Its memory has no wait states, unless `board` names a board whose SoC and SDRAM to simulate.
    Bytes cross the serial line at once, unless `bit_level_uart` asks for that board's real UART,
    and its paced console. A board's noise comes at the real rate.
    A board's engine has the clock `clock_hz`, by default that of its bitstream if it is a known
    one, and its SDRAM has `sdram_rate`.
    It skips the self-test with which a board starts, and a DDR3's levelling, unless `self_test`.
    It stops when the context ends, or this process does. If there is a file `trace`, the engine's
    activity is written to it, in the form that harness.cpp describes. If there is a file
    `waveform`, the engine's signals are, as FST if its name ends so and otherwise as VCD.
    It has an engine for each of `builds`. They share a clock, and both files are of the first.

    With `ethernet` it has an address on loopback, or else that of a `Wire`. A round trip takes 100
    microseconds. If there is a file `traffic`, it gets the time of each frame, as network.h says.

    Attributes:
        port: The path of its serial port, while it runs. Clients may come and go.
    """

    port: str

    def __init__(
        self,
        builds: Sequence[Build],
        board: str | None = None,
        *,
        progress: Announce | None = None,
        bit_level_uart: bool = False,
        self_test: bool = False,
        faults: Faults | None = None,
        trace: Path | None = None,
        waveform: Path | None = None,
        clock_hz: int | None = None,
        sdram_rate: str | None = None,
        ethernet: bool | Wire = False,
        traffic: Path | None = None,
    ) -> None:
        self.builds, self.faults = builds, faults or Faults()
        self.board = None if board is None else find_board(board).with_sdram_rate(sdram_rate)
        self.board = self.board and self.board.with_ethernet(bool(ethernet))
        self._ethernet, self._traffic = ethernet, traffic
        if not self.board and (bit_level_uart or self.faults != Faults()):
            raise BuildError("only a board has a bit-level UART, or hardware that can be faulty")
        if not self.board and (clock_hz, sdram_rate) != (None, None):
            raise BuildError("only a board has a clock for its engine, or an SDRAM")
        check_schemes(build.params for build in self.builds)
        width = self.board and self.board.port_width
        self.memories = [build.memory(width) for build in builds]
        self._system_hz = self.board.system_hz if self.board else CLOCK_HZ
        usual = known_clock(self.board, *self.memories) if self.board else CLOCK_HZ
        self.clock_hz = usual if clock_hz is None else check_engine_clock(clock_hz)
        self._baudrate = self.board.baudrate if self.board and bit_level_uart else None
        self._progress, self._trace, self._self_test = progress or silent, trace, self_test
        self._waveform = waveform
        self._process: subprocess.Popen[bytes] | None = None

    def sources(self) -> Path:
        """A cached folder with the SoC's Verilog, less the engine, and the firmware's headers."""
        board, ethernet = self.board, bool(self._ethernet)
        plain = [replace(build, params=build.params.plain) for build in self.builds]

        def elaborate(folder: Path) -> None:
            self._progress("Generating the SoC")
            from litepqc.soc.sim.simulated_soc import SimulatedTarget

            SimulatedTarget(plain, board, self._baudrate, with_ethernet=ethernet).write(folder)

        versions = [code_version("litepqc.soc"), *(cores_version(b.params) for b in self.builds)]
        versions += [network_version()] * ethernet
        key = [plain, board, self._baudrate, package_folder("litepqc.cores") / "scheme.py"]
        return cached("soc", [*key, versions], elaborate)

    def build(self) -> tuple[Path, Path]:
        """The program, and the folder in which it finds its ROM.

        Each stage is cached by its own inputs. So a change to the firmware compiles no Verilog,
        and nor does a change to Python that leaves the Verilog as it was.
        """
        progress = self._progress
        # First, since the cores may refuse a profile.
        engine, *others = (engine_verilog(memory, progress) for memory in self.memories)
        tools = verilator.toolchain(progress)
        soc = self.sources()
        firmware = self._rom(soc)
        tracing = Tracing((), "")
        if self._waveform:
            tracing = waveforms.tracing(self._waveform, tools, progress)
            engine = waveforms.only_named_signals(engine)
        models = [
            tools.model("soc", [soc / "soc.v"], "-O2", progress),
            # Here -O2 would add more to the build than it saves in a run.
            tools.model(
                "accelerator", [soc / "accelerator.v", engine], "-O1", progress, tracing.flags
            ),
        ]
        further = {wrapper(place): source for place, source in enumerate(others, 1)}
        for name, source in further.items():
            models.append(tools.model(name, [soc / f"{name}.v", source], "-O1", progress))
        harness = _harness(further, tracing, ethernet=bool(self._ethernet))
        return tools.program(harness, models, progress, tracing.options, HEADERS), firmware

    def _rom(self, sources: Path) -> Path:
        return build_firmware(sources, self._progress)

    def _strap(self) -> int:
        strap = (not self._self_test) << QUICK_START | bool(self._baudrate) << PACED
        for place, build in enumerate(self.builds):
            strap |= build.scheme.form_of(build.params) << place * STRAP_BITS
        return strap

    def __enter__(self) -> Self:
        program, firmware = self.build()
        line, client = _open_terminal()
        opened = ExitStack()
        try:
            wire = self._wire(opened)
            tty.setraw(client)
            self.port = os.ttyname(client)
            arguments = [
                line,
                self._system_hz / self._baudrate if self._baudrate else 0,
                self._strap(),
                int(self.faults.stuck_noise),
                self.faults.sdram_data,
                self.faults.sdram_address,
                *(path.absolute() if path else "" for path in (self._trace, self._waveform)),
                self._system_hz,
                self.clock_hz,
                wire.file,
                int.from_bytes(socket.inet_aton(wire.ip), "little"),
                socket.htons(wire.port),
                self._traffic.absolute() if self._traffic else "",
            ]
            # The program ends when its standard input does. In a session of its own, it is spared
            # the Ctrl-C that is meant for a terminal program.
            self._process = subprocess.Popen(
                [program, *map(str, arguments)],
                cwd=firmware,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[line, wire.file] if self._ethernet else [line],
                start_new_session=True,
            )
        except OSError as error:
            raise BuildError(f"the simulator could not start: {error}") from error
        finally:
            os.close(client)
            os.close(line)
            opened.close()
        return self

    def _wire(self, opened: ExitStack) -> Wire:
        if isinstance(self._ethernet, Wire):
            return self._ethernet
        if not self._ethernet:
            return Wire(-1, "0.0.0.0", 0)
        loopback = opened.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        loopback.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _NETWORK_BUFFER_BYTES)
        loopback.bind(("127.0.0.1", 0))
        file = fcntl.fcntl(loopback, fcntl.F_DUPFD_CLOEXEC, 3)
        opened.callback(os.close, file)
        return Wire(file, *loopback.getsockname())

    def wait(self) -> None:
        """Blocks for as long as the simulator runs."""
        if self._process and (status := self._process.wait()) and self._process:
            raise BuildError(explain("the simulator", "", status))

    def __exit__(self, *exception: object) -> None:
        if process := self._process:
            self._process = None
            with process:
                try:
                    if self._waveform and not any(exception):
                        process.communicate()  # It then ends by itself, and closes the file.
                        if process.returncode:
                            raise BuildError(f"the simulator could not write {self._waveform}")
                finally:
                    process.kill()


def _harness(further: Collection[str], tracing: Tracing, *, ethernet: bool) -> Path:
    """harness.cpp, after lines that tell it of the `further` wrappers, a waveform and a network."""
    source = CLOCKS.with_name("harness.cpp")
    includes = "".join(f'#include "V{name}.h"\n' for name in further)
    calls = "".join(f" EACH({name})" for name in further)
    preface = f"{tracing.preface}{includes}#define FURTHER_ENGINES(EACH){calls}\n"
    preface += "#define ETHERNET\n" * ethernet
    return stored(source.name, preface + source.read_text())


def _open_terminal() -> tuple[int, int]:
    """A pseudo-terminal. Its near end must not take the number of a closed standard stream."""
    line, client = os.openpty()
    try:
        return fcntl.fcntl(line, fcntl.F_DUPFD_CLOEXEC, 3), client
    finally:
        os.close(line)
