"""The host library and the command line."""

from litepqc.sw.host.device import Decapsulation, Device, Encapsulation, KeyPair
from litepqc.sw.host.errors import DeviceError, Error, InputError
from litepqc.sw.host.service import Info

__all__ = [
    "Decapsulation",
    "Device",
    "DeviceError",
    "Encapsulation",
    "Error",
    "Info",
    "InputError",
    "KeyPair",
]
