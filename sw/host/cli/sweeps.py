"""What `core` and `leakage` share: a block with each of some settings, and an earlier run."""

from __future__ import annotations

import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from litepqc.sw.host.cli.interruption import handlers_kept
from litepqc.sw.host.cli.options import Option, option, reads
from litepqc.sw.host.keyfiles.files import File

if TYPE_CHECKING:
    from litepqc.sw.host.lab.subjects import Point, Subject

TOY = "m=6,t=4,n=56"
PARAMS = option("--params", "SET", f"a parameter set, or a toy code such as {TOY}")
WITH = option(
    "--with",
    "KEY=V[,V...]",
    "change a setting; a list sweeps it",
    dest="changes",
    action="append",
    default=[],
)
AGAINST = reads("--against", "an earlier run's JSON, to compare with", required=False)


def number(name: str, metavar: str, purpose: str, allowed: range, **settings: Any) -> Option:  # noqa: ANN401
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 30 and int(text) in allowed):
            raise ArgumentTypeError(f"give a number from {allowed[0]} to {allowed[-1]}, not {text}")
        return int(text)

    return option(name, metavar, purpose, type=parse, **settings)


def lacks_params(options: Namespace) -> str | None:
    if options.params is None and ".py" not in options.name:
        return f"give --params, such as the toy code {TOY}"
    return None


def points_of(options: Namespace, *, traced: bool) -> tuple[Subject, list[Point]]:
    from litepqc.sw.host.lab.subjects import Subject

    with handlers_kept():  # A user's file may import Sage, which takes the signals over.
        subject = Subject(options.name, options.params, options.profile, traced=traced)
        points = subject.points(options.changes)
    if subject.settings is not None:
        for key in sorted(points[0].changes.keys() - set(subject.settings)):
            notice(f"{key} makes no difference to {subject.name}")
    return subject, points


def notice(text: str) -> None:
    print(f"litepqc: {text}", file=sys.stderr)


def sources(options: Namespace, subject: Subject) -> list[File]:
    """The files that are read, and so must not be written."""
    is_named = options.profile in (None, subject.profile.name)
    profile = None if is_named else File("--profile", options.profile)
    return list(filter(None, [subject.file, profile, *options.reads.values()]))


def named(subject: Subject) -> dict[str, str | None]:
    return {
        "params": subject.params.name if subject.params else None,
        "profile": subject.profile.name,
    }


def numbered(name: str, run: int, runs: int) -> str:
    """Each run of a sweep has a file of its own."""
    path = Path(name)
    return name if runs == 1 else str(path.with_name(f"{path.stem}-{run + 1}{path.suffix}"))


def stepping(progress: Callable[..., None], run: int, runs: int) -> Callable[..., None]:
    label = f"Run {run + 1} of {runs}: " if runs > 1 else ""

    def tell(step: str, *counts: int) -> None:
        progress(label + step, *counts)

    return tell


def varied(runs: Sequence[dict[str, Any]]) -> list[str]:
    return [key for key in runs[0]["settings"] if len({run["settings"][key] for run in runs}) > 1]


def earlier_runs(options: Namespace, command: str, points: Sequence[Point]) -> list[Any]:
    """That of `--against` for each point, if it was given."""
    from litepqc.sw.host.lab import comparison

    if options.against is None:
        return []
    file = File("--against", options.against)
    return comparison.earlier_runs(file, command, [point.settings for point in points])


def compared(
    options: Namespace, runs: Sequence[dict[str, Any]], earlier: Sequence[Any], keys: Sequence[str]
) -> list[str]:
    """Gives each run the figures from `before`. Returns a table of both for each."""
    from litepqc.sw.host.lab import comparison
    from litepqc.sw.host.lab.subjects import describe

    lines: list[str] = []
    for run, before in zip(runs, earlier, strict=False):
        run["before"] = comparison.figures_of(before, keys)
        which = describe({key: run["settings"][key] for key in varied(runs)})
        lines.append(f"Against {comparison.about(before)}{f', with {which}' if which else ''}")
        lines.append(comparison.table(run["before"], comparison.figures_of(run, keys)))
    return lines
