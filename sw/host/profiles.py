"""Finds a profile by its name, or reads one from a TOML file."""

import os
import re
import tomllib
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast, get_type_hints

from litepqc.cores.engine.contract import WIDEST_PORT
from litepqc.cores.mceliece.profiles import FAST, PROFILES, Profile
from litepqc.soc.schemes.mceliece.engine_source import labelled
from litepqc.sw.host.errors import InputError

_KEYS: dict[str, type] = {"base": str, **get_type_hints(Profile)}
_SETTINGS = {key: kind for key, kind in _KEYS.items() if kind is not str}
_KINDS = {int: "a whole number", bool: "true or false", str: "a string"}
_MAX_BYTES = 2**16
_MAX_SETTING = 2**13  # No code is longer, so nothing wider could be kept busy.
_MAX_LABEL = 16


def find_profile(source: str | os.PathLike[str]) -> Profile:
    """The profile called `source`, or else the one in the file at that path."""
    if isinstance(source, str) and source in PROFILES:
        return PROFILES[source]
    if not _is_path(source):
        raise InputError(f"the profile must be a name or the path of a TOML file, not {source!r}")
    if not source:
        raise InputError(f"the profile is empty; give {', '.join(PROFILES)} or a TOML file")
    path = Path(source)
    try:
        return _profile(_read(path), path.stem)
    except FileNotFoundError:
        raise InputError(
            f"unknown profile {os.fspath(source)!r}, and no such file; "
            f"the profiles are {', '.join(PROFILES)}, or give a TOML file"
        ) from None
    except OSError as error:
        raise InputError(f"profile {path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"profile {path}: {error}") from None


def setting(key: str, text: str) -> int | bool:
    """The value that `text` spells for one of a profile's keys, as it would in a file."""
    spelled = text.strip().lower()
    value = {"true": True, "false": False}.get(spelled, text)
    if re.fullmatch("[0-9]{1,9}", spelled):
        value = int(spelled)
    _check(key, value, _SETTINGS)
    return cast(int | bool, value)


def as_toml(profile: Profile) -> str:
    """Every setting. A file of them gives `profile` again, but for its name."""
    return "".join(f"{key} = {str(getattr(profile, key)).lower()}\n" for key in _SETTINGS)


def _is_path(source: object) -> bool:
    name = os.fspath(source) if isinstance(source, os.PathLike) else source
    return isinstance(name, str) and "\0" not in name


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MAX_BYTES:
        raise InputError(f"has more than {_MAX_BYTES} bytes, which no profile needs")
    if not path.is_file():
        raise InputError("is not a regular file")
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text, as TOML must be") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not TOML: {error}") from None
    if not settings:
        raise InputError(f"sets nothing; the keys are {', '.join(_KEYS)}")
    return settings


def _profile(settings: dict[str, Any], label: str) -> Profile:
    for key, value in settings.items():
        _check(key, value, _KEYS)
    base, label = settings.pop("base", FAST.name), settings.pop("name", label)
    if base not in PROFILES:
        raise InputError(f"base must be one of {', '.join(PROFILES)}, not {base!r}")
    profile = replace(PROFILES[base], name="", **settings)
    # A wider port rules out key generation, so a file must ask for one and not just inherit it.
    if "port_width" not in settings and not profile.port_fits_strip:
        raise InputError(
            f"port_width is {profile.port_width}: set it to strip ({profile.strip}) or less"
        )
    # The name goes into C source, a folder's name and the link.
    return labelled(profile, "-".join(re.findall("[A-Za-z0-9_]+", label))[:_MAX_LABEL] or "custom")


def _check(key: str, value: object, keys: dict[str, type]) -> None:
    if key not in keys:
        guesses = get_close_matches(key.lower(), keys)
        hint = f" (did you mean {guesses[0]}?)" if guesses else ""
        raise InputError(f"unknown key {key!r}{hint}; the keys are {', '.join(keys)}")
    if type(value) is not _KEYS[key]:
        raise InputError(f"{key} must be {_KINDS[_KEYS[key]]}, not {value!r}")
    most = WIDEST_PORT if key == "port_width" else _MAX_SETTING
    if type(value) is int and not (0 < value <= most and value.bit_count() == 1):
        raise InputError(f"{key} must be a power of two from 1 to {most}, not {value}")
