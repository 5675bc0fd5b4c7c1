"""core: checks any core alone, and measures it."""

from __future__ import annotations

import csv
import io
import pprint
import shlex
import textwrap
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from litepqc.sage_ref import SAGE_ADVICE
from litepqc.sw.host.cli.interruption import handlers_kept
from litepqc.sw.host.cli.options import (
    FORCE,
    JSON,
    PROFILE_OR_FAST,
    command,
    flag,
    option,
    unless,
    writes,
)
from litepqc.sw.host.cli.reporting import counted, report
from litepqc.sw.host.cli.sweeps import (
    AGAINST,
    PARAMS,
    WITH,
    compared,
    earlier_runs,
    lacks_params,
    named,
    notice,
    number,
    numbered,
    points_of,
    sources,
    stepping,
    varied,
)
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.keyfiles.files import File, Outputs, mapped
from litepqc.sw.host.tables import text_table

if TYPE_CHECKING:
    from litepqc.sw.host.lab import Block, Check
    from litepqc.sw.host.lab.subjects import Point, Subject

_MAX_WAVEFORMS = 64  # All are open at once, so that they are written together or not at all.
_MOST_SHOWN = 20_000
"""Characters of a failed trial's input. The JSON has all of it."""
_COMPARED = ("cycles", "luts", "flip_flops", "block_rams", "mhz")


def _incomplete(options: Namespace) -> str | None:
    if options.name is not None:
        return lacks_params(options)
    wanted = ("changes", "trials", "vcd", "area", "route", "csv", "against")
    is_asked = any(getattr(options, key) for key in wanted)
    return "give the NAME of a core; `litepqc core` alone lists them" if is_asked else None


@command(
    "check a core in many trials and measure it, or list the cores",
    option("name", "NAME", "such as fft or engine, or FILE.py:NAME for your own", nargs="?"),
    PARAMS,
    PROFILE_OR_FAST,
    WITH,
    number("--trials", "N", "default: as many as a few seconds allow", range(1, 10**6 + 1)),
    number("--seed", "S", "of the trials (default: 0)", range(2**64), default=0),
    option(
        "--simulator",
        None,
        "default: Amaranth's, or for a slow core Verilator if it is installed",
        choices=("amaranth", "verilator"),
    ),
    writes("--vcd", "waveform of the trial that fails, or else of the first", required=False),
    flag("--area", "also synthesize it for an ECP5"),
    flag("--route", "also place and route it there, for its clock"),
    AGAINST,
    writes("--csv", "table to write, with a row for each run", required=False),
    FORCE,
    JSON,
    unless(_incomplete),
)
def core(options: Namespace) -> None:
    if options.name is None:
        return _list_cores(options)
    from litepqc.soc.fpga import ecp5
    from litepqc.soc.sim.lab import lab_of
    from litepqc.sw.host.progress import Progress

    subject, points = points_of(options, traced=False)
    waveforms = _waveforms(options.vcd, len(points))
    layouts = [File("--vcd", str(Path(file.name).with_suffix(".gtkw"))) for file in waveforms]
    tables = [] if options.csv is None else [File("--csv", options.csv)]
    outputs = Outputs(
        [*waveforms, *layouts, *tables], sources(options, subject), force=options.force
    )
    earlier = earlier_runs(options, "core", points)
    ecp5.require(*["yosys"] * (options.area or options.route), *["nextpnr-ecp5"] * options.route)
    lab, has_reference = lab_of(subject.params), points[0].block.reference is not None
    with_model = has_reference and bool((lab.models and has_sage(lab.models)) or subject.file)
    is_slow = not subject.file and lab.is_slow(subject.name, subject.params)
    if is_slow and options.simulator != "verilator":
        notice(
            "at this size a simulation can take long, perhaps minutes or more, though "
            f"`--simulator verilator` is far quicker than Amaranth's. Most cores of {lab.toy} "
            "take seconds"
        )

    runs: list[dict[str, Any]] = []
    notes: list[str] = []
    with Progress() as progress, TemporaryDirectory() as folder:
        drafts = [Path(folder, Path(file.name).name) for file in waveforms]
        for k, point in enumerate(points):
            point = (
                point if with_model else replace(point, block=replace(point.block, reference=None))
            )
            step = stepping(progress, k, len(points))
            found, figures = _measure(options, point, drafts[k] if drafts else None, step)
            runs.append(_fields(options, subject, point, found) | figures)
            notes += _failure(found, runs[-1], f"Run {k + 1}, trial" if points[1:] else "Trial")
        with mapped(*drafts, *(path.with_suffix(".gtkw") for path in drafts)) as contents:
            if waveforms or tables:
                outputs.write(*contents, *(_as_csv(subject, runs) for _ in tables))

    answers = "model" if subject.file else "sage" if with_model else "arithmetic"
    lines = [subject.title, _table(runs, _checked(runs, answers, points[0].block))]
    lines += compared(options, runs, earlier, _COMPARED)
    files = [file.name for file in (*waveforms, *layouts, *tables)]
    failed = sum(not run["passed"] for run in runs)
    fields = {"core": subject.name, **named(subject), "answers": answers, "seed": options.seed}
    text = "\n".join([*lines, *notes, *(f"  Made {name}" for name in files)])
    report(options, text, **fields, passed=not failed, runs=runs, files=files)
    if failed:
        raise DeviceError(f"{subject.name} gave a wrong result in {counted(failed, 'run')}")


