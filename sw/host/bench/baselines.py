"""Other designs' figures, as their authors published them."""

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
    kem: bool = True
    """If so, `keygen` is a whole key and `decap` loads the key. If not, they are one attempt and
    decryption with the key in place."""


_Figure = TypeVar("_Figure", int, float)


def by_operation(*figures: _Figure) -> dict[str, _Figure]:
    return dict(zip(("keygen", "encap", "decap"), figures, strict=True))
