"""McEliece's side of the contract that every engine keeps."""

from litepqc.cores.engine.contract import WIDEST_PORT, Contract, check_port
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import COMMAND, RESULT, MemoryMap, Operation, check_buildable
from litepqc.cores.mceliece.limits import time_limits


def contract_of(memory: MemoryMap) -> Contract:
    """Raises a `ValueError` if no engine can be built for `memory`."""
    width, strip = memory.profile.port_width, memory.profile.strip
    check_buildable(memory.operations)
    check_port(width, WIDEST_PORT, memory.buffer_bytes)
    if Operation.KEYGEN in memory.operations and not memory.profile.port_writes_keys:
        raise ValueError(
            f"port_width={width} does not suit key generation, which takes a divisor of "
            f"strip={strip} of at most 512 bits; change it, or leave keygen out of the operations"
        )
    return Contract(COMMAND, RESULT, Activity, memory.window, time_limits(memory))
