"""McEliece's side of the contract that every engine keeps."""

from amaranth.lib import wiring

from litepqc.cores.engine.contract import Contract
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import COMMAND, RESULT, MemoryMap
from litepqc.cores.mceliece.limits import time_limits


def contract_of(memory: MemoryMap) -> Contract:
    return Contract(COMMAND, RESULT, Activity, memory.window, time_limits(memory))


def engine_signature(memory: MemoryMap) -> wiring.Signature:
    """The ports of `Engine`, which describes them."""
    return contract_of(memory).signature
