"""The house's rules: shared code knows no scheme, and nothing forms a circle."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.soc.engine_verilog import SHARED_CORES
from litepqc.sw.host.cli.parser import COMMANDS

ROOT = Path(__file__).parents[1]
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
                yield name if source(name) else node.module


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


@pytest.mark.parametrize("scheme", sorted(SCHEMES))
def test_an_engine_is_made_only_of_what_its_cache_key_covers(scheme):
    covered = (*SHARED_CORES, f"litepqc.cores.{scheme}")
    folders = [ROOT.joinpath(*package.split(".")[1:]) for package in covered]
    paths = [path for top in folders for path in top.rglob("*.py")]
    paths = [path for path in paths if path.parent.name != "sim" and path.stem != "scheme"]
    assert not [(p, name) for p in paths for name in imports(p) if not name.startswith(covered)]


def test_the_hosts_shared_code_reaches_a_scheme_only_through_the_list():
    host = ROOT / "sw" / "host"
    paths = {path for path in host.rglob("*.py") if path.parent.name not in SCHEMES}
    paths.remove(host / "cli" / "exploration.py")  # Its commands are Classic McEliece's alone.
    assert not [(p, name) for p in paths for name in imports(p) if SCHEMES & set(name.split("."))]


def test_the_hosts_imports_form_no_circle_even_if_they_are_lazy():
    uses = {path: set(map(source, imports(path))) for path in (ROOT / "sw").rglob("*.py")}
    assert any(uses.values())
    graphlib.TopologicalSorter(uses).prepare()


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
