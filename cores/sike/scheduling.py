"""Turns a traced formula into a routine: a cycle for each instruction, and then registers."""

from collections.abc import Callable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import count, pairwise
from typing import NamedTuple

from litepqc.cores.sike import multiplier
from litepqc.cores.sike.microcode import WRITING, Address, Instruction, Mode, Op, Routine
from litepqc.cores.sike.radix import Radix
from litepqc.cores.sike.tracing import Number, Trace

LATENCY = 5
"""The cycles from an instruction to the first that can read its result."""


class _Slot(NamedTuple):
    """What is issued in one cycle. A product has a slot for its START and one for its TAKE."""

    op: Op
    number: Number
    multiplier: int = 0

    @property
    def operands(self) -> tuple[Number, ...]:
        return () if self.op == Op.TAKE else self.number.operands

    @property
    def writes(self) -> bool:
        return self.op in WRITING


@dataclass(frozen=True)
class Scheduler:
    """For a processor with so many `multipliers`."""

    radix: Radix
    multipliers: int

    def routine(self, formula: Callable[[Trace], None]) -> Routine:
        formula(trace := Trace(self.radix))
        return _with_registers(trace, self._slots(self._waits(trace)))

    @property
    def _to_take(self) -> int:
        """From START to TAKE. The first uses its multiplier a cycle later than the second does."""
        return multiplier.latency(self.radix) + 1

    def _latency(self, number: Number) -> int:
        return LATENCY + self._to_take * (number.op == Op.START)

    def _waits(self, trace: Trace) -> dict[Number, dict[Number, int]]:
        """For each result that is needed, by how many cycles it must follow which others."""
        needed = {*trace.writes.values(), *trace.actions}
        for number in reversed(trace.results.values()):
            needed.update(number.operands * (number in needed))
        numbers = [each for each in trace.results.values() if each in needed]
        choices = {each: 1 for each in trace.actions if each.op == Op.CHOOSE}
        waits = {each: {} if each in choices else {**choices} for each in numbers}
        for address, number in trace.writes.items():
            old = trace.reads.get(address)
            waits[number] |= {n: 1 for n in numbers if old in n.operands and n is not number}
        for number in numbers:
            waits[number] |= {each: self._latency(each) for each in number.operands if each.op}
        return waits

    def _urgency(self, waits: dict[Number, dict[Number, int]]) -> dict[Number, int]:
        """The cycles of the longest chain that begins with each."""
        chains = {number: self._latency(number) for number in waits}
        try:
            ordered = [*TopologicalSorter(waits).static_order()]
        except CycleError:
            raise ValueError("each of two results needs the old value of the other") from None
        for number in reversed(ordered):
            for earlier, cycles in waits[number].items():
                chains[earlier] = max(chains[earlier], cycles + chains[number])
        return chains

    def _slots(self, waits: dict[Number, dict[Number, int]]) -> dict[int, _Slot]:
        """Each cycle goes to the most urgent instruction that can be issued in it."""
        pending = sorted(waits, key=self._urgency(waits).__getitem__, reverse=True)
        slots: dict[int, _Slot] = {}
        issued: dict[Number, int] = {}
        free_from = [0] * self.multipliers

        def can_issue(number: Number) -> bool:
            if number.op == Op.START and min(free_from) > now:
                return False
            return all(issued.get(each, now) + wait <= now for each, wait in waits[number].items())

        now = 0
        while pending:
            if now not in slots and (number := next(filter(can_issue, pending), None)):
                assert number.op is not None
                pending.remove(number)
                issued[number], slots[now] = now, _Slot(number.op, number)
                if number.op == Op.START:
                    unit = free_from.index(min(free_from))
                    free_from[unit] = now + multiplier.period(self.radix)
                    slots[now] = _Slot(Op.START, number, unit)
                    slots[now + self._to_take] = _Slot(Op.TAKE, number, unit)
            now += 1
        return dict(sorted(slots.items()))


def _with_registers(trace: Trace, slots: dict[int, _Slot]) -> Routine:
    """A number that stays within the routine gets the lowest scratch register that is free."""
    places = {number: address for address, number in (*trace.reads.items(), *trace.writes.items())}
    last_use = {number: cycle for cycle, slot in slots.items() for number in slot.operands}
    end = max(cycle + (LATENCY if slot.writes else 1) for cycle, slot in slots.items())
    instructions: list[Instruction] = []
    for cycle, following in pairwise([*slots, end]):
        slot = slots[cycle]
        if slot.writes and slot.number not in places:
            taken = {place for number, place in places.items() if last_use.get(number, 0) > cycle}
            scratch = (Address(register, Mode.SCRATCH) for register in count())
            places[slot.number] = next(each for each in scratch if each not in taken)
        x, y, *_ = *(places[each] for each in slot.operands), Address(0), Address(0)
        target = places[slot.number] if slot.writes else Address(0)
        constant, pause = slot.number.constant, following - cycle - 1
        instructions.append(Instruction(slot.op, x, y, target, constant, slot.multiplier, pause))
    return Routine(tuple(instructions))
