from pathlib import Path

from litepqc.soc import registers


def test_the_committed_page_is_current():
    committed = Path(__file__).parents[2] / "docs/reference/registers.md"
    assert committed.read_text() == registers.page(), (
        "run: python -m litepqc.soc.registers > docs/reference/registers.md"
    )
