"""FrodoKEM's side of the contract that every engine keeps."""

from litepqc.cores.engine.contract import Contract, check_operations, check_port, limits_above
from litepqc.cores.engine.kem_interface import KEM
from litepqc.cores.frodo.activity import Activity
from litepqc.cores.frodo.interface import COMMAND, RESULT, MemoryMap, Operation
from litepqc.cores.frodo.params import SIDE

_STEPS = 2048  # Covers the program's own steps, the short hashes and the wipe.


def contract_of(memory: MemoryMap) -> Contract:
    """Raises a `ValueError` if no engine can be built for `memory`."""
    check_operations(memory.operations, KEM)
    check_port(memory.profile.port_width, 512, memory.buffer_bytes)
    return Contract(COMMAND, RESULT, Activity, memory.window, time_limits(memory))


def time_limits(memory: MemoryMap) -> dict[Operation, int]:
    lattice, profile = memory.lattice, memory.profile
    n, tile = lattice.n, profile.tile(lattice)
    # One matrix, as it is hashed or sampled, or moved to or from memory.
    matrix = 16 * SIDE * (n + SIDE) // min(tile.word_bits, profile.port_width, 32)
    made = n // SIDE * tile.rows * 10 // profile.aes_rounds if lattice.aes else n // 3 + 32
    product = n // tile.rows * max(made, (n + SIDE) // tile.lanes + 32)
    mixing = 2 * 2 ** COMMAND["length"].width
    cycles = {
        Operation.KEYGEN: product + 3 * matrix,
        Operation.ENCAP: product + 5 * matrix,
        Operation.DECAP: product + 8 * matrix,
        Operation.LOAD_KEY: 4 * matrix,
        Operation.EXPORT_KEY: 3 * matrix,
        Operation.STIR: mixing,
        Operation.HARVEST: mixing,
        Operation.LOCK: 0,
        Operation.ZEROIZE: 0,
        Operation.FINGERPRINT: 2 * matrix,
        Operation.RANDOM: 0,
    }
    return limits_above(cycles, _STEPS)
