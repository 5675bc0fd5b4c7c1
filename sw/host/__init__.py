"""The host library and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING

from litepqc.sw.host.errors import DeviceError, Error, InputError
from litepqc.sw.host.results import (
    Decapsulation,
    Decryption,
    Encapsulation,
    Encryption,
    KeptKey,
    KeyPair,
    PublicKey,
    Signature,
    Verification,
)

if TYPE_CHECKING:
    from litepqc.sw.host.device import Device
    from litepqc.sw.host.session import Info, KeyState

__all__ = [
    "Decapsulation",
    "Decryption",
    "Device",
    "DeviceError",
    "Encapsulation",
    "Encryption",
    "Error",
    "Info",
    "InputError",
    "KeptKey",
    "KeyPair",
    "KeyState",
    "PublicKey",
    "Signature",
    "Verification",
]

_WITH_AMARANTH = {"Device": "device", "Info": "session", "KeyState": "session"}


def __getattr__(name: str) -> object:
    """Imports those names on their first use, which `litepqc --help` never makes."""
    if name not in _WITH_AMARANTH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_WITH_AMARANTH[name]}"), name)
