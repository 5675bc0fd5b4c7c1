"""Runs the installed command, and keeps what it prints."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
KEPT = Path("build", "bench")
"""From `ROOT`."""


def result(name, line, reuse):
    """The JSON of one command, which is also kept in build/bench."""
    path = ROOT / KEPT / f"{name}.json"
    if not (reuse and path.exists()):
        print(f"litepqc {line}", flush=True)
        name_of_command, *options = line.split()
        command = [Path(sys.executable).with_name("litepqc"), name_of_command, "--json", *options]
        run = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE)
        if run.returncode:
            sys.exit(run.returncode)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(run.stdout)
    return json.loads(path.read_text())
