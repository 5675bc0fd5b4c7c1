"""Memories that map straight to an FPGA's RAM."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from amaranth import Module
from amaranth.lib import memory

ReadPort: TypeAlias = "memory.ReadPort[Any, Any]"
WritePort: TypeAlias = "memory.WritePort[Any, Any]"


def ram(shape: Any, depth: int, *, persistent: bool = False, zero_in_reset: bool = False) -> Any:  # noqa: ANN401 - the stubs' `Memory` is generic
    """A `Memory` whose owner never uses a word read in the cycle in which it is written.

    Saying so spares the logic with which yosys would make that case predictable. The flags are for
    `wipe.Wiped`: a `persistent` RAM outlasts the use of its core, and one whose write data are
    `zero_in_reset` needs no gates on them.
    """
    attrs: dict[str, Any] = {"no_rw_check": 1}
    attrs |= {"persistent": int(persistent), "zero_in_reset": int(zero_in_reset)}
    return memory.Memory(shape=shape, depth=depth, init=[], attrs=attrs)


def rom(m: Module, name: str, shape: Any, rows: Sequence[Any]) -> Any:  # noqa: ANN401
    """The read port of a new table in `m`, which gives a row a cycle after its address."""
    m.submodules[name] = table = memory.Memory(shape=shape, depth=len(rows), init=rows)
    return table.read_port()
