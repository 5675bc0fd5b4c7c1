"""The curves' formulas, each with the registers that it works on."""

from collections.abc import Callable, Sequence

from litepqc.cores.sike import curves
from litepqc.cores.sike.curves import Curve, Point
from litepqc.cores.sike.microcode import POINT, Address, Mode
from litepqc.cores.sike.params import STARTING_A, ParameterSet, Side
from litepqc.cores.sike.tracing import Element, Trace

KERNEL, POWER, INVERSE, CURVE = Address(0), Address(6), Address(7), Address(8)
CARRIED = Address(12)
"""The three points that a walk takes along. Numbers also come in and go out through here."""
STACK = Address(24)
"""The kernel's generator, and then multiples of it. A ladder has P, P − Q and Q here."""
HERE = Address(0, Mode.RELATIVE)

_START = Curve((STARTING_A + 2) // 4, 1)
"""Its small integers spare a ladder two products."""


def _points(trace: Trace, address: Address, count: int = 1) -> list[Point]:
    return [Point(*trace.elements(address.plus(POINT * k), 2)) for k in range(count)]


def _curve(trace: Trace) -> Curve:
    return Curve(*trace.elements(CURVE, 2))


def _affine(trace: Trace, xs: Sequence[Element]) -> list[Point]:
    return [Point(x, trace.constant_element(1)) for x in xs]


def _begin(trace: Trace, curve: Curve, basis: Sequence[Element]) -> None:
    p, q, difference = _affine(trace, basis)
    trace.write(CURVE, curve)
    trace.write(STACK, (p, difference, q))


def begin_at_the_start(params: ParameterSet, side: Side, trace: Trace) -> None:
    own, other = (
        [trace.constant_element(*x) for x in params.basis(each)]
        for each in ((2, 3) if side == 2 else (3, 2))
    )
    _begin(trace, Curve(*map(trace.constant_element, _START)), own)
    trace.write(CARRIED, _affine(trace, other))


def begin_at_a_public_key(trace: Trace) -> None:
    numbers = [trace.received(CARRIED.plus(k)) for k in range(6)]
    basis = list(map(Element, numbers[::2], numbers[1::2]))
    _begin(trace, curves.curve_through(*basis), basis)


def ladder_step(at_the_start: bool, trace: Trace) -> None:
    """If the bit is set, Q is added to P. If not, it is taken from P − Q. Then it is doubled."""
    trace.choose()
    kept, moved = (Address(STACK.register + k, Mode.CHOSEN) for k in (0, POINT))
    [known], [old], [q] = (_points(trace, each) for each in (kept, moved, STACK.plus(2 * POINT)))
    trace.write(moved, curves.added(q, old, known))
    trace.write(STACK.plus(2 * POINT), curves.doubled(q, _START if at_the_start else _curve(trace)))


def push(trace: Trace) -> None:
    trace.write(HERE.plus(POINT), _points(trace, HERE))


def multiply(formula: Callable[[Point, Curve], Point], trace: Trace) -> None:
    [point] = _points(trace, HERE)
    trace.write(HERE, formula(point, _curve(trace)))


def find_isogeny(degree: int, trace: Trace) -> None:
    [kernel] = _points(trace, HERE)
    trace.write(CURVE, curves.QUOTIENTS[degree](kernel))
    trace.write(KERNEL, (kernel, kernel.z**2) if degree == 4 else kernel)


def map_points(degree: int, count: int, trace: Trace) -> None:
    x, z, z_squared = trace.elements(KERNEL, 3)
    points = _points(trace, HERE, count)
    trace.write(HERE, [curves.IMAGES[degree](each, Point(x, z), z_squared) for each in points])


def _begin_division(trace: Trace, numerators: Sequence[Element], denominator: Element) -> None:
    """It leaves only the denominator's norm to invert, which is a number modulo p."""
    trace.write(CARRIED, [each * denominator.conjugate for each in numerators])
    trace.write(POWER, denominator.norm)
    trace.write(INVERSE, trace.constant(1))


def begin_public_key(trace: Trace) -> None:
    p, q, r = _points(trace, CARRIED, 3)
    numerators = p.x * (q.z * r.z), q.x * (p.z * r.z), r.x * (p.z * q.z)
    _begin_division(trace, numerators, p.z * q.z * r.z)


def begin_j_invariant(trace: Trace) -> None:
    numerator, denominator = curves.j_invariant(_curve(trace))
    _begin_division(trace, [numerator], denominator)


def power_step(bit: int, trace: Trace) -> None:
    """For one bit of a public exponent, from the lowest up."""
    power = trace.number(POWER)
    trace.write(POWER, power * power)
    if bit:
        trace.write(INVERSE, trace.number(INVERSE) * power)


def end_division(trace: Trace) -> None:
    trace.write(HERE, (trace.number(HERE) * trace.number(INVERSE)).left())


def receive(trace: Trace) -> None:
    trace.receive(HERE)


def send(trace: Trace) -> None:
    trace.send(HERE)
