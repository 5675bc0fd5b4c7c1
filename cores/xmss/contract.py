"""XMSS's side of the contract that every engine keeps."""

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import Contract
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
    params, width, size = memory.params, memory.window.width, memory.buffer_bytes
    if not memory.operations or not set(memory.operations) <= set(SIGNATURES):
        raise ValueError("operations must be some of KEYGEN, SIGN and VERIFY")
    if not 1 <= memory.profile.lanes <= CHAINS:
        raise ValueError(f"lanes must be from 1 to {CHAINS}, not {memory.profile.lanes}")
    if not 16 <= width <= 256 or width.bit_count() != 1:
        raise ValueError(f"port_width={width} must be a power of two from 16 to 256")
    if size <= 0 or size % memory.window.alignment:
        raise ValueError(f"buffer_bytes={size} must be a multiple of {memory.window.alignment}")
    if memory.signs and key_and_tree_bytes(params) > size:
        raise ValueError(
            f"the trees of {params.name} take {key_and_tree_bytes(params):,} bytes, and the memory "
            f"has {size:,}, so this engine can only verify"
        )
    return Contract(COMMAND, RESULT, Activity, memory.window, time_limits(memory))


def time_limits(memory: MemoryMap) -> dict[Operation, int]:
    """For each operation, a power of two above twice its cycles. Each tree begins them anew."""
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
    return {name: 1 << (2 * (bound + _STEPS)).bit_length() for name, bound in cycles.items()}