def _measure(
    options: Namespace, point: Point, vcd: Path | None, progress: Callable[..., None]
) -> tuple[Check, dict[str, float]]:
    """The check, and for a core that passes it the figures that were asked for."""
    from litepqc.sw.host import lab

    asked = {key: getattr(options, key) for key in ("trials", "seed", "simulator")}
    found = point.apply(lambda block: lab.check(block, **asked, vcd=vcd, progress=progress))
    figures: dict[str, float] = {}
    if found.passed and (options.area or options.route):
        progress("Synthesizing")
        figures |= asdict(point.apply(lab.area))
    if found.passed and options.route:
        progress("Placing and routing")
        figures["mhz"] = round(point.apply(lab.clock), 2)
    return found, figures


def _fields(options: Namespace, subject: Subject, point: Point, found: Check) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "settings": point.settings,
        "cycles": found.cycles,
        "passed": found.passed,
        "fault": found.failure and found.failure.fault,
        "trials": found.trials,
        "rare_cases": found.rare_cases,
        "stalled_trials": found.stalled,
        "simulator": found.simulator,
        **found.figures,
    }
    if failure := found.failure:
        words = ["litepqc", "core", subject.name]
        chosen = {key: getattr(options, key) for key in ("params", "profile", "simulator")}
        words += [word for key, value in chosen.items() if value for word in (f"--{key}", value)]
        words += [w for k, v in point.changes.items() for w in ("--with", f"{k}={str(v).lower()}")]
        words += ["--seed", str(options.seed), "--trials", str(failure.trials)]
        inputs = pprint.pformat(_plain(failure.inputs), width=90, compact=True, sort_dicts=False)
        fields["failure"] = {"case": failure.case, "command": shlex.join(words), "inputs": inputs}
    return fields


def _plain(item: Any) -> Any:  # noqa: ANN401
    """Without the types that Python could not read back."""
    if isinstance(item, dict):
        return {key: _plain(part) for key, part in item.items()}
    if isinstance(item, list):
        return list(map(_plain, item))
    return getattr(item, "value", item)


def _failure(found: Check, run: dict[str, Any], label: str) -> list[str]:
    if not (failure := found.failure):
        return []
    stalls = "with stalls" if failure.stalled else "without stalls"
    after = f", after another that took {failure.start:,} cycles" if failure.start else ""
    inputs = textwrap.indent(f"inputs = {run['failure']['inputs']}", "    ")
    return [
        f"  {label} {failure.trial} was {failure.case}, {stalls}{after}.",
        f"  In it, {failure.fault}.",
        f"  This repeats it, and --vcd FILE records it:\n    {run['failure']['command']}",
        f"  Its input was:\n{inputs}"
        if len(inputs) < _MOST_SHOWN
        else "  Its input is long, and --json gives it.",
    ]


