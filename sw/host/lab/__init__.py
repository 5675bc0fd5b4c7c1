"""Checks and measures any Amaranth component. The module `leakage` tests its power traces."""

from litepqc.cores.sim.block import Block
from litepqc.cores.sim.ports import Partial
from litepqc.sw.host.lab.checking import Check, Failure, check
from litepqc.sw.host.lab.subjects import block_of
from litepqc.sw.host.lab.synthesis import area, clock

__all__ = ["Block", "Check", "Failure", "Partial", "area", "block_of", "check", "clock"]
