"""The blocks that a name stands for, ours or a user's, with each of some settings."""

import inspect
import math
import runpy
import sys
import traceback
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from litepqc.cores.errors import BuildError, refusals
from litepqc.cores.scheme import AnyProfile, AnySet
from litepqc.cores.sim.block import Block
from litepqc.soc.sim.lab import Entry, lab_of
from litepqc.sw.host.errors import Error, InputError
from litepqc.sw.host.keyfiles.files import File, check_readable
from litepqc.sw.host.profiles import find_profile, setting, value_of
from litepqc.sw.host.schemes import find_outline, find_set

MAX_RUNS = 256

Settings = dict[str, int | bool]
_Result = TypeVar("_Result")


def block_of(name: str, params: AnySet | str, profile: AnyProfile | str | None = None) -> Block:
    """One of ours, by a name that `litepqc core` or `litepqc leakage` takes.

    Its `reference` is the Sage model, if that is installed.
    """
    params = find_set(params) if isinstance(params, str) else params
    profile = find_profile(profile, params) if isinstance(profile, str | None) else profile
    lab = lab_of(params)
    entry = _entry(name, {**lab.operations, **lab.cores})
    block = entry.block(params, lab.suited(name, params, profile, ()))
    has_sage = find_spec("passagemath_modules") or find_spec("sage")
    return block if has_sage else replace(block, reference=None)


def _entry(name: str, entries: Mapping[str, Entry]) -> Entry:
    if name not in entries:
        raise InputError(f"there is no core {name!r}{_choice(name, entries)}")
    return entries[name]


def _choice(name: str, names: Collection[str]) -> str:
    guesses = get_close_matches(name.lower(), names)
    return (f" (did you mean {guesses[0]}?)" if guesses else "") + f"; there are {', '.join(names)}"


