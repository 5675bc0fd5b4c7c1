"""What a scheme's description asks of a set whose engine serves no other."""

from typing import Any, Self, cast


class OneForm:
    """For a set that has a `name`."""

    @property
    def code_name(self) -> str:
        return cast(Any, self).name

    @property
    def plain(self) -> Self:
        return self
