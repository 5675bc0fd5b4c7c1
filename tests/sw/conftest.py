"""One simulator for the whole session, restarted only when a test needs other hardware."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from litepqc.cores.build import Build
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host.cli import main
from litepqc.sw.host.device import Device
from litepqc.sw.host.profiles import find_profile
from litepqc.sw.host.schemes import find_set, soundness


@pytest.fixture(scope="session")
def serve():
    """`serve(name, profile, board)` is the port of a simulator for that set's code."""
    running = {}

    def port(name, profile="fast", board=None):
        params = find_set(name)
        hardware = params.code_name, profile, board
        if hardware not in running:
            running.clear()
            stack.close()
            simulator = Simulator([Build(params, find_profile(profile, params))], board)
            running[hardware] = stack.enter_context(simulator)
        return running[hardware].port

    with ExitStack() as stack:
        yield port


@pytest.fixture
def connect(serve):
    """`connect(name, profile, board)` is a `Device` on that simulator, until the test ends."""
    with ExitStack() as stack:
        yield lambda *hardware: stack.enter_context(Device(serve(*hardware), timeout=300))


@pytest.fixture
def command_line(tmp_path, monkeypatch, capfd):
    """Runs one in a new folder, with files of these `contents`. It returns the report or error."""

    def run(line, status=0, **contents):
        for name, data in contents.items():
            Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
        found, streams = main(line.split()), capfd.readouterr()
        assert found == status, streams
        return streams.err if status else streams.out

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def made_up_keys(monkeypatch):
    """Any bytes pass for a key. schemes/test_soundness.py has the checks that this leaves out."""
    for check in ("check_public_key", "check_secret_key"):
        monkeypatch.setattr(soundness, check, lambda key, params: 0.025)
