"""Memories that map straight to an FPGA's RAM."""

from typing import Any

from amaranth.lib.memory import Memory


def ram(shape: Any, depth: int) -> Any:  # noqa: ANN401 - the stubs' `Memory` is generic
    """A `Memory` whose owner never uses a word read in the cycle in which it is written.

    Saying so spares the logic with which yosys would make that case predictable.
    """
    attrs: dict[str, Any] = {"no_rw_check": 1}
    return Memory(shape=shape, depth=depth, init=[], attrs=attrs)
