"""A KEM's usual operations, and the rest of the interface of one that needs nothing of its own.

Such a KEM has one form, refuses no key and never tries again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from amaranth.lib import enum

from litepqc.cores.engine.contract import (
    Contract,
    Window,
    check_counts,
    check_operations,
    check_port,
    command_layout,
    limits_above,
    result_layout,
)

PORT_WIDTHS = 16, 32, 64, 128, 256, 512
_STEPS = 2048  # Covers the program's own steps, the short hashes and the wipe.

_Set = TypeVar("_Set")
_Profile = TypeVar("_Profile")


class Operation(enum.Enum, shape=4):
    """`engine.operations` says what they mean."""

    KEYGEN, ENCAP, DECAP, LOAD_KEY, EXPORT_KEY, STIR, HARVEST, LOCK, ZEROIZE = range(1, 10)
    FINGERPRINT, RANDOM = 12, 13


class Status(enum.Enum, shape=4):
    OK, BAD_OPERATION, BAD_ADDRESS, NO_KEY, NOT_SEEDED = range(5)
    NOISE_FAILED, LOCKED, ABORTED, TIMED_OUT = range(7, 11)


COMMAND, RESULT = command_layout(Operation), result_layout(Status)

KEM = (Operation.KEYGEN, Operation.ENCAP, Operation.DECAP)
"""Those that an engine may be built with or without. Only DECAP brings LOAD_KEY."""


@dataclass(frozen=True)
class KemMemory(Generic[_Set, _Profile]):
    """The `buffer_bytes` behind the port of an engine that has the logic for `operations`.

    A scheme's `MemoryMap` is a subclass of its own, since that type tells the scheme.

    Attributes:
        activity_type: The flags of the stages that a profiler can watch.
        counts: The values that each setting of a profile may have.
    """

    activity_type: ClassVar[Any]
    counts: ClassVar[Mapping[str, Sequence[int]]]

    params: _Set
    profile: _Profile
    buffer_bytes: int = 2**13
    operations: tuple[Operation, ...] = KEM

    @property
    def window(self) -> Window:
        profile: Any = self.profile
        return Window(profile.port_width, self.buffer_bytes, self.buffer_bytes)

    @property
    def contract(self) -> Contract:
        """Raises a `ValueError` if no such engine can be built."""
        check_operations(self.operations, KEM)
        check_port(self.window.width, PORT_WIDTHS[-1], self.buffer_bytes)
        check_counts(self.profile, self.counts)
        cycles = self.most_cycles()
        limits = limits_above({each: cycles.get(each, 0) for each in Operation}, _STEPS)
        return Contract(COMMAND, RESULT, self.activity_type, self.window, limits)

    def most_cycles(self) -> Mapping[Operation, int]:
        """A bound for each operation that takes more than a few short hashes."""
        raise NotImplementedError
