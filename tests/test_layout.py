"""The house's rules: old imports work, shared code knows no scheme, and nothing forms a circle."""

import ast
import graphlib
import pickle
import re
import runpy
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from litepqc.cores.mceliece.params import CODES
from litepqc.cores.old_paths import MODULES
from litepqc.sw.host.cli.parser import COMMANDS

ROOT = Path(__file__).parents[1]
RELEASED = [
    line.split() for line in (ROOT / "tests" / "released_names.txt").read_text().splitlines()[1:]
]
SCHEMES = {"mceliece", "frodo", "xmss"}
SHARED = (
    *("cores/common", "cores/hashes", "cores/engine", "cores/sim", "sage_ref"),
    *("soc/peripherals", "soc/toolchain", "sw/host/wire"),
)


def python(script, *arguments):
    run = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def source(module):
    path = ROOT.joinpath(*module.split(".")[1:])
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


def imports(path):
    """Our modules that a file imports anywhere in it."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (name.name for name in node.names if name.name.startswith("litepqc"))
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("litepqc"):
            for name in (f"{node.module}.{name.name}" for name in node.names):
                yield name if source(name) or is_old(name) else node.module


def is_old(module):
    return module.removeprefix("litepqc.") in MODULES


def test_every_released_name_can_still_be_imported():
    lost = [
        f"{module}.{name}"
        for module, *names in RELEASED
        for name in ["__name__", *names]
        if not hasattr(import_module(module), name)
    ]
    assert not lost


@pytest.mark.parametrize(
    "path", ["cores.kem.engine", "sage_ref.sort", "soc.cache", "sw.host.frames", "cores.gf2.strip"]
)
def test_an_old_path_is_the_new_module_even_as_a_programs_first_import(path):
    old, new = f"litepqc.{path}", f"litepqc.{MODULES[path]}"
    python(f"import {old}, {new}; assert {old} is {new} and {old}.__name__ == '{new}'")


def test_a_pickle_with_old_paths_loads():
    code = CODES["mceliece348864"]
    old = pickle.dumps(code, 0).replace(b".mceliece.field.", b".").replace(b".mceliece.", b".")
    assert b"litepqc.cores.params" in old
    assert pickle.loads(old) == code


def test_the_files_for_type_checkers_forward_what_the_finder_gives():
    files = {old: source(f"litepqc.{old}") for old in MODULES if source(f"litepqc.{old}")}
    assert len(files) == 7
    for old, path in files.items():
        names, module = runpy.run_path(path), import_module(f"litepqc.{old}")
        assert all(names[name] is getattr(module, name) for name in names["__all__"])


def test_the_project_uses_no_old_path():
    folders = ("cores", "sage_ref", "soc", "sw", "examples", "tests")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    assert not [(path, name) for path in files for name in imports(path) if is_old(name)]


@pytest.mark.parametrize("folder", SHARED)
def test_shared_code_imports_no_scheme_even_through_other_files(folder):
    waiting = list((ROOT / folder).glob("*.py"))
    seen = set(waiting)
    assert seen
    while waiting:
        for module in imports(path := waiting.pop()):
            assert not SCHEMES & set(module.split(".")), f"{path} imports {module}"
            if source(module) not in seen:
                seen.add(source(module))
                waiting.append(source(module))


@pytest.mark.parametrize(
    "files", ["keyfiles/*", "known_answers/*", "schemes/[!_]*", "session", "bridged", "arguments"]
)
def test_the_hosts_shared_code_reaches_a_scheme_only_through_the_table(files):
    paths = list((ROOT / "sw" / "host").glob(f"{files}.py"))
    assert paths
    assert not [(p, name) for p in paths for name in imports(p) if SCHEMES & set(name.split("."))]


def test_the_firmwares_files_form_no_circle():
    """A header stands for the source file of its name."""
    firmware, uses = ROOT / "sw" / "firmware", {}
    for path in firmware.rglob("*.[ch]"):
        included = {Path(name).stem for name in re.findall(r'#include "(.*)"', path.read_text())}
        uses.setdefault(path.stem, set()).update(included - {path.stem})
    order = list(graphlib.TopologicalSorter(uses).static_order())
    assert (
        order.index("engine") < order.index("service") < order.index("link") < order.index("main")
    )


def test_no_help_loads_amaranth_or_litex():
    script = """
import contextlib, sys
from litepqc.sw.host.cli import main
for words in [[], *([name] for name in sys.argv[1:])]:
    with contextlib.suppress(SystemExit):
        main([*words, "--help"])
assert not {"amaranth", "litex", "migen", "numpy"} & set(sys.modules)
"""
    printed = python(script, *(command.run.__name__ for command in COMMANDS))
    assert printed.count("usage: litepqc") == 1 + len(COMMANDS)
