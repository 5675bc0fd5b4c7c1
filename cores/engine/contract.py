"""All that the supervisor, the registers and the export know of an engine."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar

from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.memory_port import memory_port
from litepqc.cores.engine.operations import Operation, Status

ALIGNMENT = 64
"""Buffers begin at a multiple of this many bytes, and the engine may write up to the next one.

A port with longer words raises that: see `Window.alignment`.
"""
WIDEST_PORT = 2**14
"""In bits. The longest code has that length, so any row of a key fits one word."""

GENERAL_OPERATIONS = {
    name: Operation[name].value for name in ("STIR", "HARVEST", "LOCK", "ZEROIZE", "RANDOM")
}
GENERAL_STATUSES = {
    each.name: each.value
    for each in Status
    if each not in (Status.BAD_INDEX, Status.BAD_SIGNATURE, Status.FAULT)
}
"""Every scheme has these, since the shell and the firmware use them."""

_Operation = TypeVar("_Operation", bound=Enum)


def command_layout(operation: type[Enum], *flags: str) -> data.StructLayout:
    """`public_key`, `input` and `output` are byte addresses on the memory port."""
    bits = dict.fromkeys([*flags, "supplied"], 1)
    addresses = dict.fromkeys(["public_key", "input", "output"], 32)
    return data.StructLayout({"operation": operation, **bits, **addresses, "length": 16})


def result_layout(status: type[Enum]) -> data.StructLayout:
    return data.StructLayout({"status": status, "attempts": 16, "cycles": 32})


def limits_above(cycles: Mapping[_Operation, int], margin: int) -> dict[_Operation, int]:
    """For each operation, a power of two above twice the sum of its `cycles` and the `margin`."""
    return {name: 1 << (2 * (bound + margin)).bit_length() for name, bound in cycles.items()}


def check_operations(operations: Collection[Enum], optional: Sequence[Enum]) -> None:
    """Raises a `ValueError` unless `operations` are one or more of the `optional` ones."""
    if not operations or not set(operations) <= set(optional):
        *most, last = (each.name for each in optional)
        raise ValueError(f"operations must be some of {', '.join(most)} and {last}")


def check_counts(profile: object, allowed: Mapping[str, Sequence[int]]) -> None:
    """Raises a `ValueError` unless each of these settings has one of its `allowed` values."""
    for key, counts in allowed.items():
        if (count := getattr(profile, key)) not in counts:
            *most, last = counts
            raise ValueError(f"{key} must be {', '.join(map(str, most))} or {last}, not {count}")


def check_port(width: int, widest: int, buffer_bytes: int) -> None:
    """Raises a `ValueError` unless an engine can have this port, and these buffers behind it."""
    if not 16 <= width <= widest or width.bit_count() != 1:
        raise ValueError(f"port_width={width} must be a power of two from 16 to {widest}")
    alignment = Window(width, buffer_bytes, buffer_bytes).alignment
    if buffer_bytes <= 0 or buffer_bytes % alignment:
        raise ValueError(f"buffer_bytes={buffer_bytes} must be a positive multiple of {alignment}")


@dataclass(frozen=True)
class Window:
    """The `total_bytes` behind a port of `width` bits. Commands may name the first few."""

    width: int
    buffer_bytes: int
    total_bytes: int

    @property
    def word_bytes(self) -> int:
        return self.width // 8

    @property
    def alignment(self) -> int:
        """Of buffers, in bytes. Words are written whole, so no two buffers may share one."""
        return max(ALIGNMENT, self.word_bytes)

    @property
    def address_width(self) -> int:
        """Bits in a word address."""
        return (ceil_div(self.total_bytes, self.word_bytes) - 1).bit_length()


@dataclass(frozen=True)
class Contract:
    """An engine, as seen from outside.

    Attributes:
        command, result: From `command_layout` and `result_layout`.
        activity: The flags of the stages that a profiler can watch.
        time_limits: For each operation, the cycles that one attempt may take: a power of two.
            Those in which it only waits for the memory or for noise are not counted.
    """

    command: data.StructLayout
    result: data.StructLayout
    activity: Any
    window: Window
    time_limits: Mapping[Any, int]

    def __post_init__(self) -> None:
        for kind, shared, general in (
            (self.operation, Operation, GENERAL_OPERATIONS),
            (self.status, Status, GENERAL_STATUSES),
        ):
            own = {member.name: member.value for member in kind}
            for name, member in shared.__members__.items():
                if (name in own or name in general) and own.get(name) != member.value:
                    raise ValueError(f"{kind.__name__}.{name} must be {member} in every scheme")

    @property
    def operation(self) -> Any:  # noqa: ANN401 - each scheme has its own members
        """The scheme's enumeration of operations."""
        return self.command["operation"].shape

    @property
    def status(self) -> Any:  # noqa: ANN401
        """The scheme's enumeration of statuses."""
        return self.result["status"].shape

    @property
    def signature(self) -> wiring.Signature:
        return wiring.Signature(
            {
                "command": In(stream.Signature(self.command)),
                "result": Out(stream.Signature(self.result)),
                "abort": In(1),
                "busy": Out(1),
                "has_key": Out(1),
                "locked": Out(1),
                "activity": Out(self.activity),
                "memory": Out(memory_port(self.window.address_width, self.window.width)),
                "noise": In(stream.Signature(8)),
                "noise_failed": In(1),
            }
        )
