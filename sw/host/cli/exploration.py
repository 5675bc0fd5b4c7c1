"""explore and calibrate: the best profile for a board, and the models that find it."""

import json
from argparse import Namespace
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from litepqc.soc.fpga.boards import SDRAM_RATES, Board
from litepqc.sw.host.cli.options import (
    ETHERNET,
    FORCE,
    JSON,
    OPERATIONS,
    PARAMS,
    board_of,
    command,
    flag,
    option,
    positive,
)
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import File, Outputs
from litepqc.sw.host.tables import text_table

FILES = ("best.toml", "frontier.csv", "frontier.png", "frontier.svg")

_TITLES = {
    "cycles": "cycles of a successful key attempt",
    "encap_cycles": "cycles of an encapsulation",
    "load_cycles": "cycles to load a key",
    "decap_cycles": "cycles of a decapsulation",
    "luts": "LUTs",
    "block_rams": "block RAMs",
    "build_minutes": "minutes to build",
}


@command(
    "find the best profile for a set on a board",
    option("--board", "NAME", "see `litepqc boards`", required=True),
    PARAMS,
    option("--goal", None, "default: keygen", choices=["keygen", "decap", "area"]),
    option("--minutes", "N", "offer only what is predicted to build in this time", type=positive),
    OPERATIONS,
    option("--sdram-rate", None, "default: 1:2", choices=list(SDRAM_RATES)),
    ETHERNET,
    option("--output", "DIR", f"folder for {', '.join(FILES)}", required=True),
    FORCE,
    JSON,
)
def explore(options: Namespace) -> None:
    _require("explore", "matplotlib")
    from litepqc.cores.build import operations_of
    from litepqc.cores.mceliece.interface import Operation
    from litepqc.cores.mceliece.scheme import MCELIECE
    from litepqc.soc.schemes.mceliece import exploration
    from litepqc.sw.host.profiles import as_toml
    from litepqc.sw.host.progress import Progress
    from litepqc.sw.host.schemes import find_outline
    from litepqc.sw.host.schemes.mceliece import frontier

    if not isinstance(params := find_outline(options.params), MCELIECE.set_type):
        raise InputError(f"only {MCELIECE.title} can be explored")
    operations = cast("tuple[Operation, ...]", operations_of(MCELIECE, options.operations))
    board = cast("Board", board_of(options))
    folder = File("--output", options.output)
    files = [File("--output", str(Path(options.output, name))) for name in FILES]
    if folder.path.exists():
        Outputs(files, [], force=options.force)

    title = f"{params.name} on {board.title}"
    with Progress() as progress:
        progress("Exploring")
        found = exploration.explore(board, params.code, options.goal, operations, options.minutes)
        profile = f"# Chosen by `litepqc explore` for {title}.\n{as_toml(found.best.profile)}"
        table = frontier.as_csv(found, operations)
        pictures = frontier.plot(f"{title}, predicted", found)
    with folder.blamed():
        folder.path.mkdir(parents=True, exist_ok=True)
    Outputs(files, [], force=options.force).write(profile.encode(), table, *pictures)

    figures, settings = frontier.figures(found.best, operations), asdict(found.best.profile)
    rows = [(label, figures[key]) for key, label in _TITLES.items() if figures[key] is not None]
    note = f"The profile and the frontier of {len(found.frontier)} are in {options.output}."
    report(
        options,
        text_table((f"The best profile for {title}", "predicted"), rows, note),
        params=params.name,
        board=board.name,
        profile=settings.pop("name"),
        settings=settings,
        **figures,
        files=[file.name for file in files],
    )


@command(
    "fit the models of `explore` to simulation and synthesis",
    flag("--check", "change nothing, and hold the models against six other designs"),
    JSON,
)
def calibrate(options: Namespace) -> None:
    _require("calibrate", "scipy")
    from litepqc.soc.fpga import ecp5
    from litepqc.soc.schemes.mceliece.prediction import constants
    from litepqc.sw.host.progress import Progress
    from litepqc.sw.host.schemes.mceliece import calibration

    ecp5.require("yosys")
    if options.check:
        return _check(options)
    outputs = Outputs([File("the models", str(constants.FILE))], [], force=True)
    with Progress() as progress:
        progress.preface = "This takes about an hour. Each measurement is cached."
        fitted = calibration.calibrate(progress)
    outputs.write(f"{json.dumps(fitted, indent=1)}\n".encode())
    text = f"The models are fitted to {len(calibration.FITTED)} designs, in {constants.FILE}"
    report(options, text, file=str(constants.FILE), **fitted)


def _check(options: Namespace) -> None:
    from litepqc.sw.host.progress import Progress
    from litepqc.sw.host.schemes.mceliece import calibration

    with Progress() as progress:
        progress.preface = "This takes most of an hour. Each measurement is cached."
        checks = calibration.check(progress)
    rows = [(f"{each.params} on {each.board}", *each.errors()) for each in checks]
    header = ("Predicted less measured", "keygen", "decap", "LUTs", "block RAMs")
    report(options, text_table(header, rows), checks=[asdict(each) for each in checks])


def _require(name: str, package: str) -> None:
    if not find_spec(package):
        raise InputError(f"{name} needs {package}: install litepqc with its `fpga` extra")
