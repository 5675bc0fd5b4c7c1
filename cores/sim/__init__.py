"""Drivers for Amaranth's simulator, which users and the tests share."""

from litepqc.cores.sim.bench import Bench, SimulationError
from litepqc.cores.sim.feed import Feed, Result
from litepqc.cores.sim.memory import Memory

__all__ = ["Bench", "Feed", "Memory", "Result", "SimulationError"]
