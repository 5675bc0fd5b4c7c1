"""The host library and the command line."""

from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import DeviceError, Error, InputError
from litepqc.sw.host.results import (
    Decapsulation,
    Decryption,
    Encapsulation,
    Encryption,
    KeyPair,
    PublicKey,
)
from litepqc.sw.host.service import Info, KeyState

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
    "KeyPair",
    "KeyState",
    "PublicKey",
]
