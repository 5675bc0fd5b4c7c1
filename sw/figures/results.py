"""Runs the installed command, and keeps what it prints."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
KEPT = Path("build", "bench")
"""From `ROOT`."""

Json = dict[str, Any]


def options_of(
    description: str | None,
    rows: Collection[str] = (),
    *own: Callable[[argparse.ArgumentParser], object],
) -> argparse.Namespace:
    """Those of a program here. If it has `rows`, the command line may choose among them."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--reuse", action="store_true", help="skip the runs in build/bench")
    if rows:
        about = f"default: {', '.join(rows)}"
        parser.add_argument("rows", nargs="*", metavar="ROW", default=[*rows], help=about)
    for add in own:
        add(parser)
    options = parser.parse_args()
    if unknown := [row for row in getattr(options, "rows", ()) if row not in rows]:
        parser.error(f"there is no row called {unknown[0]}: choose from {', '.join(rows)}")
    return options


def kept(name: str, measure: Callable[[], Any], reuse: bool) -> Any:  # noqa: ANN401
    """What `measure` gives, which is also kept in build/bench."""
    path = ROOT / KEPT / f"{name}.json"
    if not (reuse and path.exists()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(measure()))
    return json.loads(path.read_text())


def result(name: str, line: str, reuse: bool) -> Json:
    """The JSON of one command."""

    def run() -> Json:
        print(f"litepqc {line}", flush=True)
        name_of_command, *options = line.split()
        command = [Path(sys.executable).with_name("litepqc"), name_of_command, "--json", *options]
        done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE)
        if done.returncode:
            sys.exit(done.returncode)
        return json.loads(done.stdout)

    return kept(name, run, reuse)
