"""The tables of the microcode, and what turns a task into its instructions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from amaranth import Array, Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import end_to_end
from litepqc.cores.common.ram import rom
from litepqc.cores.common.streams import Buffer, fires, forward
from litepqc.cores.sike.microcode import Address, Instruction, Mode, Op, Task

Row = Mapping[str, Any]


class Image:
    """The rows of the tables for some `tasks`.

    Attributes:
        registers: How many the tasks need.
        constants: All that any instruction names, and zero first.
        calls, instructions: The rows of each task, and those of each routine.
    """

    def __init__(self, tasks: Sequence[Task]) -> None:
        calls = [call for task in tasks for call in task]
        numbers = {each: k for k, each in enumerate(dict.fromkeys(call.routine for call in calls))}
        self._scratch = max(call.reach for call in calls)
        self.registers = self._scratch + max(routine.reach(Mode.SCRATCH) for routine in numbers)
        self.constants = sorted({0, *(i.constant for each in numbers for i in each.instructions)})
        self.instructions = [[*map(self._row, routine.instructions)] for routine in numbers]
        self.calls = [
            [
                {"routine": numbers[routine], "again": times - 1, "base": base, "stride": stride}
                for routine, times, base, stride in task
            ]
            for task in tasks
        ]

    def _row(self, instruction: Instruction) -> Row:
        def field(address: Address) -> Row:
            register = address.register + self._scratch * (address.mode == Mode.SCRATCH)
            return {"register": register, "mode": address.mode}

        addresses = {name: field(getattr(instruction, name)) for name in ("x", "y", "target")}
        constant = self.constants.index(instruction.constant)
        return vars(instruction) | addresses | {"constant": constant}

    @property
    def call(self) -> data.StructLayout:
        return data.StructLayout(_ranges(self.calls, ("routine", "again", "base", "stride")))

    @property
    def instruction(self) -> data.StructLayout:
        address = data.StructLayout({"register": range(self.registers), "mode": Mode})
        numbers = _ranges(self.instructions, ("constant", "multiplier", "pause"))
        return data.StructLayout(
            {"op": Op, "x": address, "y": address, "target": address, **numbers}
        )


def _ranges(lists: Sequence[Sequence[Row]], names: Iterable[str]) -> dict[str, range]:
    """Each has room for one more than it needs, so that no field is without bits."""
    return {name: range(max(row[name] for rows in lists for row in rows) + 2) for name in names}


class _Fetcher(wiring.Component):
    """Gives each `row` of the list of an `index`, one in each cycle, with the `tag` that came."""

    i: stream.Interface
    o: stream.Interface

    def __init__(self, layout: data.StructLayout, lists: Sequence[Sequence[Row]], tag: Any) -> None:  # noqa: ANN401 - a shape
        self.layout, self.lists = layout, lists
        super().__init__(
            {
                "i": In(
                    stream.Signature(data.StructLayout({"index": range(len(lists)), "tag": tag}))
                ),
                "o": Out(stream.Signature(data.StructLayout({"row": layout, "tag": tag}))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, places = Module(), end_to_end(map(len, self.lists))
        table = rom(m, "table", self.layout, [row for rows in self.lists for row in rows])
        m.submodules.buffer = buffer = Buffer(self.o.payload.shape())
        forward(m, buffer.o, self.o)
        busy, last, tag = Signal(), Signal.like(table.addr), Signal.like(self.i.payload.tag)
        m.d.comb += [self.i.ready.eq(~busy), table.en.eq(buffer.i.ready)]
        m.d.comb += buffer.i.payload.row.eq(table.data)
        with m.If(buffer.i.ready):
            m.d.sync += [buffer.i.valid.eq(busy), buffer.i.payload.tag.eq(tag)]
            with m.If(busy):
                m.d.sync += [table.addr.eq(table.addr + 1), busy.eq(table.addr != last)]
        with m.If(fires(self.i)):
            for register, end in ((table.addr, 0), (last, -1)):
                m.d.sync += register.eq(Array(each[end] for each in places)[self.i.payload.index])
            m.d.sync += [busy.eq(1), tag.eq(self.i.payload.tag)]
        return m


class Sequencer(wiring.Component):
    """It fetches ahead, and never leaves a gap within a routine.

    Ports:
        task: The number of a task of the `image`.
        o: Each instruction as a `row`, with the base of its call as the `tag`.
    """

    task: stream.Interface
    o: stream.Interface

    def __init__(self, image: Image) -> None:
        self._calls = _Fetcher(image.call, image.calls, 0)
        self._routines = _Fetcher(image.instruction, image.instructions, range(image.registers))
        super().__init__(
            {
                "task": In(stream.Signature(range(len(image.calls)))),
                "o": Out(stream.Signature(self._routines.o.payload.shape())),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.calls, m.submodules.routines = calls, routines = self._calls, self._routines
        forward(m, self.task, calls.i)
        forward(m, routines.o, self.o)
        call, run = calls.o.payload.row, routines.i
        done, moved = Signal.like(call.again), Signal.like(run.payload.tag)
        m.d.comb += [
            run.valid.eq(calls.o.valid),
            run.payload.index.eq(call.routine),
            run.payload.tag.eq(call.base + moved),
        ]
        with m.If(fires(run)):
            m.d.sync += [done.eq(done + 1), moved.eq(moved + call.stride)]
            with m.If(done == call.again):
                m.d.comb += calls.o.ready.eq(1)
                m.d.sync += [done.eq(0), moved.eq(0)]
        return m
