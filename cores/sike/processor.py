"""The arithmetic modulo p: registers, an adder and some multipliers, all as wide as a number."""

from collections.abc import Sequence
from typing import Any

from amaranth import Array, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import delayed, fires, forward
from litepqc.cores.sike import adder
from litepqc.cores.sike.microcode import POINT, WRITING, Mode, Op, Task, cycles_of
from litepqc.cores.sike.multiplier import Multiplier
from litepqc.cores.sike.radix import Radix
from litepqc.cores.sike.sequencer import Image, Sequencer

_READ, _SELECT, _EXECUTE = 1, 2, 3
_WRITE = _EXECUTE + adder.LATENCY
"""The stages of an instruction, by their cycles after its issue."""


class Processor(wiring.Component):
    """Runs `tasks` that have been scheduled for its `radix` and its number of `multipliers`.

    It never checks whether a result is ready, since the schedule has seen to that. It waits only
    for its ports, and a secret bit only changes the address of a register.

    Ports:
        task: The number of the next one.
        i, o: The numbers that it receives and sends.
        bits: The secret bits that it chooses by.
        busy: High while it issues or pauses, and so not while it waits.
    """

    task: stream.Interface
    i: stream.Interface
    bits: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, radix: Radix, multipliers: int, tasks: Sequence[Task]) -> None:
        self.radix, self.multipliers, self._image = radix, multipliers, Image(tasks)
        self.longest_pause = max(map(cycles_of, tasks)) + 100
        numbers = stream.Signature(radix.encoded_bits)
        super().__init__(
            {
                "task": In(stream.Signature(range(len(tasks)))),
                "i": In(numbers),
                "bits": In(stream.Signature(1)),
                "o": Out(numbers),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, image, width = Module(), self._image, self.radix.width
        m.submodules.sequencer = sequencer = Sequencer(image)
        m.submodules.registers = registers = ram(width, image.registers, zero_in_reset=True)
        m.submodules.adder = summing = adder.Adder(self.radix)
        units = [Multiplier(self.radix) for _ in range(self.multipliers)]
        forward(m, self.task, sequencer.task)
        instruction, issued = sequencer.o.payload.row, fires(sequencer.o)
        choice = self._issue(m, sequencer.o)

        def during(stage: int, *ops: Op, unit: int | None = None) -> Value:
            is_meant = issued & instruction.op.as_value().matches(*ops)
            is_meant &= unit is None or instruction.multiplier == unit
            return delayed(m, is_meant, stage, reset=True)

        def register(stage: int, address: Any) -> Value:  # noqa: ANN401 - a view
            base = Mux(address.mode == Mode.RELATIVE, sequencer.o.payload.tag, 0)
            flip = Mux((address.mode == Mode.CHOSEN) & choice, POINT, 0)
            return delayed(m, (address.register + base ^ flip)[: len(base)], stage, reset=True)

        first, second, write = registers.read_port(), registers.read_port(), registers.write_port()
        m.d.comb += [
            first.addr.eq(register(_READ, instruction.x)),
            second.addr.eq(register(_READ, instruction.y)),
            write.addr.eq(register(_WRITE, instruction.target)),
            write.en.eq(during(_WRITE, *WRITING)),
            write.data.eq(summing.o),
            self.i.ready.eq(during(_SELECT, Op.RECEIVE)),
        ]

        named = delayed(m, Mux(issued, instruction.constant, 0), _SELECT, reset=True)
        sources = [
            [
                Mux(
                    during(_SELECT, Op.OFFSET, Op.SUM, Op.DIFFERENCE, Op.START, Op.SEND),
                    first.data,
                    0,
                ),
                Mux(self.i.ready, self.i.payload, 0),
            ],
            [
                Mux(during(_SELECT, Op.SUM, Op.START), second.data, 0),
                Mux(during(_SELECT, Op.DIFFERENCE), ~second.data, 0),
            ],
            [Array(Const(each, width) for each in image.constants)[named]],
        ]
        for k, unit in enumerate(units):
            is_taken = during(_SELECT, Op.TAKE, unit=k)
            for choices, part in zip(sources, unit.parts, strict=True):
                choices.append(Mux(is_taken, part, 0))
        x, y, _ = operands = [delayed(m, any_of(choices)) for choices in sources]

        m.d.comb += [port.eq(operand) for port, operand in zip(summing.i, operands, strict=True)]
        for k, unit in enumerate(units):
            m.submodules[f"multiplier_{k}"] = unit
            m.d.comb += [
                unit.start.eq(during(_EXECUTE, Op.START, unit=k)),
                unit.a.eq(x),
                unit.b.eq(y),
            ]
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.If(during(_EXECUTE, Op.SEND)):
            m.d.sync += [self.o.valid.eq(1), self.o.payload.eq(x)]
        return m

    def _issue(self, m: Module, instructions: stream.Interface) -> Signal:
        """Takes each of the `instructions` when it is due. Returns the secret choice."""
        instruction = instructions.payload.row
        pause, is_due, sending, choice = (
            Signal.like(instruction.pause),
            Signal(),
            Signal(),
            Signal(),
        )
        m.d.comb += [is_due.eq(pause == 0), self.busy.eq(fires(instructions) | ~is_due)]
        m.d.sync += pause.eq(Mux(fires(instructions), instruction.pause, pause - ~is_due))
        with m.If(fires(self.o)):
            m.d.sync += sending.eq(0)
        with m.If(is_due & instructions.valid), m.Switch(instruction.op):
            with m.Case(Op.RECEIVE):
                m.d.comb += instructions.ready.eq(self.i.valid)
            with m.Case(Op.SEND), m.If(~sending):
                m.d.comb += instructions.ready.eq(1)
                m.d.sync += sending.eq(1)
            with m.Case(Op.CHOOSE):
                m.d.comb += [instructions.ready.eq(self.bits.valid), self.bits.ready.eq(1)]
                m.d.sync += choice.eq(self.bits.payload)
            with m.Default():
                m.d.comb += instructions.ready.eq(1)
        return choice
