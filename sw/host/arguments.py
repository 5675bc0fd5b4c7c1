"""Checks the arguments of `Device` and its methods. A wrong one raises `InputError`."""

import inspect
import os
import re
from collections.abc import Collection
from numbers import Integral, Real
from pathlib import Path
from typing import get_type_hints

from litepqc.cores.mceliece.interface import Operation, check_operations
from litepqc.cores.mceliece.params import SEED_BYTES, Code, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.sw.host.errors import InputError, SettingError
from litepqc.sw.host.profiles import find_profile
from litepqc.sw.host.schemes.mceliece import parameter_sets

_MAX_BAUDRATE = 2**31 - 1
_MAX_TIMEOUT = 10**9  # Seconds. The operating system can wait for little more.


def port(value: object) -> str:
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(name, str):
        raise SettingError(f"the port must be a path or a URL, not {type(name).__name__}")
    if not name or "\0" in name:
        raise SettingError(f"cannot open {name!r}: it is not a path or a URL")
    return name


def check_server(csr_csv: object, host: object, port: object) -> None:
    if not isinstance(csr_csv, str | os.PathLike):
        raise SettingError(f"csr_csv must be a path, not {type(csr_csv).__name__}")
    if not isinstance(host, str) or not re.fullmatch(r"[\w:%-]{1,63}(\.[\w%-]{1,63})*\.?", host):
        raise SettingError(f"the host must be a name or an address, not {host!r}")
    if not isinstance(port, int) or not 0 < port < 2**16:
        raise SettingError(f"the port must be a number from 1 to 65535, not {port!r}")


def baudrate(value: object) -> int:
    return int(_number(value, "baud rate", 1, _MAX_BAUDRATE))


def timeout(value: object) -> float:
    return _number(value, "timeout", 0.001, _MAX_TIMEOUT)


def check_progress(value: object) -> None:
    if not value:
        return
    if not callable(value):
        raise InputError(f"progress must be a function, not {type(value).__name__}")
    try:
        inspect.signature(value).bind("step", 0, None)
    except TypeError:
        raise InputError("progress must take three arguments: step, done and total") from None
    except ValueError:  # Some built-in functions do not tell what they take.
        pass


def parameter_set(value: object) -> ParameterSet:
    if isinstance(value, str):
        return parameter_sets.parameter_set(value)
    if not isinstance(value, ParameterSet):
        raise InputError(f"params must be a name or a ParameterSet, not {type(value).__name__}")
    _check_fields(value, {"name": str, "code": Code})
    return value


def check_optional_set(value: object) -> None:
    if value is not None and not isinstance(value, str):
        parameter_set(value)


def profile(value: str | os.PathLike[str] | Profile) -> Profile:
    if not isinstance(value, Profile):
        return find_profile(value)
    counts = [name for name, kind in get_type_hints(Profile).items() if kind is int]
    _check_fields(value, {"name": str, **dict.fromkeys(counts, Integral)})
    if not value.name.isprintable() or {*value.name} & {*'"\\'}:  # It goes into a C string.
        raise SettingError(f"the name of a Profile cannot be {value.name!r}")
    for name in counts:
        if (count := getattr(value, name)) < 1:
            raise SettingError(f"the profile's {name} must be positive, not {count}")
    return value


def check_board(value: object, clock_hz: object = None, sdram_rate: object = None) -> None:
    if value is not None and not isinstance(value, str):
        raise SettingError(f"the board must be a name, not {type(value).__name__}")
    if clock_hz is not None and not isinstance(clock_hz, Integral):
        raise SettingError(f"clock_hz must be a whole number, not {clock_hz!r}")
    if sdram_rate is not None and not isinstance(sdram_rate, str):
        raise SettingError(f"sdram_rate must be a string such as '1:1', not {sdram_rate!r}")


def waveform(value: object) -> Path:
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(name, str) or "\0" in name:
        raise SettingError(f"vcd must be the path of a file, not {value!r}")
    if Path(name).is_dir() or not os.access(Path(name).parent, os.W_OK):
        raise SettingError(f"cannot write a waveform to {name!r}")
    return Path(name)


def operations(value: object) -> tuple[Operation, ...]:
    if not isinstance(value, Collection) or not all(isinstance(one, Operation) for one in value):
        raise SettingError(f"operations must be a tuple of Operation, not {value!r}")
    try:
        check_operations(tuple(value))
    except ValueError as error:
        raise SettingError(str(error)) from None
    return tuple(value)


def data(value: object, what: str) -> bytes:
    if not isinstance(value, bytes | bytearray | memoryview):
        raise InputError(f"the {what} must be bytes, not {type(value).__name__}")
    return bytes(value)


def seed(value: object) -> bytes | None:
    if value is None:
        return None
    if len(found := data(value, "seed")) != SEED_BYTES:
        raise InputError(f"the seed has {len(found)} bytes; expected {SEED_BYTES}")
    return found


def check_size(value: bytes, what: str, size: int, params: ParameterSet) -> None:
    if len(value) != size:
        raise InputError(f"the {what} has {len(value)} bytes; expected {size} ({params.name})")


def _number(value: object, what: str, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise SettingError(f"the {what} must be a number, not {type(value).__name__}")
    if value < least or not value <= most:  # NaN fails the second test.
        raise SettingError(f"the {what} must be from {least} to {most:,}, not {value}")
    return float(value)


def _check_fields(value: object, kinds: dict[str, type]) -> None:
    for name, kind in kinds.items():
        if not isinstance(field := getattr(value, name), kind):
            raise SettingError(f"the {name} of a {type(value).__name__} cannot be {field!r}")