def describe(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={str(value).lower()}" for key, value in settings.items())


@dataclass(frozen=True)
class Point:
    """A block with its `settings`. Its `guard` puts what goes wrong with it in a user's terms."""

    settings: Settings
    changes: Settings
    block: Block
    guard: Callable[[Callable[[], Any]], Any]

    def apply(self, work: Callable[[Block], _Result]) -> _Result:
        try:
            return self.guard(lambda: work(self.block))
        except RecursionError:
            with_settings = f" with {describe(self.settings)}" if self.settings else ""
            raise InputError(f"the core is too wide for Amaranth{with_settings}") from None


class Subject:
    """What a command's NAME, `--params` and `--profile` stand for.

    Attributes:
        file: That of a user's own block.
        settings: The keys of `--with` that make a difference, if that is known.
    """

    def __init__(self, name: str, params: str | None, profile: str | None, *, traced: bool) -> None:
        self.name, self.file, self._own = name, None, dict[str, int | bool]()
        self.settings: Sequence[str] | None = None
        self._outline = None if params is None else find_outline(params)
        if is_own(name):
            path, _, self._function = name.rpartition(":")
            self.file = File("the file", path)
            self._make = self._load(self.file, has_params=params is not None)
        else:
            lab = lab_of(self._outline)
            entry = _entry(name, {**(lab.operations if traced else {}), **lab.cores})
            self._make, self.settings = entry.block, entry.settings
        self.params = None if params is None else find_set(params)
        self.profile = find_profile(profile, self.params)

    @property
    def title(self) -> str:
        if self.params is None:
            return self.name
        return f"{self.name} for {self.params.name}, profile {self.profile.name}"

    def points(self, changes: Sequence[str]) -> list[Point]:
        """One for every combination of the values in some `KEY=V[,V...]`, the last key fastest."""
        lists: dict[str, list[int | bool]] = {}
        for change in changes:
            key, equals, values = (part.strip() for part in change.partition("="))
            try:
                if not equals:
                    raise InputError("give KEY=VALUE, or several values as in fft_lanes=1,2,4")
                if key in lists:
                    raise InputError(f"{key} is given twice; list its values with commas")
                lists[key] = list(dict.fromkeys(self._value(key, x) for x in values.split(",")))
            except InputError as error:
                raise InputError(f"--with {change}: {error}") from None
        if (count := math.prod(map(len, lists.values()))) > MAX_RUNS:
            raise InputError(f"--with asks for {count:,} runs, and the limit is {MAX_RUNS}")
        return [self._point(dict(zip(lists, x, strict=True))) for x in product(*lists.values())]

    def _value(self, key: str, text: str) -> int | bool:
        if key not in self._own:
            if self.file and "profile" not in self._takes:
                keys = f"only {', '.join(self._own)}" if self._own else "none"
                raise InputError(f"{self._function} takes no setting {key!r}; it has {keys}")
            return setting(key, text, self._outline)
        value, kind = value_of(text), type(self._own[key])
        if type(value) is not kind:
            raise InputError(f"{key} must be {'true or false' if kind is bool else 'a number'}")
        return kind(value)

    def _point(self, changes: Settings) -> Point:
        own = {key: changes.get(key, value) for key, value in self._own.items()}
        keys = [key for key in dict.fromkeys([*(self.settings or ()), *changes]) if key not in own]
        changed = {key: changes[key] for key in keys if key in changes}
        profile = replace(self.profile, **changed)
        if self.params:
            profile = lab_of(self.params).suited(self.name, self.params, profile, changed)
        if changed:
            profile = replace(profile, name=f"{self.profile.name} with {describe(changed)}")

        def guard(work: Callable[[], _Result]) -> _Result:
            if self.file is None:
                return refusals(profile, work)
            with _blamed(self.file):
                return work()

        block = guard(lambda: self._make(self.params, profile, **own))
        guard(block.core)  # It may refuse the settings, which must not cost a simulation.
        return Point(own | {key: getattr(profile, key) for key in keys}, changes, block, guard)

    def _load(self, file: File, *, has_params: bool) -> Callable[..., Block]:
        """It may import the modules beside it, as a script may."""
        if not file.name.endswith(".py"):
            raise InputError(f"name the block after its file, as in {self.name}:NAME")
        check_readable(file)
        sys.path.insert(0, str(file.path.parent))
        with _blamed(file):
            names = runpy.run_path(file.name, run_name=file.path.stem)
        if self._function not in names:
            fitting = [
                name
                for name, item in names.items()
                if isinstance(item, Block) or getattr(item, "__module__", "") == file.path.stem
            ]
            choice = _choice(self._function, fitting) if fitting else ""
            raise file.error(f"has no {self._function!r}{choice}")
        found = names[self._function]
        unfit = file.error(f"{self._function} must be a Block, or a function that returns one")
        if not (isinstance(found, Block) or inspect.isroutine(found)):
            raise unfit
        self._takes = {} if isinstance(found, Block) else inspect.signature(found).parameters
        if "params" in self._takes and not has_params:
            raise InputError(f"{self._function} takes `params`, so give --params")
        defaults = {key: each.default for key, each in self._takes.items()}
        self._own = {key: value for key, value in defaults.items() if isinstance(value, int)}

        def make(params: AnySet | None, profile: AnyProfile, **own: int | bool) -> Block:
            given = {
                k: v for k, v in {"params": params, "profile": profile}.items() if k in defaults
            }
            block = found if isinstance(found, Block) else found(**given, **own)
            if not isinstance(block, Block):
                raise unfit
            return block

        return make


def is_own(name: str) -> bool:
    return name.rpartition(":")[0].endswith(".py") or name.endswith(".py")


@contextmanager
def _blamed(file: File) -> Generator[None]:
    """Gives any error in one line, with the last line of the user's files that led to it."""
    try:
        yield
    except (Error, BuildError, MemoryError, RecursionError):
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if Path(each.filename).resolve().parent == file.path.parent]
        where = f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else file.name
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise InputError(f"{where}: {kind}{error}") from None
