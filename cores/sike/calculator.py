"""One formula as a core of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from amaranth import Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.sike import routines
from litepqc.cores.sike.microcode import POINT, Address, Call, Task
from litepqc.cores.sike.params import ParameterSet
from litepqc.cores.sike.processor import Processor
from litepqc.cores.sike.radix import Radix
from litepqc.cores.sike.routines import CURVE, STACK
from litepqc.cores.sike.tracing import Trace
from litepqc.cores.sike.walks import Planner


@dataclass(frozen=True)
class Calculation:
    """Some `calls`, the registers of their `inputs` and `outputs`, and whether any `chooses`."""

    planner: Planner
    calls: Task
    inputs: tuple[range, ...]
    outputs: range
    chooses: bool = False

    @property
    def task(self) -> Task:
        routine, outputs = self.planner.routine, self.outputs
        return [
            *(Call(routine(routines.receive), len(each), each[0], 1) for each in self.inputs),
            Call(routine(_enter, self.inputs)),
            *self.calls,
            Call(routine(_leave, outputs)),
            Call(routine(routines.send), len(outputs), outputs[0], 1),
        ]


class Calculator(wiring.Component):
    """Makes one `calculation` over and over.

    Its numbers are plain, so it converts them to Montgomery's form and back. An element is its real
    and then its imaginary part.

    Ports:
        i: The numbers, which may exceed p.
        bits: Any secret bits. It has this port only if the calculation chooses.
        o: The results, which are below p.
    """

    i: stream.Interface
    bits: stream.Interface
    o: stream.Interface

    def __init__(self, calculation: Calculation) -> None:
        radix, multipliers = Radix.of(calculation.planner.params), calculation.planner.multipliers
        self._processor = Processor(radix, multipliers, [calculation.task])
        self.longest_pause = self._processor.longest_pause
        numbers = stream.Signature(radix.encoded_bits)
        bits = {"bits": In(stream.Signature(1))} if calculation.chooses else {}
        super().__init__({"i": In(numbers), **bits, "o": Out(numbers)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.processor = processor = self._processor
        m.d.comb += processor.task.valid.eq(1)
        for name in self.signature.members:
            wiring.connect(m, wiring.flipped(getattr(self, name)), getattr(processor, name))
        return m


def _enter(inputs: Sequence[range], trace: Trace) -> None:
    for address in (Address(register) for registers in inputs for register in registers):
        trace.write(address, trace.received(address))


def _leave(outputs: range, trace: Trace) -> None:
    for address in map(Address, outputs):
        trace.write(address, trace.number(address).left())


def formula(
    params: ParameterSet, multipliers: int, function: Callable[..., Any], elements: int
) -> Calculation:
    """For a `function` of so many `elements` of GF(p²), which gives one or a tuple of them."""

    def record(trace: Trace) -> None:
        given = trace.elements(Address(0), elements, most=2)  # Each has just been a product.
        trace.write(Address(2 * elements), function(*given))

    planner = Planner(params, multipliers)
    call = Call(planner.routine(record))
    return Calculation(planner, [call], (range(2 * elements),), range(2 * elements, call.reach))


def ladder(params: ParameterSet, multipliers: int) -> Calculation:
    """From a curve, P, P − Q and Q, and the bits of a scalar k of side 2, to P + k·Q."""
    planner, curve, stack = Planner(params, multipliers), CURVE.register, STACK.register
    call = Call(planner.routine(routines.ladder_step, False), params.scalar_bits(2))
    inputs = range(curve, curve + POINT), range(stack, stack + 3 * POINT)
    return Calculation(planner, [call], inputs, range(stack, stack + POINT), chooses=True)
