"""The runs in the JSON of an earlier command, beside those of this one."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import File, read
from litepqc.sw.host.tables import cell, text_table

Run = Mapping[str, Any]
Figures = Mapping[str, float]

_MARKS = {"core": "passed", "leakage": "max_t"}
"""A field that only the runs of that command have."""


def earlier_runs(file: File, command: str, settings: Sequence[Run]) -> list[Run]:
    """One for each of the `settings`: the file's only run, or the one that had those.

    Each also has the fields of the whole command, such as `params`.
    """
    content = read(file)
    with file.blamed():
        try:
            whole = json.loads(content)
            runs: list[Run] = [whole | run for run in whole.get("runs", [whole])]
            if not runs or not all(_MARKS[command] in run for run in runs):
                raise ValueError
            known = [dict(run.get("settings", {})) for run in runs]
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise InputError(f"is not what `litepqc {command} --json` prints") from None
        if any(run.get("passed") is False for run in runs):
            raise InputError("is of a core that failed its check")
        if len(runs) == 1:
            return runs * len(settings)
        found: list[Run] = []
        for own in settings:
            same = [run for run, its in zip(runs, known, strict=True) if _agree(own, its)]
            if len(same) != 1:
                raise InputError(f"has {len(runs)} runs, so give the --with that made them")
            found += same
        return found


def _agree(a: Run, b: Run) -> bool:
    return all(a[key] == b[key] for key in a.keys() & b.keys())


def about(run: Run) -> str:
    """What an earlier run was of."""
    name, params, profile = run.get("core", run.get("name")), run.get("params"), run.get("profile")
    code = f" for {params}, profile {profile}" if params else ""
    return f"{name}{code}{', zero masks' if run.get('zero_masks') else ''}"


def figures_of(run: Run, keys: Sequence[str]) -> dict[str, float]:
    return {key: run[key] for key in keys if type(run.get(key)) in (int, float)}


def table(before: Figures, after: Figures) -> str:
    """A row for each figure that either has."""

    def change(key: str) -> str:
        return f"{after[key] / before[key] - 1:+.0%}" if before.get(key) and key in after else ""

    rows = [
        (key, *(cell(each.get(key, "")) for each in (before, after)), change(key))
        for key in {**after, **before}
    ]
    return text_table(("", "before", "after", "change"), rows)
