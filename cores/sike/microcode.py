"""What the processor runs: tasks, which are lists of calls of routines, which have no branches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from amaranth.lib import enum

POINT = 4
"""The registers of a projective point: the real and the imaginary part of X, and those of Z."""


class Op(enum.Enum, shape=4):
    CONSTANT = 0
    """target = constant"""
    OFFSET = 1
    """target = x + constant"""
    SUM = 2
    """target = x + y"""
    DIFFERENCE = 3
    """target = x − y − 1 + constant"""
    START = 4
    """A multiplier begins x·y."""
    TAKE = 5
    """target = a multiplier's product"""
    RECEIVE = 6
    """target = the next number that comes in"""
    SEND = 7
    """x goes out."""
    CHOOSE = 8
    """The next secret bit becomes the choice."""


WRITING = tuple(each for each in Op if each not in (Op.START, Op.SEND, Op.CHOOSE))
"""Those that have a target."""


class Mode(enum.Enum, shape=2):
    FIXED = 0
    RELATIVE = 1
    """It is counted from the base of the call."""
    CHOSEN = 2
    """If the choice is set, it is in the other one of two neighbouring points."""
    SCRATCH = 3
    """It is counted from the first register that no routine names."""


class Address(NamedTuple):
    register: int
    mode: Mode = Mode.FIXED

    def plus(self, registers: int) -> "Address":
        return Address(self.register + registers, self.mode)


@dataclass(frozen=True)
class Instruction:
    """The next one follows after a `pause` of so many idle cycles."""

    op: Op
    x: Address = Address(0)  # noqa: RUF009 - it is a tuple
    y: Address = Address(0)  # noqa: RUF009
    target: Address = Address(0)  # noqa: RUF009
    constant: int = 0
    multiplier: int = 0
    pause: int = 0


@dataclass(frozen=True, eq=False)
class Routine:
    """All its results have been written by the time that its last pause ends."""

    instructions: tuple[Instruction, ...]

    @property
    def cycles(self) -> int:
        return sum(1 + each.pause for each in self.instructions)

    def reach(self, *modes: Mode) -> int:
        """One more than its highest register of these `modes`."""
        addresses = (address for i in self.instructions for address in (i.x, i.y, i.target))
        return max((each.register + 1 for each in addresses if each.mode in modes), default=0)


class Call(NamedTuple):
    """It runs `times` in a row, and the `base` moves on by `stride` after each."""

    routine: Routine
    times: int = 1
    base: int = 0
    stride: int = 0

    @property
    def reach(self) -> int:
        """One more than its highest register, but for the scratch."""
        last_base = self.base + self.stride * (self.times - 1)
        relative = last_base + self.routine.reach(Mode.RELATIVE)
        return max(relative, self.routine.reach(Mode.FIXED, Mode.CHOSEN))


Task = Sequence[Call]


def cycles_of(task: Task) -> int:
    """If it never has to wait for a port."""
    return sum(call.times * call.routine.cycles for call in task)
