"""Gives commands to any scheme's engine, with a memory around it."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Self

from amaranth.lib import data

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.sim.bench import Bench, Context, SimulationError
from litepqc.cores.sim.memory import Memory

MAX_CYCLES = 10**8


@dataclass(frozen=True)
class Buffers:
    """The byte addresses of a command's three buffers, which all lie below `end`."""

    public_key: int
    input: int
    output: int
    end: int

    @classmethod
    def of_sizes(cls, public_key: int, input_: int, output: int) -> Self:
        sizes = [ceil_div(size, ALIGNMENT) * ALIGNMENT for size in (public_key, input_, output)]
        return cls(0, sizes[0], sum(sizes[:2]), sum(sizes))

    def bits_of(self, layout: data.StructLayout, operation: Enum | int, **fields: int) -> int:
        """A command on these buffers. A number need not be one of the engine's operations."""
        addresses: Any = {"public_key": self.public_key, "input": self.input, "output": self.output}
        number = operation.value if isinstance(operation, Enum) else operation
        return layout.const(addresses | fields).as_bits() | number << layout["operation"].offset


class Commander:
    """An `engine` and its `memory`. Give `run` a script that awaits the other methods.

    Attributes:
        cycles: The engine's own count for the last command of each operation.
    """

    ctx: Context

    def __init__(self, engine: Any, places: Buffers, stall: float) -> None:  # noqa: ANN401
        self.engine, self.places = engine, places
        self.bench = Bench(engine, stall=stall)
        self.memory = Memory(self.bench, engine.memory)
        self.cycles: dict[Enum | int, int] = {}

    def run(
        self,
        script: Callable[[], Awaitable[object]],
        *,
        vcd: str | os.PathLike[str] | None = None,
        limit: int = MAX_CYCLES,
    ) -> None:
        """Simulates until `async def script()` returns."""

        async def testbench(ctx: Context) -> None:
            self.ctx = ctx
            await script()

        self.bench.add(testbench)
        self.bench.run(limit, vcd=vcd)

    async def offer(self, operation: Enum | int, data: bytes | None, **fields: int) -> None:
        """Gives the engine a command, with any `data` as its supplied input."""
        layout, places = self.engine.contract.command, self.places
        if data is not None:
            room = min(places.output - places.input, 2 ** layout["length"].width - 1)
            if len(data) > room:
                raise ValueError(f"the input buffer has {room} bytes, too few for {len(data)}")
            self.memory.write(places.input, data)
            fields = {"supplied": 1, "length": len(data)} | fields
        command = places.bits_of(layout, operation, **fields)
        await self.bench.put(self.ctx, self.engine.command, command)

    async def command(
        self,
        operation: Enum | int,
        data: bytes | None = None,
        *,
        expect: Enum | None = None,
        **fields: int,
    ) -> Any:  # noqa: ANN401 - layout fields are untyped
        """Runs a command, and returns its `status`, `attempts` and `cycles`.

        The status must be OK, unless there is another to `expect`.
        """
        expect = self.engine.contract.status.OK if expect is None else expect
        await self.offer(operation, data, **fields)
        result = await self.bench.get(self.ctx, self.engine.result)
        if result.status != expect:
            raise SimulationError(f"{operation} ended with {result.status}, not {expect}")
        self.cycles[operation] = result.cycles
        return result