def _checked(runs: Sequence[dict[str, Any]], answers: str, block: Block) -> str:
    against = {
        "model": "the block's model",
        "sage": "plain arithmetic and the Sage model",
        "arithmetic": "plain arithmetic"
        + f"; to add the Sage model, {SAGE_ADVICE}" * bool(block.reference),
    }
    if not (passed := [run for run in runs if run["passed"]]):
        return f"The answers are from {against[answers]}."
    least = min(passed, key=lambda run: run["trials"])
    which = "In the run with the fewest trials" if runs[1:] else "Of the trials"
    had = f"{least['stalled_trials']:,} had stalls"
    if block.rare:
        had += (
            f", and they reached {least['rare_cases']} of {counted(len(block.rare), 'rare case')}"
        )
    return f"{which}, {had}. Each of their words agrees with {against[answers]}."


def _columns(runs: Sequence[dict[str, Any]]) -> list[str]:
    others = ("passed", "rare_cases", "stalled_trials")
    keys = dict.fromkeys(k for run in runs for k in run if type(run[k]) in (int, float))
    return [key for key in keys if key not in others]


def _table(runs: Sequence[dict[str, Any]], note: str) -> str:
    settings, columns = runs[0]["settings"], _columns(runs)
    shown = varied(runs) or (list(settings) if len(settings) <= 3 else [])
    rows = [
        [
            "ok" if run["passed"] else "FAILED",
            *(str(run["settings"][key]).lower() for key in shown),
            *(run.get(key, "") for key in columns),
        ]
        for run in runs
    ]
    return text_table(["  result", *shown, *columns], rows, note)


def _as_csv(subject: Subject, runs: Sequence[dict[str, Any]]) -> bytes:
    """A spreadsheet would take a name that begins with one of some signs for a formula."""
    name = f"./{subject.name}" if subject.name.startswith(tuple("=+-@\t\r")) else subject.name
    rows = [
        {"core": name, "params": named(subject)["params"]}
        | {key: str(value).lower() for key, value in run["settings"].items()}
        | {"cycles": run["cycles"], "passed": str(run["passed"]).lower()}
        | {key: run.get(key) for key in _columns(runs)}
        for run in runs
    ]
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(errors="surrogateescape")


def _waveforms(name: str | None, runs: int) -> list[File]:
    """A sweep has one for each run, with its number."""
    if name is None:
        return []
    file, path = File("--vcd", name), Path(name)
    if not path.name or path.name == ".." or name.endswith("/"):
        raise file.error("needs the name of a file")
    if path.suffix.lower() in (".fst", ".gtkw"):
        raise file.error("Amaranth's simulator writes VCD, so end the name in .vcd")
    if runs > _MAX_WAVEFORMS:
        raise file.error(f"allows at most {_MAX_WAVEFORMS} runs, and --with asks for {runs}")
    return [File("--vcd", numbered(name, k, runs)) for k in range(runs)]


def has_sage(models: str) -> bool:
    try:
        with handlers_kept():  # Sage's own would end the program quietly at a hang-up.
            import_module(models)
    except ImportError:
        return False
    return True


def _list_cores(options: Namespace) -> None:
    from litepqc.soc.sim.lab import lab_of
    from litepqc.sw.host.profiles import find_profile
    from litepqc.sw.host.schemes import find_outline

    params = None if options.params is None else find_outline(options.params)
    lab, profile, indent = lab_of(params), find_profile(options.profile, params), " " * 18
    lines: list[str] = []
    fields: dict[str, object] = {}
    for name, entry in lab.cores.items():
        settings = {key: getattr(profile, key) for key in entry.settings}
        fields[name] = {"purpose": entry.purpose, "settings": settings}
        shown = " ".join(f"{key}={str(value).lower()}" for key, value in settings.items())
        lines.append(f"{name:{len(indent)}}{entry.purpose}")
        lines += textwrap.wrap(shown, 80, initial_indent=indent, subsequent_indent=indent)
    lines += [
        f"\nThe settings are those of profile {profile.name}, and --with changes them. Try:",
        f"  litepqc core {lab.sweep[0]} --params {lab.toy} {lab.sweep[1]}",
        "Another scheme's cores are listed if --params names one of its sets.",
    ]
    report(options, "\n".join(lines), cores=fields)
