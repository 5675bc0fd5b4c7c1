"""ML-KEM's side of the contract that every engine keeps."""

from litepqc.cores.engine.contract import (
    Contract,
    check_counts,
    check_operations,
    check_port,
    limits_above,
)
from litepqc.cores.engine.kem_interface import KEM
from litepqc.cores.mlkem.activity import Activity
from litepqc.cores.mlkem.interface import COMMAND, RESULT, MemoryMap, Operation
from litepqc.cores.mlkem.params import N
from litepqc.cores.mlkem.profiles import COUNTS

_STEPS = 1024  # Covers the program's own steps, the short hashes and the wipe.
_ENTRY_WORDS, _TRANSFORM_WORDS = 16, 8
"""Bounds on the cycles of an entry of the matrix and of a transform, for each of their words."""


def contract_of(memory: MemoryMap) -> Contract:
    """Raises a `ValueError` if no engine can be built for `memory`."""
    check_operations(memory.operations, KEM)
    check_port(memory.profile.port_width, 512, memory.buffer_bytes)
    check_counts(memory.profile, COUNTS)
    return Contract(COMMAND, RESULT, Activity, memory.window, time_limits(memory))


def time_limits(memory: MemoryMap) -> dict[Operation, int]:
    """They leave room for a matrix whose every entry needs five blocks of its hash."""
    params, profile, rank = memory.params, memory.profile, memory.params.rank
    words = N // profile.lanes
    key = 16 * params.secret_key_bytes // min(profile.word_bits, profile.port_width)
    kem = words * (_ENTRY_WORDS * rank**2 + _TRANSFORM_WORDS * (3 * rank + 2)) + key
    mixing: int = 2 * 2 ** COMMAND["length"].width
    cycles = {operation: kem if operation in KEM else 0 for operation in Operation}
    cycles |= dict.fromkeys([Operation.LOAD_KEY, Operation.EXPORT_KEY, Operation.FINGERPRINT], key)
    cycles |= dict.fromkeys([Operation.STIR, Operation.HARVEST], mixing)
    return limits_above(cycles, _STEPS)
