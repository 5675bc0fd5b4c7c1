"""XMSS's side of the contract that every engine keeps."""

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import Contract, check_operations, check_port, limits_above
from litepqc.cores.xmss.activity import Activity
from litepqc.cores.xmss.interface import (
    COMMAND,
    RESULT,
    SIGNATURES,
    MemoryMap,
    Operation,
    key_and_tree_bytes,
)
from litepqc.cores.xmss.params import CHAINS, STEPS

_STEPS = 2048  # Covers the program's own steps, the short hashes and the wipe.
_COMPRESSION = 80  # With its share of the moving.


def contract_of(memory: MemoryMap) -> Contract:
    """Raises a `ValueError` if no engine can be built for `memory`."""
    params, size = memory.params, memory.buffer_bytes
    check_operations(memory.operations, SIGNATURES)
    check_port(memory.profile.port_width, 256, size)
    if not 1 <= memory.profile.lanes <= CHAINS:
        raise ValueError(f"lanes must be from 1 to {CHAINS}, not {memory.profile.lanes}")
    if memory.signs and key_and_tree_bytes(params) > size:
        raise ValueError(
            f"the trees of {params.name} take {key_and_tree_bytes(params):,} bytes, and the memory "
            f"has {size:,}, so this engine can only verify"
        )
    return Contract(COMMAND, RESULT, Activity, memory.window, time_limits(memory))


def time_limits(memory: MemoryMap) -> dict[Operation, int]:
    """Each tree counts as an attempt, and so has the whole limit to itself."""
    params, lanes = memory.params, memory.profile.lanes
    waves, joins = ceil_div(CHAINS, lanes), ceil_div(CHAINS, lanes) + 7 + params.tree_height
    leaf = _COMPRESSION * (waves * (2 + 4 * STEPS) + 6 * joins) + 32 * CHAINS
    tree, message = leaf << params.tree_height, 4 * 2 ** COMMAND["length"].width
    cycles = dict.fromkeys(Operation, 0) | {
        Operation.KEYGEN: tree,
        Operation.SIGN: message + tree * (params.layers > 1) + 2 * leaf * params.layers,
        Operation.VERIFY: message + leaf * params.layers,
        Operation.STIR: message,
        Operation.HARVEST: message,
    }
    return limits_above(cycles, _STEPS)
