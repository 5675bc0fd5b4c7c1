import re
import signal
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

from litepqc.soc.fpga import ecp5
from tests import testbench

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--vcd", type=Path, metavar="DIR", help="write each core test's waveform here")


@pytest.fixture(autouse=True)
def _waveform(request, monkeypatch):
    if folder := request.config.getoption("--vcd"):
        folder.mkdir(parents=True, exist_ok=True)
        name = re.sub(r"\W+", "_", f"{request.path.stem}_{request.node.name}").strip("_")
        monkeypatch.setattr(testbench, "waveform", folder / f"{name}.vcd")


@contextmanager
def _temporary_state():
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", folder)
        yield Path(folder)


@pytest.fixture(autouse=True, scope="session")
def _state_of_shared_fixtures():
    with _temporary_state():
        yield


@pytest.fixture(autouse=True)
def state_folder():
    """No test, nor any process that it starts, sees the user's record of indices or another's."""
    with _temporary_state() as folder:
        yield folder


@pytest.fixture(autouse=True)
def _versions_of_tools():
    """An earlier test may have put its own tools on the PATH."""
    ecp5.version.cache_clear()


@pytest.fixture(autouse=True)
def _ctrl_c():
    """A background job ignores SIGINT, and so does Sage's handler once it has been put back."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
