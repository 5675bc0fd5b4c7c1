"""Checks the arguments of `Device` and its methods. A wrong one raises `InputError`."""

import inspect
import io
import os
import re
import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import cycle
from numbers import Integral, Real
from pathlib import Path
from typing import Any, BinaryIO, cast, get_type_hints

from litepqc.cores.build import Build, check_schemes
from litepqc.cores.errors import BuildError
from litepqc.cores.scheme import AnyProfile, AnySet, KemSet, SignerSet
from litepqc.cores.schemes import SCHEMES, scheme_of
from litepqc.sw.host.errors import InputError, SettingError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.files import File, name_of_path
from litepqc.sw.host.profiles import profile_of
from litepqc.sw.host.schemes import find_outline, find_set, matching, only_kem, signers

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


def count(value: object) -> int | None:
    if value is None or (isinstance(value, Integral) and 0 <= int(value) <= sys.maxsize):
        return None if value is None else int(value)
    raise InputError(f"the count must be a whole number from 0 up, or None, not {value!r}")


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


def parameter_set(value: object) -> AnySet:
    return find_set(value) if isinstance(value, str) else outline(value)


def kem_set(value: object) -> KemSet:
    return only_kem(parameter_set(value))


def outline(value: object) -> AnySet:
    """The set, or at least its name and sizes: finding a code can take minutes."""
    if isinstance(value, str):
        return find_outline(value)
    if not any(isinstance(value, scheme.set_type) for scheme in SCHEMES.values()):
        raise InputError(f"params must be a name or a ParameterSet, not {type(value).__name__}")
    kinds = get_type_hints(type(value))
    _check_fields(value, {name: kind for name, kind in kinds.items() if kind is not bool})
    return cast(AnySet, value)


def _several(value: object) -> list[Any]:
    """The items of a list or a tuple that has any, or else just `value`."""
    return [*cast("Sequence[Any]", value)] if isinstance(value, list | tuple) and value else [value]


def builds(params: object, profile: object, operations: object) -> list[Build]:
    """The engines that one SoC is to have. The search for a code comes after every check."""
    named, profiles = _several(params), _several(profile)
    if len(profiles) not in (1, len(named)):
        raise SettingError(f"give one profile, or one for each set, and not {len(profiles)}")
    sets = [outline(each) for each in named]
    chosen = None if operations is None else _operations(operations)
    try:
        check_schemes(sets)
        planned = [
            Build(each, _profile(settings, each), chosen or scheme_of(each).usual_operations(each))
            for each, settings in zip(sets, cycle(profiles))
        ]
        for build in planned:
            build.memory()
    except BuildError as error:
        raise SettingError(str(error)) from None
    pairs = zip(planned, named, strict=True)
    return [replace(build, params=parameter_set(name)) for build, name in pairs]


def _profile(value: Any, params: AnySet) -> AnyProfile:  # noqa: ANN401
    if not any(isinstance(value, scheme.profile_type) for scheme in SCHEMES.values()):
        return profile_of(scheme_of(params), value)
    counts = [name for name, kind in get_type_hints(type(value)).items() if kind is int]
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
    if (name := name_of_path(value)) is None:
        raise SettingError(f"vcd must be the path of a file, not {value!r}")
    if Path(name).is_dir() or not os.access(Path(name).parent, os.W_OK):
        raise SettingError(f"cannot write a waveform to {name!r}")
    return Path(name)


def _operations(value: object) -> tuple[Any, ...]:
    kinds = tuple(scheme.operation_type for scheme in SCHEMES.values())
    if not (isinstance(value, Collection) and value and all(isinstance(o, kinds) for o in value)):
        raise SettingError(f"operations must be a tuple of one or more Operation, not {value!r}")
    return tuple(value)


def data(value: object, what: str) -> bytes:
    if not isinstance(value, bytes | bytearray | memoryview):
        raise InputError(f"the {what} must be bytes, not {type(value).__name__}")
    return bytes(value)


def message(value: object) -> BinaryIO:
    if isinstance(value, io.RawIOBase | io.BufferedIOBase):
        return cast(BinaryIO, value)
    if not isinstance(value, bytes | bytearray | memoryview):
        raise InputError(f"the message must be bytes or a binary file, not {type(value).__name__}")
    return io.BytesIO(value)


def index(value: object, params: SignerSet) -> int | None:
    """One that a key of `params` has, or None."""
    count = signers.indices(params)
    if value is not None and not count:
        raise InputError(f"a key of {params.name} has no index to skip to")
    if value is not None and (type(value) is not int or not 0 <= value < count):
        raise InputError(f"the index to skip to must be from 0 to {count - 1}, not {value!r}")
    return value


def key_file(value: object) -> File:
    if (name := name_of_path(value)) is None:
        raise InputError(
            f"the key must be the path of its file, not {type(value).__name__}: the next index "
            "has to be saved before a signature is made"
        )
    return File("the key file", name, secret=True)


def optional(value: object, kind: FileKind, params: AnySet) -> bytes | None:
    """A seed or a random input for `params`, if there is one."""
    if value is None:
        return None
    matching.check(kind, found := data(value, kind), params)
    return found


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
