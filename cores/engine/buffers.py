"""The check that keeps a command inside the memory that it may name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from amaranth import Module, Signal, Value
from amaranth.utils import ceil_log2, exact_log2

from litepqc.cores.engine.contract import Window


@dataclass(frozen=True)
class Extent:
    """The `size` bytes that a command reads or writes at one of its addresses, `when` it does."""

    size: Value | int
    when: Value | int = 1

    @property
    def largest(self) -> int:
        return self.size if isinstance(self.size, int) else 2 ** len(self.size)


Extents = Mapping[str, Extent]
"""By the name of the command's field that has the address."""


def bad_address(m: Module, window: Window, command: Any, uses: Mapping[Any, Extents]) -> Signal:  # noqa: ANN401
    """A register: whether a buffer that the `command`'s operation `uses` is misplaced."""
    alignment = window.alignment
    low, high = exact_log2(alignment), ceil_log2(window.buffer_bytes)
    buffers = [name for name, _ in command.shape() if any(name in each for each in uses.values())]
    used = {name: Signal(name=f"{name}_used") for name in buffers}
    largest = max(extent.largest for each in uses.values() for extent in each.values())
    blocks = {
        name: Signal(range(largest // alignment + 2), name=f"{name}_blocks") for name in buffers
    }

    with m.Switch(command.operation):
        for operation in sorted(filter(uses.get, uses), key=lambda each: each.value):
            with m.Case(operation):
                for name, extent in uses[operation].items():
                    rounded_up = (extent.size + (alignment - 1)) >> low
                    m.d.comb += [used[name].eq(extent.when), blocks[name].eq(rounded_up)]

    bad = Signal()
    m.d.sync += bad.eq(0)
    for name in buffers:
        address = command[name]
        overruns = address[low:high] + blocks[name] > window.buffer_bytes // alignment
        with m.If(used[name] & (address[:low].any() | address[high:].any() | overruns)):
            m.d.sync += bad.eq(1)
    return bad
