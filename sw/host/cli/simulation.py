"""core: any core alone in Amaranth's simulator."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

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
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.keyfiles.files import File, Outputs, mapped

if TYPE_CHECKING:
    from litepqc.cores.scheme import AnySet
    from litepqc.sw.host.lab.sweep import Run

TOY = "m=6,t=4,n=56"

_MAX_WAVEFORMS = 64  # All are open at once, so that they are written together or not at all.


def _incomplete(options: Namespace) -> str | None:
    if options.name is not None:
        return f"give --params, such as the toy code {TOY}" if options.params is None else None
    wanted = options.changes, options.vcd, options.area, options.csv
    return "give the NAME of a core; `litepqc core` alone lists them" if any(wanted) else None


@command(
    "run a core in Amaranth's simulator and check it, or list the cores",
    option("name", "NAME", "such as fft, decryptor or engine", nargs="?"),
    option("--params", "SET", f"a parameter set, or a toy code such as {TOY}"),
    PROFILE_OR_FAST,
    option(
        "--with",
        "KEY=V[,V...]",
        "change a key of the profile; a list sweeps it",
        dest="changes",
        action="append",
        default=[],
    ),
    writes("--vcd", "waveform to write, with a GTKWave file beside it", required=False),
    flag("--area", "also synthesize it for an ECP5"),
    writes("--csv", "table to write, with a row for each run", required=False),
    FORCE,
    JSON,
    unless(_incomplete),
)
def core(options: Namespace) -> None:
    from litepqc.soc.fpga import ecp5
    from litepqc.soc.sim.lab import lab_of
    from litepqc.sw.host.lab import sweep
    from litepqc.sw.host.profiles import find_profile
    from litepqc.sw.host.progress import Progress
    from litepqc.sw.host.schemes import find_outline, find_set

    outline = None if options.params is None else find_outline(options.params)
    if options.name is None:
        return _list_cores(options, outline)
    lab, changes = lab_of(outline), sweep.combinations(options.changes, outline)
    name, params = known_name(options.name, lab.cores), find_set(str(options.params))
    profile = find_profile(options.profile, params)
    waveforms = _waveforms(options.vcd, len(changes))
    layouts = [File("--vcd", str(Path(file.name).with_suffix(".gtkw"))) for file in waveforms]
    tables = [] if options.csv is None else [File("--csv", options.csv)]
    sources = (
        [] if options.profile in (None, profile.name) else [File("--profile", options.profile)]
    )
    outputs = Outputs([*waveforms, *layouts, *tables], sources, force=options.force)
    if options.area:
        ecp5.tool_command("yosys")  # A missing tool must not cost a simulation.
    points = [sweep.Point(name, params, profile, each) for each in changes]
    _give_notices(name, params, changes[0].keys() - set(lab.cores[name].settings))

    runs: list[Run] = []
    with Progress() as progress, TemporaryDirectory() as folder:
        with_model = lab.models is not None and has_sage(lab.models)
        drafts = [Path(folder, Path(file.name).name) for file in waveforms]
        for k, point in enumerate(points):
            title = f"{name} ({k + 1} of {len(points)})" if points[1:] else name
            vcd = drafts[k] if drafts else None
            runs.append(point.run(progress, f"Simulating {title}", with_model=with_model, vcd=vcd))
            if options.area:
                progress(f"Synthesizing {title}")
                runs[-1] = point.sized(runs[-1])
        with mapped(*drafts, *(path.with_suffix(".gtkw") for path in drafts)) as contents:
            if waveforms or tables:
                outputs.write(*contents, *(sweep.as_csv(name, params, runs) for _ in tables))

    files = [file.name for file in (*waveforms, *layouts, *tables)]
    fields = {
        "core": name,
        "params": params.name,
        "profile": profile.name,
        "answers": "sage" if with_model else "arithmetic",
        "passed": not any(run.fault for run in runs),
        "runs": [run.fields() for run in runs],
        "files": files,
    }
    title, answers = f"{name} for {params.name}, profile {profile.name}", "plain arithmetic"
    if with_model:
        answers += " and the Sage model"
    elif lab.models:
        answers += "; install the `sage` extra to add the Sage model"
    report(options, _text(title, runs, files, answers), **fields)
    if failed := sum(run.fault is not None for run in runs):
        raise DeviceError(f"{name} gave a wrong result in {counted(failed, 'run')}")


def has_sage(models: str) -> bool:
    try:
        with handlers_kept():  # Sage's own would end the program quietly at a hang-up.
            import_module(models)
    except ImportError:
        return False
    return True


def known_name(name: str, names: Collection[str]) -> str:
    if name in names:
        return name
    guesses = get_close_matches(name.lower(), names)
    hint = f" (did you mean {guesses[0]}?)" if guesses else ""
    raise InputError(f"there is no core {name!r}{hint}; there are {', '.join(names)}")


def _list_cores(options: Namespace, params: AnySet | None) -> None:
    import textwrap

    from litepqc.soc.sim.lab import lab_of
    from litepqc.sw.host.profiles import find_profile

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
    numbered = (path.with_name(f"{path.stem}-{k + 1}{path.suffix}") for k in range(runs))
    return [file] if runs == 1 else [File("--vcd", str(each)) for each in numbered]


def _give_notices(name: str, params: AnySet, idle_keys: set[str]) -> None:
    from litepqc.soc.sim.lab import lab_of

    notices = [f"{key} makes no difference to {name}" for key in sorted(idle_keys)]
    if (lab := lab_of(params)).is_slow(name, params):
        wait = "an hour or more" if name in ("engine", "key_generator") else "minutes"
        notices.append(
            f"at this size Amaranth's simulator can take long, perhaps {wait}. A toy code such as "
            f"{lab.toy} takes seconds, and `litepqc bench` runs full sizes under Verilator"
        )
    for notice in notices:
        print(f"litepqc: {notice}", file=sys.stderr)


def _text(title: str, runs: Sequence[Run], files: list[str], answers: str) -> str:
    from litepqc.sw.host.tables import text_table

    varied = [key for key in runs[0].settings if len({run.settings[key] for run in runs}) > 1]
    shown = varied or (list(runs[0].settings) if len(runs[0].settings) <= 3 else [])
    details = list(max((run.details for run in runs), key=len))
    rows = [
        [
            "FAILED" if run.fault else "ok",
            *(str(run.settings[key]).lower() for key in shown),
            run.cycles,
            *(run.details.get(key, "") for key in details),
        ]
        for run in runs
    ]
    notes = [f"Run {k + 1}: {run.fault}." for k, run in enumerate(runs) if run.fault]
    notes.append(f"Every word was checked against {answers}.")
    lines = [title, text_table(["  result", *shown, "cycles", *details], rows, *notes)]
    return "\n".join([*lines, *(f"  Made {name}" for name in files)])
