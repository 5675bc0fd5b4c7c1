"""McEliece's side of the contract that every engine keeps."""

from litepqc.cores.engine.contract import Contract
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import COMMAND, RESULT, MemoryMap
from litepqc.cores.mceliece.limits import time_limits


def contract_of(memory: MemoryMap) -> Contract:
    return Contract(COMMAND, RESULT, Activity, memory.window, time_limits(memory))
