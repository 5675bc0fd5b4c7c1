"""leakage: simulated power traces, and where they depend on a secret."""

import io
import sys
from argparse import ArgumentTypeError, Namespace
from importlib.util import find_spec
from pathlib import Path

from litepqc.sw.host.cli.options import (
    FORCE,
    JSON,
    PROFILE_OR_FAST,
    command,
    option,
    positive,
)
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.cli.simulation import TOY, known_name
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import File, Outputs

_FEWEST, _MOST = 8, 10**6
_FILES = ("traces.npy", "labels.npy", "inputs.npy", "t.npy", "t.png")


def _trace_count(text: str) -> int:
    if not _FEWEST <= positive(text) <= _MOST:
        raise ArgumentTypeError(f"give from {_FEWEST} to {_MOST} traces, not {text}")
    return int(text)


@command(
    "record simulated power traces, and test them for leakage",
    option("name", "NAME", "keygen, decap, or a core that `litepqc core` lists"),
    option("--params", "SET", f"a parameter set, or a toy code such as {TOY}", required=True),
    PROFILE_OR_FAST,
    option("--traces", "N", "half have the fixed secret", type=_trace_count, required=True),
    option("--output", "DIR", "folder for the traces and the plot", required=True),
    FORCE,
    JSON,
)
def leakage(options: Namespace) -> None:
    if missing := [name for name in ("numpy", "scipy", "matplotlib") if not find_spec(name)]:
        raise InputError(f"leakage needs {missing[0]}: install litepqc with its `leakage` extra")
    import numpy as np

    from litepqc.soc.sim.lab import lab_of
    from litepqc.sw.host.cli.choices import FIRST_BUILD
    from litepqc.sw.host.lab import traces, welch
    from litepqc.sw.host.profiles import find_profile
    from litepqc.sw.host.progress import Progress
    from litepqc.sw.host.schemes import find_outline, find_set
    from litepqc.sw.host.tables import text_table

    lab = lab_of(find_outline(options.params))
    name, params = known_name(options.name, [*lab.operations, *lab.cores]), find_set(options.params)
    profile = lab.suited(name, params, find_profile(options.profile, params), ())
    folder = File("--output", options.output)
    files = [File("--output", str(Path(options.output, each))) for each in _FILES]
    if folder.path.exists():
        Outputs(files, [], force=options.force)

    with Progress() as progress:
        progress.preface = FIRST_BUILD
        recorded = traces.record(
            lab.experiment(name, params, profile, progress), options.traces, progress
        )
        progress("Computing t")
        found = welch.assess(recorded)
        title = f"{name} for {params.name}, profile {profile.name}, {options.traces:,} traces"
        contents = [io.BytesIO() for _ in _FILES[:-1]]
        arrays = recorded.switches, recorded.labels, recorded.inputs, found.t
        for content, array in zip(contents, arrays, strict=True):
            np.save(content, array)
        picture = welch.plot(title, recorded, found)
    with folder.blamed():
        folder.path.mkdir(parents=True, exist_ok=True)
    Outputs(files, [], force=options.force).write(*(each.getbuffer() for each in contents), picture)

    whole, control = found.summary(), round(float(np.abs(found.control).max()), 2)
    stages = {stage: found.summary(cycles) for stage, cycles in recorded.stages.items()}
    rows = [
        (stage.replace("_", " "), *row.values()) for stage, row in (stages | {"all": whole}).items()
    ]
    note = (
        f"A cycle leaks if |t| is above {found.threshold}. The control, between two halves of the "
        f"random traces, reaches {control}. The traces and the plot are in {options.output}."
    )
    if found.threshold > welch.USUAL_THRESHOLD + 1:
        advice = f"so few traces raise the threshold to {found.threshold}, and may hide a leak"
        print(f"litepqc: {advice}", file=sys.stderr)
    fields = {
        "name": name,
        "params": params.name,
        "profile": profile.name,
        "traces": options.traces,
    }
    report(
        options,
        f"{title}\n{text_table(('  stage', 'cycles', 'leaking', 'max |t|'), rows, note)}",
        **fields,
        **whole,
        control_max_t=control,
        threshold=found.threshold,
        stages=stages,
        files=[file.name for file in files],
    )
