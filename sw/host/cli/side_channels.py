"""leakage: simulated power traces, and where they depend on a secret."""

from __future__ import annotations

import io
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from litepqc.sw.host.cli import sweeps
from litepqc.sw.host.cli.options import FORCE, JSON, PROFILE_OR_FAST, command, flag, option, unless
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import File, Outputs
from litepqc.sw.host.tables import text_table

if TYPE_CHECKING:
    from litepqc.sw.host.lab.leakage import Leakage
    from litepqc.sw.host.lab.subjects import Point, Subject

_TRACES = ("traces.npy", "labels.npy", "inputs.npy")
_RESULTS = ("t.npy", "t.png", "t.svg")
_COMPARED = ("traces", "order", "cycles", "leaking_cycles", "max_t", "control_max_t", "threshold")


@command(
    "record simulated power traces, and test them for leakage",
    option("name", "NAME", "keygen, decap, a core that `litepqc core` lists, or FILE.py:NAME"),
    sweeps.PARAMS,
    PROFILE_OR_FAST,
    sweeps.WITH,
    sweeps.number(
        "--traces", "N", "half have the fixed secret", range(8, 10**6 + 1), required=True
    ),
    sweeps.number("--order", "K", "1 compares means, and 2 variances", range(1, 3), default=1),
    flag("--zero-masks", "make every mask zero, to show that the test can find a leak"),
    sweeps.AGAINST,
    option("--output", "DIR", "folder for the traces, t and its plot"),
    flag("--no-traces", "leave the traces out of it, so that they need no memory"),
    FORCE,
    JSON,
    unless(sweeps.lacks_params),
)
def leakage(options: Namespace) -> None:
    if missing := [name for name in ("numpy", "scipy", "matplotlib") if not find_spec(name)]:
        raise InputError(f"leakage needs {missing[0]}: install litepqc with its `leakage` extra")
    from litepqc.sw.host.cli.choices import FIRST_BUILD
    from litepqc.sw.host.lab import welch
    from litepqc.sw.host.progress import Progress

    subject, points = sweeps.points_of(options, traced=True)
    earlier = sweeps.earlier_runs(options, "leakage", points)
    folder, sources = File("--output", options.output or ""), sweeps.sources(options, subject)
    files = [_files(options, k, len(points)) for k in range(len(points))]
    if folder.path.exists():  # A new one is made only after the long work.
        for own in files:
            Outputs(own, sources, force=options.force)
    if options.zero_masks and not any(point.block.masks for point in points):
        raise InputError(f"--zero-masks: {subject.title} has no masks")

    runs: list[dict[str, Any]] = []
    lines: list[str] = []
    with Progress() as progress:
        progress.preface = FIRST_BUILD
        for k, point in enumerate(points):
            found, run = _assess(options, point, sweeps.stepping(progress, k, len(points)))
            title = _title(subject, point, run)
            if files[k]:
                progress("Writing the files")
                with folder.blamed():
                    folder.path.mkdir(parents=True, exist_ok=True)
                contents = _contents(title, found, earlier[k] if earlier else None)
                Outputs(files[k], sources, force=options.force).write(*contents)
            runs.append(run | {"files": [file.name for file in files[k]]})
            lines += [title, _table(run)]

    if (threshold := max(run["threshold"] for run in runs)) > welch.USUAL_THRESHOLD + 1:
        sweeps.notice(f"so few traces raise the threshold to {threshold}, and may hide a leak")
    lines += sweeps.compared(options, runs, earlier, _COMPARED)
    if files[0]:
        lines.append(
            f"  The {'traces, ' * _keeps(options)}values of t and plots are in {folder.name}."
        )
    whole: dict[str, Any] = {
        "name": subject.name,
        **sweeps.named(subject),
        "traces": options.traces,
    }
    whole |= {} if runs[1:] else runs[0]
    whole |= {"runs": runs} if options.changes else {}
    whole["files"] = [file.name for own in files for file in own]
    report(options, "\n".join(lines), **whole)


def _keeps(options: Namespace) -> bool:
    return bool(options.output) and not options.no_traces


def _files(options: Namespace, run: int, runs: int) -> list[File]:
    names = (*_TRACES * _keeps(options), *_RESULTS) if options.output else ()
    paths = (sweeps.numbered(str(Path(options.output, name)), run, runs) for name in names)
    return [File("--output", path) for path in paths]


def _assess(
    options: Namespace, point: Point, progress: Callable[..., None]
) -> tuple[Leakage, dict[str, Any]]:
    """Also gives the run's fields. A sweep may have runs without masks beside those with them."""
    from litepqc.sw.host.lab import leakage as library
    from litepqc.sw.host.lab import plots

    asked: dict[str, Any] = {"traces": options.traces, "order": options.order}
    asked["zero_masks"] = options.zero_masks and bool(point.block.masks)
    found = point.apply(partial(library.leakage, **asked, keep=_keeps(options), progress=progress))
    return found, {
        "settings": point.settings,
        **asked,
        **found.summary(),
        "control_max_t": round(float(abs(found.control).max()), 2),
        "threshold": found.threshold,
        "stages": {stage: found.summary(stage) for stage in found.stages},
        "peaks": plots.peaks(found.t),
    }


def _title(subject: Subject, point: Point, run: dict[str, Any]) -> str:
    from litepqc.sw.host.lab.subjects import describe

    remarks = [subject.title, describe(point.changes), f"{run['traces']:,} traces"]
    remarks += ["second order" * (run["order"] == 2), "zero masks" * run["zero_masks"]]
    return ", ".join(filter(None, remarks))


def _contents(title: str, found: Leakage, before: dict[str, Any] | None) -> list[Any]:
    import numpy as np

    from litepqc.sw.host.lab import plots

    traces, curve = found.traces, None
    arrays = [*([traces.switches, traces.labels, traces.inputs] if traces else []), found.t]
    contents = [io.BytesIO() for _ in arrays]
    for content, array in zip(contents, arrays, strict=True):
        np.save(content, array)
    if before:
        try:
            curve = int(before["cycles"]), [float(value) for value in before["peaks"]]
        except (KeyError, TypeError, ValueError, OverflowError):
            sweeps.notice("the earlier run has no `peaks`, so the plot shows only this one")
    return [*(each.getbuffer() for each in contents), *plots.plot(title, found, curve)]


def _table(run: dict[str, Any]) -> str:
    rows = [
        (stage.replace("_", " "), row["cycles"], row["leaking_cycles"], row["max_t"])
        for stage, row in (run["stages"] | {"all": run}).items()
    ]
    note = (
        f"A cycle leaks if |t| is above {run['threshold']}. The control, between two halves of the "
        f"random traces, reaches {run['control_max_t']}. Every trace gave the right result."
    )
    return text_table(("  stage", "cycles", "leaking", "max |t|"), rows, note)
