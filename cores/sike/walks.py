"""The four tasks of the key exchange, each a ladder, a walk of isogenies and a division."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cache, partial
from itertools import groupby
from typing import Any

from litepqc.cores.sike import curves, routines
from litepqc.cores.sike.microcode import POINT, Call, Routine, Task, cycles_of
from litepqc.cores.sike.params import ParameterSet, Side
from litepqc.cores.sike.radix import Radix
from litepqc.cores.sike.routines import CARRIED, STACK
from litepqc.cores.sike.scheduling import Scheduler
from litepqc.cores.sike.tracing import Trace


class Walk(IntEnum):
    """Each takes the bytes of a scalar of its side.

    A public one then gives a public key. A shared one first takes the other side's public key, and
    gives the j-invariant.
    """

    PUBLIC_2, PUBLIC_3, SHARED_2, SHARED_3 = range(4)


def strategy(steps: int, multiplying: int, mapping: int) -> dict[int, int]:
    """For each number of steps, how many of them are best put off by keeping the kernel's point.

    A point that is kept must be mapped through each step that comes first, and its copy must be
    multiplied once for each step that is put off. Those cost the given cycles.
    """
    costs, put_off = {1: 0}, dict[int, int]()
    for n in range(2, steps + 1):
        costs[n], put_off[n] = min(
            (costs[n - k] + costs[k] + k * multiplying + (n - k) * mapping, k) for k in range(1, n)
        )
    return put_off


class Planner:
    """Makes the calls for one set and one processor. It schedules each routine once."""

    def __init__(self, params: ParameterSet, multipliers: int) -> None:
        self.params, self.multipliers = params, multipliers
        self._scheduler = Scheduler(Radix.of(params), multipliers)
        self._routines: dict[object, Routine] = {}

    def routine(self, formula: Callable[..., None], *arguments: Any) -> Routine:  # noqa: ANN401
        if (key := (formula, arguments)) not in self._routines:
            self._routines[key] = self._scheduler.routine(partial(formula, *arguments))
        return self._routines[key]

    def public(self, side: Side) -> Iterator[Call]:
        yield Call(self.routine(routines.begin_at_the_start, self.params, side))
        yield from self._ladder(side, at_the_start=True)
        yield from self._walk(side, CARRIED.register)
        yield from self._division(routines.begin_public_key, 6)

    def shared(self, side: Side) -> Iterator[Call]:
        yield Call(self.routine(routines.receive), 6, CARRIED.register, 1)
        yield Call(self.routine(routines.begin_at_a_public_key))
        yield from self._ladder(side, at_the_start=False)
        yield from self._walk(side, STACK.register)
        yield from self._division(routines.begin_j_invariant, 2)

    def _ladder(self, side: Side, *, at_the_start: bool) -> Iterator[Call]:
        """The surplus bits of the scalar's last byte are taken, and not used."""
        bits = self.params.scalar_bits(side)
        yield Call(self.routine(routines.ladder_step, at_the_start), bits)
        yield Call(self.routine(Trace.choose), -bits % 8)

    def _walk(self, side: Side, lowest: int) -> Iterator[Call]:
        """Every point from the register `lowest` up is taken along."""
        degrees = self.params.degrees(side)
        degree, steps = degrees[-1], degrees.count(degrees[-1])
        multiply = self.routine(routines.multiply, curves.MULTIPLES[degree])
        put_off = strategy(steps, multiply.cycles, cycles_of([*self._images(degree, 0, 2)]) // 2)

        def multiplied(top: int, times: int) -> Iterator[Call]:
            yield Call(self.routine(routines.push), base=top)
            yield Call(multiply, times, top + POINT)

        def step(top: int, degree: int) -> Iterator[Call]:
            yield Call(self.routine(routines.find_isogeny, degree), base=top)
            yield from self._images(degree, lowest, (top - lowest) // POINT)

        def descend(top: int, steps: int) -> Iterator[Call]:
            while steps > 1:
                yield from multiplied(top, put_off[steps])
                yield from descend(top + POINT, steps - put_off[steps])
                steps = put_off[steps]
            yield from step(top, degree)

        if steps < len(degrees):
            yield from multiplied(STACK.register, steps)
            yield from step(STACK.register + POINT, degrees[0])
        yield from descend(STACK.register, steps)

    def _images(self, degree: int, first: int, count: int) -> Iterator[Call]:
        """Two points at a time keep the multipliers busier than one."""
        pairs, rest = divmod(count, 2)
        yield Call(self.routine(routines.map_points, degree, 2), pairs, first, 2 * POINT)
        yield Call(self.routine(routines.map_points, degree, 1), rest, first + 2 * POINT * pairs)

    def _division(self, begin: Callable[[Trace], None], numbers: int) -> Iterator[Call]:
        """It raises to p − 2, which takes as long for any number, and leaves zero as it is."""
        yield Call(self.routine(begin))
        for bit, run in groupby(reversed(f"{self.params.p - 2:b}")):
            yield Call(self.routine(routines.power_step, int(bit)), len([*run]))
        for formula in (routines.end_division, routines.send):
            yield Call(self.routine(formula), numbers, CARRIED.register, 1)


@cache
def tasks(params: ParameterSet, multipliers: int) -> list[Task]:
    """One for each `Walk`."""
    planner = Planner(params, multipliers)
    walks = planner.public(2), planner.public(3), planner.shared(2), planner.shared(3)
    return [[call for call in calls if call.times] for calls in walks]
