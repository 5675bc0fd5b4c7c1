"""Other designs' figures, as their authors published them or as timed on this machine."""

from dataclasses import dataclass, field
from typing import TypeVar


@dataclass(frozen=True)
class Design:
    """A design for one `code`. Its `cycles` and `seconds` are by the operation's name."""

    name: str
    code: str
    caveat: str
    cycles: dict[str, int] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    mhz: float | None = None
    logic: tuple[int, str] | None = None
    """How many cells of logic it takes, and their kind."""
    hardware: bool = False
    """Whether it is hardware, though its `logic` is not known."""
    whole: bool = True
    """If so, its figures are of whole calls, with all attempts at a key and with loading one."""
    processor: str | None = None
    """This machine's, if it was timed here."""
    missing: bool = False
    """If so, it could not be timed here, and its caveat says what to install."""


_Figure = TypeVar("_Figure", int, float)


def by_operation(*figures: _Figure) -> dict[str, _Figure]:
    return dict(zip(("keygen", "encap", "decap"), figures, strict=True))
