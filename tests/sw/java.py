"""Bouncy Castle from Maven, for the tests of other libraries."""

import shutil
import subprocess
from pathlib import Path

import pytest


def needs(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{' and '.join(missing)} must be on the PATH")


def with_bouncy_castle(version, packages, name, folder):
    """The command that runs our Java program `name`, and the copy of its source in `folder`."""
    needs("java", "mvn")
    artifact = f"-Dartifact=org.bouncycastle:bcprov-jdk18on:{version}"
    fetch = ["mvn", "-B", "dependency:copy", artifact, "-DoutputDirectory=."]
    if subprocess.run(fetch, cwd=folder, capture_output=True, timeout=900).returncode:
        pytest.skip(f"Maven could not fetch Bouncy Castle {version}")
    imports = "".join(f"import org.bouncycastle.{package}.*;\n" for package in packages)
    source = folder / name
    source.write_text(imports + Path(__file__).with_name(name).read_text())
    return ["java", "-cp", folder / f"bcprov-jdk18on-{version}.jar", source], source
