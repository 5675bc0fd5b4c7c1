"""The checks of the host's promises must fail when the code behind them is broken."""

import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.soc.toolchain.cache import package_folder
from tests.trust.defects import edited, with_edit

DEFECTS = {
    # The package, an edit of it, and the tests that must fail.
    "a shared port": (
        "sw",
        ("host/wire/line.py", "exclusive=True", "exclusive=False"),
        "sw/test_device.py::test_a_port_in_use_closed_or_gone_is_an_error",
    ),
    "any version of the link": (
        "sw",
        ("host/wire/link.py", "reply.target != VERSION", "False"),
        "sw/wire/test_link.py::test_something_else_on_the_port_is_an_error[version]",
    ),
    "a device for any code": (
        "sw",
        ("host/connection.py", "if built_for == (", "if True or built_for == ("),
        "sw/test_device.py::test_a_device_for_another_code_is_an_error",
    ),
    "frames that are not checked": (
        "sw",
        ("host/wire/frames.py", '"little") else None', '"little") else data'),
        "sw/wire/test_frames.py::test_damage_anywhere_costs_at_most_its_own_frame",
    ),
    "exports that are not checked": (
        "sw",
        ("host/keyfiles/armour.py", "if checksum not in (", "if False and checksum not in ("),
        "sw/keyfiles/test_formats.py::test_what_is_wrong_is_named",
    ),
    "huge files that are read": (
        "sw",
        ("host/keyfiles/files.py", "status.st_size > READ_LIMIT", "False"),
        "sw/keyfiles/test_files.py::test_unusable_inputs_are_refused_unread",
    ),
    "files that appear one by one": (
        "sw",
        ("host/keyfiles/files.py", "        self.tell()\n", ""),
        "sw/keyfiles/test_staging.py::test_a_kill_leaves_the_old_pair_or_the_new_and_nothing_else",
    ),
    "a cache that goes by names": (
        "soc",
        ("toolchain/cache.py", "(part.name, _file_digest(part))", "part.name"),
        "soc/toolchain/test_cache.py::test_a_file_is_known_by_its_content",
    ),
    "builds that do not take turns": (
        "soc",
        ("toolchain/cache.py", 'FileLock(folder / f"{name}.lock")', "open(os.devnull)"),
        "soc/toolchain/test_cache.py::test_rivals_build_once",
    ),
}

_CHILD = """
import importlib, sys, pytest
package, folder, test = sys.argv[1:]
importlib.import_module(package).__path__[:] = [folder]
sys.exit(pytest.main(["-x", "-q", "-p", "no:cacheprovider", "--numprocesses=0", test]))
"""


@pytest.mark.parametrize("defect", DEFECTS)
def test_a_defect_names_code_and_a_test_that_exist(defect):
    package, (name, *edit), test = DEFECTS[defect]
    with_edit(package_folder(f"litepqc.{package}") / name, *edit)
    file, function = test.partition("[")[0].split("::")
    assert f"def {function}(" in (Path(__file__).parents[1] / file).read_text()


@pytest.mark.slow
@pytest.mark.parametrize("defect", DEFECTS)
def test_a_defect_fails_its_test(tmp_path, defect):
    package, edit, test = DEFECTS[defect]
    folder = edited(package_folder(f"litepqc.{package}"), tmp_path / package, [edit])
    command = [sys.executable, "-c", _CHILD, f"litepqc.{package}", folder, f"tests/{test}"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == pytest.ExitCode.TESTS_FAILED, run.stdout
    assert "SyntaxError" not in run.stdout
