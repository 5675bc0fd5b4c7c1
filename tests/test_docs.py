import os
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.cores.mceliece import sim
from litepqc.sage_ref.mceliece import blocks as models
from litepqc.soc.schemes.mceliece.lab import LAB
from litepqc.sw.figures import commands, reference
from tests.trust.__main__ import limit_table

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
INSTALLED = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
"""An environment in which the shell finds `litepqc`."""


@pytest.mark.parametrize(("name", "source"), [("commands.md", commands), ("cores.md", reference)])
def test_a_generated_page_is_up_to_date(name, source):
    assert (DOCS / "reference" / name).read_text() == source.page(), (
        f"run: python -m {source.__name__} > docs/reference/{name}"
    )


def test_each_common_option_is_described_once():
    names = re.findall(r"(?m)^- `(--[\w-]+)", commands.page().split("\n## ")[1])
    assert "--profile" in names
    assert len(names) == len(set(names))


def test_the_time_limits_are_up_to_date():
    assert limit_table() in (DOCS / "reference/security.md").read_text()


def test_no_generated_table_is_empty():
    for page in PAGES:
        # A header and its rule are two lines, so the first row is the third.
        assert not re.findall(r"<!-- table: (\S+) -->\n(?!(?:\|.*\n){2}\|)", page.read_text())


def test_every_block_that_can_be_exported_is_listed():
    page = (DOCS / "reference/verilog.md").read_text()
    assert not [name for name in LAB.exported if f"`{name}`" not in page]


def examples(page, language):
    found = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text())
    assert found
    return "\n".join(found)


@pytest.mark.parametrize(
    "page",
    ["guides/simulate.md", "reference/simulation.md", "reference/blocks.md", "guides/ethernet.md"],
)
def test_the_python_examples_run(page, tmp_path):
    (tmp_path / "examples.py").write_text(examples(page, "python"))
    subprocess.run(
        [sys.executable, "-W", "error::UserWarning", "examples.py"], cwd=tmp_path, check=True
    )


@pytest.mark.slow
def test_the_shell_examples_of_simulation_run(tmp_path):
    script = examples("guides/simulate.md", "sh")
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=INSTALLED, check=True)
    assert {path.name for path in tmp_path.iterdir()} == {"fft.vcd", "fft.gtkw", "lanes.csv"}


def change_a_block(folder, environment):
    """Follows that guide, and checks the conclusions that it draws."""
    page = "guides/change-a-block.md"
    (folder / "blinded.py").write_text(examples(page, "python"))
    line = ["sh", "-ec", examples(page, "sh")]
    printed = subprocess.check_output(line, cwd=folder, env=environment, text=True)
    rows = re.findall(r"(?m)^  (\w+) +([\d.]+) +([\d.]+) +[-+]\d+%", printed)
    compared = {name: (float(before), float(after)) for name, before, after in rows}
    assert compared["luts"][0] < compared["luts"][1]
    assert min(compared["mhz"]) > 50
    assert compared["max_t"][0] > compared["max_t"][1] > compared["threshold"][1]
    assert float(printed.splitlines()[-3].split()[-1]) == compared["max_t"][0]  # With zero masks.
    assert "<!-- before -->" in (folder / "blinded/t.svg").read_text()


def test_every_feed_is_listed():
    listed = re.findall(r"(?m)^\| `(\w+)\(", (DOCS / "reference/simulation.md").read_text())
    assert {*listed, "EngineUser", "Exchange", "exchange"} == {*sim.__all__, "Memory"}
    assert {*listed} == {*models.__all__, "Memory"}


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert not [page for page in DOCS.rglob("*.md") if f"({page.relative_to(ROOT)})" not in readme]


def test_every_python_name_in_the_manual_exists():
    manual = "".join(page.read_text() for page in DOCS.rglob("*.md"))
    names = re.findall(r"\blitepqc\.(?:cores|sage_ref|soc|sw)[\w.]*\w", manual)
    for module, members in re.findall(r"(?m)^from (litepqc\S+) import (.*)", manual):
        names += [f"{module}.{member}" for member in members.split(", ")]
    assert names
    for name in names:
        pkgutil.resolve_name(name)


def test_the_source_names_only_pages_that_exist():
    folders = ("cores", "sage_ref", "soc", "sw", "tests")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*")]
    texts = [path.read_text() for path in files if path.suffix in (".c", ".h", ".py")]
    named = set(re.findall(r"docs/[\w/-]+\.md", "".join(texts)))
    assert named
    assert not [name for name in named if not (ROOT / name).exists()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / name if name else page).read_text(errors="ignore")  # Or a picture.
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors, f"{name}#{anchor}"
