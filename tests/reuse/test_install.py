"""The package, installed away from the checkout, and the models under the whole of SageMath."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.cores.mceliece.codes import find_set
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.toolchain import conda
from litepqc.soc.toolchain.cache import cached
from tests.programs import icarus
from tests.test_docs import change_a_block

ROOT = Path(__file__).parents[2]
TOY = "m=5,t=3,n=29"
MODELS = (
    "tests/sage_ref",
    "tests/cores/mceliece/field/test_gfm_systemizer.py",
    "tests/cores/mceliece/gf2/test_gf2_reducer.py",
)

pytestmark = pytest.mark.slow


def environment(**variables):
    return {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | variables


def run(*command, folder, **variables):
    subprocess.run(command, cwd=folder, env=environment(**variables), check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_last_commit_works_when_installed_and_leaves_itself_alone(tmp_path, source):
    run(sys.executable, "-m", "venv", "env", folder=tmp_path)
    pip, litepqc = (tmp_path / "env" / "bin" / name for name in ("pip", "litepqc"))
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(pip, "wheel", "--quiet", "--no-deps", package, folder=tmp_path)
        [package] = tmp_path.glob("*.whl")
        package = f"{package}[fpga,leakage]"
    run(pip, "install", "--quiet", package, folder=tmp_path)

    def installed():
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "env").rglob("*")}

    before, options = installed(), ["--params", TOY, "--profile", "small"]
    (tmp_path / "seed").write_bytes(bytes(32))
    lines = ["keygen --seed seed --pk pk --sk sk", "verilog --bus wishbone --output ."]
    if source == "wheel":
        lines += ["core engine --vcd engine.vcd", "leakage fft --traces 8 --output traces"]
    for line in lines:
        run(litepqc, *line.split(), *options, folder=tmp_path, LITEPQC_CACHE=f"{tmp_path}/cache")
    if source == "wheel":
        path = f"{litepqc.parent}{os.pathsep}{os.environ['PATH']}"
        change_a_block(tmp_path, environment(PATH=path, LITEPQC_CACHE=f"{tmp_path}/cache"))
    assert installed() == before
    assert (tmp_path / "sk").read_bytes() == kem.keygen(find_set(TOY), bytes(32)).secret_key
    assert "PASS" in icarus(["mceliece_wishbone_tb.v", "mceliece_wishbone.v"], tmp_path)


def test_the_models_pass_their_tests_under_sagemath(tmp_path):
    packages = ["sage", "python<3.14", "pip"]
    sage = cached("tools", packages, lambda prefix: conda.install(prefix, packages, "no SageMath"))
    run(sage / "bin" / "python", "-m", "venv", "--system-site-packages", "env", folder=tmp_path)
    python = tmp_path / "env" / "bin" / "python"
    run(
        python,
        "-m",
        "pip",
        "install",
        "--quiet",
        "-e",
        ROOT,
        "pytest",
        "pytest-xdist",
        "hypothesis",
        "pqcrypto",
        folder=tmp_path,
    )
    path = f"{sage / 'bin'}{os.pathsep}{os.environ['PATH']}"
    run(python, "-c", "import sage.all", folder=tmp_path, PATH=path)
    run(python, "-m", "pytest", "-p", "no:cacheprovider", *MODELS, folder=ROOT, PATH=path)
