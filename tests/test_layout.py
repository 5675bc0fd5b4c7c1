"""The house's rules: shared code knows no scheme, and nothing forms a circle."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.cores import schemes
from litepqc.soc.engine_verilog import SHARED_CORES
from litepqc.sw.host.cli.parser import COMMANDS

ROOT = Path(__file__).parents[1]
SCHEMES = set(schemes.SCHEMES)
LAYERS = ("cores", "sage_ref", "soc", "sw")
"""Each may import only those before it."""
SOURCES = [path for layer in LAYERS for path in sorted((ROOT / layer).rglob("*.py"))]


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


def schemes_in(names):
    return SCHEMES & set(names)


def test_only_the_list_imports_a_scheme_from_outside_its_folders():
    """The figures are of each scheme, and the commands that explore are Classic McEliece's."""
    importers = {
        path.relative_to(ROOT).as_posix()
        for path in SOURCES
        for module in imports(path)
        if schemes_in(module.split(".")) - schemes_in(path.relative_to(ROOT).parts)
    }
    importers = {name for name in importers if not name.startswith("sw/figures/")}
    assert importers == {"cores/schemes.py", "sw/host/cli/exploration.py"}


def test_no_layer_imports_a_later_one():
    def layer(path):
        return LAYERS.index(path.relative_to(ROOT).parts[0])

    pairs = [(path, source(module)) for path in SOURCES for module in imports(path)]
    assert not [(path, used) for path, used in pairs if layer(used) > layer(path)]


def test_imports_form_no_circle_even_if_they_are_lazy():
    uses = {path: set(map(source, imports(path))) - {path} for path in SOURCES}
    assert any(uses.values())
    graphlib.TopologicalSorter(uses).prepare()


@pytest.mark.parametrize("scheme", sorted(SCHEMES))
def test_an_engine_is_made_only_of_what_its_cache_key_covers(scheme):
    covered = (*SHARED_CORES, f"litepqc.cores.{scheme}")
    folders = [ROOT.joinpath(*package.split(".")[1:]) for package in covered]
    paths = [path for top in folders for path in top.rglob("*.py")]
    paths = [path for path in paths if path.parent.name != "sim" and path.stem != "scheme"]
    assert not [(p, name) for p in paths for name in imports(p) if not name.startswith(covered)]


def test_the_firmware_names_a_scheme_only_in_its_public_driver_and_its_own_self_test():
    firmware = ROOT / "sw" / "firmware"
    paths = [path for path in firmware.rglob("*.[ch]") if path.parent.name != "driver"]
    paths = [path for path in paths if not schemes_in(path.stem.split("_"))]
    assert paths
    assert not [path for path in paths if re.search("|".join(SCHEMES), path.read_text(), re.I)]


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


def test_a_command_on_a_device_loads_no_engine():
    loaded = python("import sys, litepqc.sw.host.cli.choices; print(*sys.modules)").split()
    assert not {f"litepqc.cores.{scheme}.engine" for scheme in SCHEMES} & set(loaded)
