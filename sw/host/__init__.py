"""The host library and the command line."""

from litepqc.sw.host.device import Decapsulation, Device, Encapsulation, KeyPair, PublicKey
from litepqc.sw.host.errors import DeviceError, Error, InputError
from litepqc.sw.host.service import Info, KeyState

__all__ = [
    "Decapsulation",
    "Device",
    "DeviceError",
    "Encapsulation",
    "Error",
    "Info",
    "InputError",
    "KeyPair",
    "KeyState",
    "PublicKey",
]
