"""Finds a target's script by its name."""

import difflib
from importlib.util import find_spec
from pathlib import Path

from litepqc.cores.errors import BuildError

ADVICE = "install litepqc with its `targets` extra"


def script_of(target: str) -> Path:
    """`target` is the path of a script, or a module of `litex_boards.targets`, in full or not."""
    if target.endswith(".py") or "/" in target:
        if not Path(target).is_file():
            raise BuildError(f"--target {target} is not a file")
        return Path(target).absolute()
    package = find_spec("litex_boards")
    if not package or not package.submodule_search_locations:
        raise BuildError(f"litex-boards is missing: {ADVICE}")
    folder = Path(package.submodule_search_locations[0], "targets")
    scripts = {path.stem: path for path in sorted(folder.glob("[!_]*.py"))}
    name = target.removeprefix("litex_boards.targets.")
    if name not in scripts:
        near = [each for each in scripts if name.lower().replace("-", "_") in each]
        near = near[:8] or difflib.get_close_matches(name, scripts)
        advice = f"try {', '.join(near)}" if near else f"they are the files in {folder}"
        raise BuildError(f"litex-boards has no target called {name}: {advice}")
    return scripts[name]
