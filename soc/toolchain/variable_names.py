"""Gives Amaranth's signals the names under any Python that they have under 3.11.

Amaranth names a signal after the variable that the next instruction stores it in. For a line such
as `a, b = Signal(), Signal()` that depends on the version, and so would the Verilog. Python 3.13
joins the two stores into one instruction, which Amaranth 0.5 cannot read. Python 3.11 puts a swap
before them if a comprehension uses either variable, and the signal then gets no name.
"""

import dis
import inspect
import sys
from functools import cache
from itertools import dropwhile, takewhile
from types import CodeType
from typing import Any

from amaranth import tracer

_get_var_name: Any = tracer.get_var_name
_PASSED_OVER = ("COPY", "LOAD_ATTR", "LOAD_DEREF", "LOAD_FAST", "LOAD_GLOBAL")


def name_signals_as_python_3_11() -> None:
    if sys.version_info >= (3, 12):
        tracer.get_var_name = _variable_name


def _variable_name(depth: int = 2, **options: str) -> str:
    """Stands in for Amaranth's `get_var_name`, whose one option is a `default`."""
    frame: Any = inspect.currentframe()
    for _ in range(depth):
        frame = frame.f_back
    names = _stored_as(frame.f_code)
    if frame.f_lasti in names and "default" in options:
        return names[frame.f_lasti] or options["default"]
    return _get_var_name(depth + 1, **options)


@cache
def _stored_as(code: CodeType) -> dict[int, str | None]:
    """The name, if any, for each call that is followed by a store to a local, by its offset."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    shared, names = _used_in_comprehensions(steps), dict[int, str | None]()
    for k, call in enumerate(steps):
        if call.opname.startswith("CALL"):
            rest = dropwhile(lambda step: step.opname.startswith(_PASSED_OVER), steps[k + 1 :])
            stores = takewhile(lambda step: step.opname.startswith("STORE_FAST"), rest)
            if stored := [name for step in stores for name in _variables(step, "STORE")]:
                is_tuple = len(stored) > 1 and steps[k + 1].opname != "COPY"
                names[call.offset] = None if is_tuple and shared & set(stored) else stored[0]
    return names


def _used_in_comprehensions(steps: list[dis.Instruction]) -> set[str]:
    """Each begins by clearing its own variables, and its loop ends where FOR_ITER points."""
    used, own, waiting, end = set[str](), set[str](), False, 0
    for step in steps:
        if step.opname == "LOAD_FAST_AND_CLEAR":
            own.add(step.argval)
            waiting = True
        elif step.opname == "FOR_ITER" and waiting:
            waiting, end = False, max(end, step.argval)
        elif step.offset < end:
            used |= set(_variables(step, "LOAD")) - own
        elif not waiting:
            own.clear()
    return used


def _variables(step: dis.Instruction, action: str) -> list[str]:
    """The local variables that `step`, which may be two in one, is to LOAD or to STORE."""
    actions = step.opname.split("_FAST")[:-1]
    names = step.argval if isinstance(step.argval, tuple) else [step.argval]
    return [name for name, each in zip(names, actions, strict=False) if each.endswith(action)]
