"""What the simulator's build needs in order to write the engine's waveform."""

import re
from dataclasses import dataclass
from pathlib import Path

from litepqc.soc.sim.verilator import Toolchain
from litepqc.soc.toolchain import conda
from litepqc.soc.toolchain.cache import Announce, cached, stored

_WIDEST = ("--trace-max-width", "1024")
_NAMELESS = re.compile(r"(?m)^  (?:reg|wire) (?:\[\d+:0\] )?\\\$.*?;")


@dataclass(frozen=True)
class Tracing:
    """Verilator's `flags`, the harness's `preface`, and the C++ compiler's `options`."""

    flags: tuple[str, ...]
    preface: str
    options: tuple[str, ...] = ()


def tracing(waveform: Path, chain: Toolchain, progress: Announce) -> Tracing:
    """For FST if the name ends so, and otherwise for VCD."""
    if waveform.suffix.lower() != ".fst":
        return Tracing(("--trace", *_WIDEST), _preface("Vcd"))
    return Tracing(("--trace-fst", *_WIDEST), _preface("Fst"), _compressors(chain, progress))


def only_named_signals(engine: Path) -> Path:
    """The same Verilog, but the wires that Amaranth has made up are left out of a waveform."""
    hidden = r"/*verilator tracing_off*/\g<0>/*verilator tracing_on*/"
    return stored(engine.name, _NAMELESS.sub(hidden, engine.read_text()))


def _preface(kind: str) -> str:
    return f'#define WAVEFORM Verilated{kind}C\n#include "verilated_{kind.lower()}_c.cpp"\n'


def _compressors(chain: Toolchain, progress: Announce) -> tuple[str, ...]:
    """FST needs zlib, and in later versions of Verilator also LZ4."""
    if not chain.prefix:
        return ("-lz", "-llz4") if chain.has_header("fstcpp") else ("-lz",)

    def install(prefix: Path) -> None:
        progress("Installing zlib and LZ4 from conda-forge")
        conda.install(prefix, ["zlib", "lz4-c", "lz4-c-static"], "FST needs zlib and LZ4")

    prefix = cached("tools", ["fst"], install)
    return f"-I{prefix}/include", f"{prefix}/lib/libz.a", f"{prefix}/lib/liblz4.a"
