"""The bits by which a command chooses a form of its scheme."""

from dataclasses import dataclass

MOST_FORM_FLAGS = 2
"""The registers leave room for so many, so their other bits lie alike in every scheme."""
FORM_OFFSET = 4
SUPPLIED_OFFSET = FORM_OFFSET + MOST_FORM_FLAGS
"""Both are places in the register `command`."""


@dataclass(frozen=True)
class FormFlag:
    """A field of the command, and its meaning there.

    One that has a meaning `in_strap` too is also a field of the parameter set.
    """

    name: str
    in_command: str
    in_strap: str | None = None
