"""Finds a profile by its name, or reads one from a TOML file."""

import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast, get_type_hints

from litepqc.cores.scheme import AnyProfile, AnyScheme, AnySet
from litepqc.cores.schemes import SCHEMES, scheme_of
from litepqc.soc.profile_names import labelled
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import name_of_path
from litepqc.sw.host.schemes import first_scheme

_Source = str | os.PathLike[str] | None
_KINDS = {int: "a whole number", bool: "true or false", str: "a string"}
_MAX_BYTES = 2**16
_MAX_LABEL = 16
_MOST_LISTED = 6


def find_profile(source: _Source, params: AnySet | None = None) -> Any:  # noqa: ANN401
    """The profile called `source`, or the one in the file at that path, or for None the fastest.

    It is one of the scheme that `params` belongs to, and without them of the first scheme.
    """
    return profile_of(_scheme(params), source)


def profile_of(scheme: AnyScheme, source: _Source) -> AnyProfile:
    names = ", ".join(scheme.profiles)
    if source is None or (isinstance(source, str) and source in scheme.profiles):
        return scheme.profiles[source or _fastest(scheme)]
    if name_of_path(source) is None:
        raise InputError(f"the profile must be a name or the path of a TOML file, not {source!r}")
    if not source:
        raise InputError(f"the profile is empty; give {names} or a TOML file")
    path = Path(source)
    try:
        return _profile(scheme, _read(path), path.stem)
    except FileNotFoundError:
        raise InputError(
            f"unknown profile {os.fspath(source)!r}, and no such file; "
            f"the profiles are {names}, or give a TOML file"
        ) from None
    except OSError as error:
        raise InputError(f"profile {path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"profile {path}: {error}") from None


def setting(key: str, text: str, params: AnySet | None = None) -> int | bool:
    """The value that `text` spells for a key of a profile for `params`, as it would in a file."""
    scheme, value = _scheme(params), value_of(text)
    _check(scheme, key, value, _settings(scheme.profile_type))
    return cast(int | bool, value)


def value_of(text: str) -> int | bool | str:
    """The number or the truth value that `text` spells, or else that text."""
    spelled = text.strip().lower()
    if re.fullmatch("[0-9]{1,9}", spelled):
        return int(spelled)
    return {"true": True, "false": False}.get(spelled, text)


def as_toml(profile: AnyProfile) -> str:
    """Every setting. A file of them gives `profile` again, but for its name."""
    keys = _settings(type(profile))
    return "".join(f"{key} = {str(getattr(profile, key)).lower()}\n" for key in keys)


def _scheme(params: AnySet | None) -> AnyScheme:
    return scheme_of(params) if params else first_scheme()


def _settings(profile_type: type) -> dict[str, type]:
    return {key: kind for key, kind in get_type_hints(profile_type).items() if kind is not str}


def _fastest(scheme: AnyScheme) -> str:
    return next(iter(scheme.profiles))


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MAX_BYTES:
        raise InputError(f"has more than {_MAX_BYTES} bytes, which no profile needs")
    if not path.is_file():
        raise InputError("is not a regular file")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text, as TOML must be") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not TOML: {error}") from None


def _profile(scheme: AnyScheme, settings: dict[str, Any], label: str) -> AnyProfile:
    keys = {"base": str, "name": str, **_settings(scheme.profile_type)}
    if not settings:
        raise InputError(f"sets nothing; the keys are {', '.join(keys)}")
    for key, value in settings.items():
        _check(scheme, key, value, keys)
    base, label = settings.pop("base", _fastest(scheme)), settings.pop("name", label)
    if base not in scheme.profiles:
        raise InputError(f"base must be one of {', '.join(scheme.profiles)}, not {base!r}")
    profile = replace(scheme.profiles[base], name="", **settings)
    try:
        scheme.check_profile(profile, settings)
    except ValueError as error:
        raise InputError(str(error)) from None
    # The name goes into C source, a folder's name and the link.
    return labelled(profile, "-".join(re.findall("[A-Za-z0-9_]+", label))[:_MAX_LABEL] or "custom")


def _check(scheme: AnyScheme, key: str, value: object, keys: dict[str, type]) -> None:
    if key not in keys:
        raise InputError(f"unknown key {key!r}{_hint(key, keys)}; the keys are {', '.join(keys)}")
    if type(value) is not keys[key]:
        raise InputError(f"{key} must be {_KINDS[keys[key]]}, not {value!r}")
    if type(value) is int and value not in (counts := scheme.counts(key)):
        raise InputError(f"{key} must be {_choice(counts)}, not {value}")


def _choice(counts: Sequence[int]) -> str:
    if isinstance(counts, range):
        return f"from {counts[0]} to {counts[-1]}"
    if len(counts) > _MOST_LISTED and all(count.bit_count() == 1 for count in counts):
        return f"a power of two from {counts[0]} to {counts[-1]}"
    return f"{', '.join(map(str, counts[:-1]))} or {counts[-1]}"


def _hint(key: str, keys: dict[str, type]) -> str:
    for scheme in SCHEMES.values():
        if key in _settings(scheme.profile_type):
            return f" (that is a setting of {scheme.title})"
    guesses = get_close_matches(key.lower(), keys)
    return f" (did you mean {guesses[0]}?)" if guesses else ""
