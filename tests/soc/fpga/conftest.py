import pytest

from tests.soc.fpga.pretend import Tools


@pytest.fixture
def pretend(tmp_path, monkeypatch):
    return Tools(tmp_path / "bin", monkeypatch)
