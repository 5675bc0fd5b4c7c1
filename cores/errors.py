"""The errors that builds report."""

import gc
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

_Made = TypeVar("_Made")


class BuildError(Exception):
    """An engine, simulator, firmware or bitstream cannot be made. The message is for the user."""


class NoRoomError(BuildError):
    """No profile fits the board."""


def refusals(profile: Any, make: Callable[[], _Made]) -> _Made:  # noqa: ANN401 - any scheme's
    """Calls `make`, and turns a core's refusal of `profile` into a `BuildError`."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* created but never used")
        try:
            return make()
        except ValueError as error:
            cause = str(error)
        gc.collect()  # Later, each core that was already made would complain of not being used.
    raise BuildError(f"the cores refuse profile {profile.name}: {cause}")
