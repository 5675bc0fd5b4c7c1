import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.cores.mceliece import sim
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.sage_ref.mceliece import blocks as models
from litepqc.soc.schemes.mceliece.catalogue import blocks
from litepqc.sw.figures import reference
from tests.trust.__main__ import limit_table

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def test_the_core_reference_is_up_to_date():
    assert (DOCS / "reference.md").read_text() == reference.page()


def test_the_time_limits_are_up_to_date():
    assert limit_table() in (DOCS / "security.md").read_text()


def test_no_generated_table_is_empty():
    for page in (ROOT / "README.md", *DOCS.glob("*.md")):
        assert not re.findall(r"<!-- table: (\w+) -->\n(?!\|)", page.read_text())


def test_every_block_that_can_be_exported_is_listed():
    page = (DOCS / "verilog.md").read_text()
    assert not [name for name in blocks(find_set("m=4,t=2,n=9"), SMALL) if f"`{name}`" not in page]


def examples(page, language):
    found = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text())
    assert found
    return "\n".join(found)


@pytest.mark.parametrize("page", ["simulation.md", "models.md"])
def test_the_python_examples_run(page, tmp_path):
    (tmp_path / "examples.py").write_text(examples(page, "python"))
    subprocess.run(
        [sys.executable, "-W", "error::UserWarning", "examples.py"], cwd=tmp_path, check=True
    )


def test_the_shell_examples_of_simulation_run(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = examples("simulation.md", "sh")
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert {path.name for path in tmp_path.iterdir()} == {"fft.vcd", "fft.gtkw", "lanes.csv"}


def test_every_feed_is_listed():
    listed = re.findall(r"(?m)^\| `(\w+)\(", (DOCS / "simulation.md").read_text())
    assert {*listed, "EngineUser", "Exchange", "exchange"} == {*sim.__all__, "Memory"}
    assert {*listed} == {*models.__all__, "Memory"}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / name if name else page).read_text(errors="ignore")  # Or a picture.
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings
        ]
