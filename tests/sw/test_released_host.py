"""The host of the first release, taken from git, with a SoC that has two schemes."""

import os
import subprocess
import sys
from pathlib import Path
from shutil import unpack_archive

import pytest

from litepqc.cores.frodo.params import TOY_SETS
from litepqc.cores.frodo.profiles import SMALL
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import FAST
from litepqc.soc.schemes.build import Build
from litepqc.soc.sim.simulator import Simulator

RELEASE, SET = "91cabe1", "mceliece348864f"
MAIN = "import sys; from litepqc.sw.host import cli; print(cli.__file__); sys.exit(cli.main())"


@pytest.mark.slow
def test_it_gets_mceliece_from_a_soc_that_has_frodokem_too(tmp_path):
    archive = ["git", "archive", "--prefix=litepqc/", "-o", tmp_path / "release.tar", RELEASE]
    if subprocess.run(archive, cwd=Path(__file__).parent.parent.parent).returncode:
        pytest.skip("this checkout lacks the release")
    unpack_archive(tmp_path / "release.tar", tmp_path / "release")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "release")}

    frodo = Build(TOY_SETS["FrodoKEM-32-SHAKE"], SMALL)
    with Simulator(PARAMETER_SETS[SET], FAST, beside=(frodo,)) as simulator:
        for line in (
            f"kat --params {SET}",
            f"keygen --params {SET} --pk pk",
            "encap --pk pk --ct ct --ss sent",
            "decap --ct ct --ss received",
        ):
            command = [sys.executable, "-c", MAIN, *line.split(), "--device", simulator.port]
            printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
            assert printed.startswith(str(tmp_path / "release"))
    assert (tmp_path / "sent").read_bytes() == (tmp_path / "received").read_bytes()
