"""qTESLA's side of the contract that every engine keeps."""

from litepqc.cores.engine.contract import Contract, check_operations, check_port, limits_above
from litepqc.cores.qtesla.activity import Activity
from litepqc.cores.qtesla.interface import COMMAND, RESULT, SIGNATURES, MemoryMap, Operation

_STEPS = 4096  # Covers the program's own steps, the short hashes and the wipe.
_MATRIX_CYCLES, _MOVING_CYCLES = 8, 4
"""Bounds for each coefficient: of the a, and of any polynomial's way to and from a transform."""


def contract_of(memory: MemoryMap) -> Contract:
    """Raises a `ValueError` if no engine can be built for `memory`."""
    check_operations(memory.operations, SIGNATURES)
    check_port(memory.profile.port_width, 512, memory.buffer_bytes)
    memory.profile.check()
    return Contract(COMMAND, RESULT, Activity, memory.window, time_limits(memory))


def time_limits(memory: MemoryMap) -> dict[Operation, int]:
    """No attempt is longer than a refused key's loading, which must then restore the old one."""
    n, k = memory.params.n, memory.params.k
    longest_input: int = 2 ** COMMAND["length"].width
    transform = n * n.bit_length() // (2 * memory.profile.butterflies) + _MOVING_CYCLES * n
    work = 2 * ((2 * k + 2) * transform + _MATRIX_CYCLES * k * n)
    cycles = dict.fromkeys(Operation, 0)
    cycles |= dict.fromkeys([Operation.KEYGEN, Operation.LOAD_KEY], work)
    cycles |= dict.fromkeys([Operation.SIGN, Operation.VERIFY], work + longest_input)
    cycles |= dict.fromkeys([Operation.STIR, Operation.HARVEST], 2 * longest_input)
    return limits_above(cycles | {Operation.EXPORT_KEY: memory.params.secret_key_bytes}, _STEPS)
