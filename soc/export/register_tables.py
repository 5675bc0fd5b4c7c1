"""Tables of an engine's registers, operations and statuses, for the pages that describe it."""

import ast
import inspect
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import pairwise
from typing import Any

from litex.soc.interconnect.csr import CSRStorage

from litepqc.cores.engine.operations import Operation, Status
from litepqc.cores.scheme import AnyScheme
from litepqc.soc.markdown import bit_range, markdown_table

_EVENTS = {
    "ev_status": "The level of each event.",
    "ev_pending": "Events that have occurred. Write 1 to clear one.",
    "ev_enable": "Events that raise the interrupt while they are pending.",
}


def is_writable(register: Any) -> bool:  # noqa: ANN401 - any kind of CSR
    return isinstance(register, CSRStorage) or not register.read_only


def fields_of(register: Any) -> list[Any]:  # noqa: ANN401
    return register.fields.fields if hasattr(register, "fields") else []


def _register_rows(peripheral: str, registers: Sequence[Any]) -> Iterator[Sequence[object]]:
    for index, register in enumerate(registers):
        access = "RW" if is_writable(register) else "R"
        start = (f"0x{4 * index:02x}", f"`{peripheral}_{register.name}`", access)
        if register.name in _EVENTS:
            yield (*start, "0", f"{_EVENTS[register.name]} The only one is the end of a command.")
            continue
        fields = fields_of(register)
        yield (*start, "" if fields else bit_range(0, register.size), register.description)
        for field in fields:
            yield "", f"`.{field.name}`", "", bit_range(field.offset, field.size), field.description


def register_table(peripheral: str, registers: Sequence[Any]) -> str:
    rows = _register_rows(peripheral, registers)
    return markdown_table(("Offset", "Register", "Access", "Bits", "Meaning"), rows)


def docstrings(kind: type[Enum]) -> dict[str, str]:
    """Those that follow the members of an enumeration in its source, each as one line."""
    source: Any = ast.parse(inspect.getsource(kind)).body[0]
    found: dict[str, str] = {}
    for pair in pairwise(source.body):
        match pair:
            case ast.Assign([ast.Name(name)]), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
            case _:
                pass
    return found


def _meanings(title: str, members: Mapping[str, Enum], *kinds: type[Enum]) -> str:
    """A member means what all these `kinds` say of its name."""
    texts = [docstrings(kind) for kind in kinds]
    rows = (
        (each.value, f"`{name}`", " ".join(text[name] for text in texts if name in text))
        for name, each in members.items()
    )
    return markdown_table(("Value", title, "Meaning"), rows)


def code_tables(scheme: AnyScheme | None = None) -> str:
    """The sections on a scheme's operations and statuses, or else on those that schemes share."""
    operations = [Operation, scheme.operation_type] if scheme else [Operation]
    statuses = [Status, scheme.status_type] if scheme else [Status]
    parts = [
        "## Operations\n",
        _meanings("Operation", operations[-1].__members__, *operations),
        "## Statuses\n",
        _meanings("Status", statuses[-1].__members__, *statuses),
    ]
    return "\n".join(parts)


def own_codes(scheme: AnyScheme) -> str:
    """What a scheme lacks of the shared operations and statuses, and what it adds to them."""
    kinds = {
        "Operation": (Operation, scheme.operation_type),
        "Status": (Status, scheme.status_type),
    }
    lacking = [
        f"`{name}`"
        for shared, own in kinds.values()
        for name in shared.__members__
        if name not in own.__members__
    ]
    parts = [f"It lacks these of the shared names: {', '.join(lacking)}.\n"]
    for title, (_, own) in kinds.items():
        if added := {name: own[name] for name in docstrings(own)}:
            parts.append(_meanings(title, added, own))
    return "\n".join(parts)
