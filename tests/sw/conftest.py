"""One simulator for the whole session, restarted only when a test needs other hardware."""

from contextlib import ExitStack

import pytest

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import PROFILES
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host.device import Device


@pytest.fixture(scope="session")
def serve():
    """`serve(name, profile, board)` is the port of a simulator for that set's code."""
    running = {}

    def port(name, profile="fast", board=None):
        params = PARAMETER_SETS[name]
        hardware = params.code, profile, board
        if hardware not in running:
            running.clear()
            stack.close()
            running[hardware] = stack.enter_context(Simulator(params, PROFILES[profile], board))
        return running[hardware].port

    with ExitStack() as stack:
        yield port


@pytest.fixture
def connect(serve):
    """`connect(name, profile, board)` is a `Device` on that simulator, until the test ends."""
    with ExitStack() as stack:
        yield lambda *hardware: stack.enter_context(Device(serve(*hardware), timeout=300))
