"""Reading and writing keys and the other files of the commands."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from litepqc.sw.host.keyfiles import key_info as key_info


def __getattr__(name: str) -> object:
    """Imports `key_info` on its first use. Its X.509 would add a tenth to every command's start."""
    if name != "key_info":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
