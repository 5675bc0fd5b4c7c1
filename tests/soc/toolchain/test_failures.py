"""A program that lacks memory, or is killed, gives one line that says so."""

import os
import re
import subprocess
import sys

import pytest
from amaranth._toolchain import yosys

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import ecp5
from litepqc.soc.sim import verilator
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import silent
from litepqc.sw.host.cli import main, preflight

RUN = """
import sys
from litepqc.cores.errors import BuildError
from litepqc.soc.toolchain import tools
try:
    tools.run("The tool", sys.argv[1:])
except BuildError as error:
    sys.exit(str(error))
"""
LITEPQC = "import sys; from litepqc.sw.host.cli import main; sys.exit(main())"
EXPORT = "verilog --params m=5,t=3,n=29 --core multiplier --output out"
SOURCES = {
    "large.v": "module m(output [999:0] o [0:999]); for (genvar k = 0; k < 1000; k++) "
    "for (genvar j = 0; j < 1000; j++) assign o[k][j] = 1'(k ^ j); endmodule\n",
    "large.cc": '#include <regex>\nstd::regex r("a");\n',
    "small.c": "void _start(void) {}\n",
}


@pytest.fixture(autouse=True)
def _in_a_folder_of_sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AMARANTH_USE_YOSYS", "builtin")
    monkeypatch.setenv("ZIG_GLOBAL_CACHE_DIR", str(tmp_path / "zig"))
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)


def complaint(mebibytes, script, *arguments, **variables):
    """Python's standard error, as it runs `script` with that much address space."""
    capped = ["/bin/sh", "-c", f'ulimit -v {mebibytes * 1024}; exec "$@"', "sh", sys.executable]
    command, environment = [*capped, "-c", script, *arguments], os.environ | variables
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    return result.stderr


def names_the_limit(what, mebibytes):
    cause = "(ran out of|crashed, most likely for lack of) memory"
    return re.compile(rf"{what} {cause}\. Lift the limit of {mebibytes:,} MiB .*ulimit -v.*\n")


@pytest.mark.parametrize("tool", ["verilator", "c++", "zig", "yosys", "nextpnr-ecp5"])
def test_each_tool_under_a_limit(tool, monkeypatch):
    chain = verilator.toolchain(silent)
    monkeypatch.setattr(ecp5.shutil, "which", lambda _: None)  # A native one would fit.
    command = {
        "verilator": [chain.verilator, "--cc", "-Wno-fatal", "large.v"],
        "c++": [chain.compiler, "-c", "large.cc"],
        "zig": [sys.executable, "-m", "ziglang", "cc", "small.c"],
    }.get(tool) or [*ecp5.tool_command(tool), "--version"]
    said = complaint(100, RUN, *command, **chain.environment)
    assert names_the_limit("The tool", 100).fullmatch(said), said


def test_amaranths_yosys_under_a_limit():
    said = complaint(3000, LITEPQC, *EXPORT.split())
    assert names_the_limit("litepqc: Amaranth's yosys", 3000).fullmatch(said), said


def test_python_itself_under_a_limit():
    said = complaint(50, LITEPQC, *EXPORT.split())
    assert names_the_limit("litepqc: Python", 50).fullmatch(said), said


def test_python_without_a_limit(monkeypatch, capsys):
    monkeypatch.setattr(preflight, "prepare", lambda _: bytearray(2**60))
    assert main(EXPORT.split()) == 1
    assert re.fullmatch(r"litepqc: Python ran out of memory\. .*\n", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("KILL", "was killed, as Linux does when memory runs out"), ("TERM", "by signal 15")],
)
def test_a_signal_is_named(name, cause):
    with pytest.raises(BuildError, match=rf"^The tool [^\n]*{cause}[^\n]*$"):
        tools.run("The tool", ["/bin/sh", "-c", f"seq 100; kill -{name} $$"])


def test_so_is_one_that_a_tools_own_child_gets():
    command = [verilator.toolchain(silent).compiler, "-wrapper", "/bin/sh,-c,kill -KILL $$"]
    with pytest.raises(BuildError, match=r"^The compiler was killed[^\n]*$"):
        tools.run("The compiler", [*command, "-c", "large.cc"])


def test_and_one_that_amaranths_yosys_gets(tmp_path, monkeypatch, capsys):
    (tmp_path / "killed.py").write_text("import os; os.kill(os.getpid(), 9)")
    monkeypatch.setattr(yosys._BuiltinYosys, "YOSYS_PACKAGE", "killed")
    monkeypatch.setattr(yosys.importlib_metadata, "version", lambda _: "0.50.0")
    assert main(EXPORT.split()) == 1
    assert re.fullmatch(r"litepqc: Amaranth's yosys was killed.*\n", capsys.readouterr().err)
