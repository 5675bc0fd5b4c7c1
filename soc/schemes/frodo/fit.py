"""Which profiles fit which boards, known without waiting for synthesis."""

from litepqc.cores.frodo.interface import KEM, MemoryMap, Operation
from litepqc.cores.frodo.params import SIDE, Lattice
from litepqc.cores.frodo.profiles import PROFILES, SMALL, Profile
from litepqc.soc.errors import BuildError, NoRoomError
from litepqc.soc.fpga.boards import DOUBT, SOC_SIZE, Board, Size
from litepqc.soc.schemes.frodo.engine_source import memory_map

_LUTS = {"fixed": 11_000, "multiplier": 125, "further_keccak": 3_700, "aes_round": 600}
_AES_ROUND_BLOCK_RAMS = 8


def dsps(memory: MemoryMap) -> int:
    tile = memory.profile.tile(memory.lattice)
    return SIDE * tile.rows * tile.lanes


def predict_size(memory: MemoryMap) -> Size:
    """A rough figure for a board's whole SoC. Synthesis has the last word."""
    lattice, profile = memory.lattice, memory.profile
    rounds = profile.aes_rounds if lattice.aes else 0
    counts = {
        "fixed": 1,
        "multiplier": dsps(memory),
        "further_keccak": 0 if lattice.aes else profile.keccak_cores - 1,
        "aes_round": rounds,
    }
    luts = sum(count * _LUTS[kind] for kind, count in counts.items())
    narrow = profile.tile(lattice).lanes < 4 and lattice.n <= 1024
    block_rams = lattice.n // 80 + (24 if narrow else 32) + rounds * _AES_ROUND_BLOCK_RAMS
    return Size(
        SOC_SIZE.luts + luts, SOC_SIZE.flip_flops + luts // 2, SOC_SIZE.block_rams + block_rams
    )


def profiles_that_fit(
    board: Board, lattice: Lattice, operations: tuple[Operation, ...] = KEM
) -> list[Profile]:
    """The named profiles with which `lattice` fits the board, fastest first."""

    def fits(profile: Profile) -> bool:
        memory = memory_map(lattice, profile, board.port_width, operations)
        size = predict_size(memory)
        return (
            size.luts <= board.routable_luts
            and size.block_rams <= board.block_rams
            and dsps(memory) <= board.dsps
        )

    return list(filter(fits, PROFILES.values()))


def choose_profile(
    board: Board, lattice: Lattice, profile: Profile | None, operations: tuple[Operation, ...] = KEM
) -> Profile:
    """`profile`, or else the largest that fits. Raises `BuildError` if it plainly cannot fit."""
    fitting = profiles_that_fit(board, lattice, operations)
    refusal = BuildError if profile else NoRoomError
    profile = profile or next(iter(fitting), SMALL)
    memory = memory_map(lattice, profile, board.port_width, operations)
    size = predict_size(memory)
    if dsps(memory) > board.dsps:
        lacking = f"{dsps(memory)} multipliers of its {board.dsps}"
    elif size.luts > DOUBT * board.luts or size.block_rams > DOUBT * board.block_rams:
        lacking = f"about {size.lacks(board)}"
    else:
        return profile
    advice = f"profile {fitting[0].name} fits" if fitting else "no named profile fits"
    raise refusal(
        f"{lattice.name} does not fit {board.name} with profile {profile.name}: "
        f"it needs {lacking}, and {advice}"
    )
