"""Every defect still applies to the source, even one that only a slow test builds."""

import pytest

from litepqc.soc.toolchain.cache import package_folder
from tests.trust import defects
from tests.trust.subjects import SUBJECTS

CORES, FIRMWARE = package_folder("litepqc.cores"), package_folder("litepqc.sw") / "firmware"
TABLES = {
    **{name: (CORES, subject.defects) for name, subject in SUBJECTS.items()},
    "firmware": (FIRMWARE, defects.FIRMWARE),
}


@pytest.mark.parametrize("table", TABLES)
def test_each_edit_changes_its_file(table):
    folder, edits = TABLES[table]
    for name, old, new in edits.values():
        assert defects.with_edit(folder / name, old, new) != (folder / name).read_text()


def test_a_stale_edit_cannot_pass_for_a_defect_that_was_caught():
    with pytest.raises(defects.StaleEditError) as raised:
        defects.in_edited_firmware(("main.c", "no such text", ""))
    assert not isinstance(raised.value, AssertionError)
