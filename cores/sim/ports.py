"""The ports of any component, and the bits that a word on one of them stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from operator import index
from typing import Any, NamedTuple, SupportsIndex, TypeAlias, cast

from amaranth import Const, Value
from amaranth.lib import data, wiring


class Partial(NamedTuple):
    """A word of which only the bits that are set in `mask` are defined."""

    value: int
    mask: int


Component: TypeAlias = "wiring.Component[Any]"
Word = SupportsIndex | Enum | Partial | Mapping[str, "Word"] | Sequence["Word"] | None
"""All of a payload's bits, a structure's fields by name, or an array's items.

`None` stands for any bits at all.
"""


@dataclass(frozen=True, eq=False)
class Port:
    """A stream, or a plain signal, which is like a stream that is always valid and always ready."""

    name: str
    is_input: bool
    payload: Any
    valid: Value | None = None
    ready: Value | None = None
    is_stream: bool = False

    @cached_property
    def width(self) -> int:
        return len(Value.cast(self.payload))

    def bits(self, word: Word) -> Partial:
        """Raises a `ValueError` if it does not fit, since Amaranth would cut it without a word."""
        if type(word) is int and 0 <= word < 1 << self.width:
            return Partial(word, (1 << self.width) - 1)
        return _bits(word, self.payload.shape(), self.width, f"`{self.name}`")


def _bits(word: Word, shape: Any, width: int, what: str) -> Partial:  # noqa: ANN401 - any shape
    if word is None:
        return Partial(0, 0)
    if isinstance(word, Partial):
        mask = word.mask % 2**width
        return Partial(word.value & mask, mask)
    if isinstance(word, Mapping | list | tuple):
        value, mask, fields = 0, 0, _fields(shape)
        for name, part in word.items() if isinstance(word, Mapping) else enumerate(word):
            if (field := fields.get(name)) is None:
                raise ValueError(f"{what} has no field {name!r}")
            found = _bits(part, field.shape, field.width, f"the field {name} of {what}")
            value, mask = value | found.value << field.offset, mask | found.mask << field.offset
        return Partial(value, mask)
    try:
        number = index(cast(SupportsIndex, word.value if isinstance(word, Enum) else word))
    except TypeError:
        raise ValueError(f"a word of {what} must be an integer, not {word!r}") from None
    lowest = -(2 ** (width - 1)) if getattr(shape, "signed", False) else 0
    if not lowest <= number < 2**width:
        raise ValueError(f"{number:#x} does not fit the {width} bits of {what}")
    return Partial(number % 2**width, 2**width - 1)


def _fields(shape: Any) -> dict[Any, Any]:  # noqa: ANN401
    try:
        return dict(data.Layout.cast(shape))
    except TypeError:
        return {}


def ports_of(core: Component) -> dict[str, Port]:
    """One within an interface is named by its path, as in `memory__request`."""
    members: Any = {path: (kind, value) for path, kind, value in core.signature.flatten(core)}
    ports: list[Port] = []
    for path, (kind, value) in members.items():
        siblings = [members.get((*path[:-1], part)) for part in ("payload", "valid", "ready")]
        is_input = kind.flow == wiring.In
        if not (path[1:] and all(siblings) and path[-1] in ("payload", "valid", "ready")):
            ports.append(Port("__".join(map(str, path)), is_input, value))
        elif path[-1] == "payload":
            valid, ready = (None if isinstance(each, Const) else each for _, each in siblings[1:])
            ports.append(Port("__".join(map(str, path[:-1])), is_input, value, valid, ready, True))
    return {port.name: port for port in ports}
