"""Any scheme's engine as Verilog, which is cached."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from litepqc.cores.errors import refusals
from litepqc.cores.scheme import AnyMemory, AnySet, Memory
from litepqc.cores.schemes import scheme_of
from litepqc.soc.bridge import to_verilog
from litepqc.soc.toolchain.cache import Announce, cached, code_version, package_folder, silent

SHARED_CORES = tuple(
    f"litepqc.cores.{name}" for name in ("common", "hashes", "ntt", "masking", "engine")
)


def engine_verilog(memory: AnyMemory, progress: Announce = silent) -> Path:
    """A cached file that holds the scheme's `module`."""
    scheme = scheme_of(memory)
    name = f"{scheme.module}.v"

    def build(folder: Path) -> None:
        progress("Generating the engine's Verilog")
        (folder / name).write_text(elaborate(scheme.engine, memory, scheme.module))

    converter = package_folder("litepqc.soc") / "bridge.py"
    return cached("engine", [memory, cores_version(memory), converter, scheme.module], build) / name


def elaborate(design: Callable[[Memory], Any], memory: Memory, top: str) -> str:
    """The Verilog of a `design` that holds an engine."""
    return refusals(memory.profile, lambda: to_verilog(design(memory), top))


def network_version() -> str:
    """A hash of the cores that Ethernet takes."""
    return code_version(*(f"litepqc.cores.{name}" for name in ("common", "cipher", "network")))


def cores_version(part: AnySet | AnyMemory) -> str:
    """A hash of the shared cores, and of those of the scheme that a set or a memory map is of."""
    return code_version(*SHARED_CORES, scheme_of(part).package)
