"""Which profiles fit which boards, known without waiting for synthesis."""

from collections.abc import Iterator

from litepqc.cores.common.shelf import bank_depths
from litepqc.cores.frodo.interface import KEM, MemoryMap, Operation
from litepqc.cores.frodo.params import SECRET_BITS, SIDE, Lattice
from litepqc.cores.frodo.profiles import PROFILES, SMALL, Profile
from litepqc.soc.errors import BuildError, NoRoomError
from litepqc.soc.fpga.boards import DOUBT, SOC_SIZE, Board, Size
from litepqc.soc.fpga.ram_mapping import RamShape, ram_size
from litepqc.soc.schemes.frodo.engine_source import memory_map

_LUTS = {
    "fixed": 10_000,
    "lane": 1_100,
    "multiplier": 20,
    "further_keccak": 6_200,
    "aes_round": 500,
}
_FIXED_BLOCK_RAMS = 2  # The store, and the firmware beyond McEliece's.
_AES_KEY_BLOCK_RAMS, _AES_ROUND_BLOCK_RAMS = 2, 8


def dsps(memory: MemoryMap) -> int:
    tile = memory.profile.tile(memory.lattice)
    return SIDE * tile.rows * tile.lanes


def predict_size(memory: MemoryMap) -> Size:
    """That of a board's whole SoC. The logic is a rough figure, and synthesis has the last word."""
    lattice, profile = memory.lattice, memory.profile
    tile, rounds = profile.tile(lattice), profile.aes_rounds if lattice.aes else 0
    counts = {
        "fixed": 1,
        "lane": tile.lanes,
        "multiplier": dsps(memory),
        "further_keccak": 0 if lattice.aes else tile.rows - 1,
        "aes_round": rounds,
    }
    luts = sum(count * _LUTS[kind] for kind, count in counts.items())
    block_rams = _FIXED_BLOCK_RAMS + sum(ram_size(shape).block_rams for shape in _rams(memory))
    if lattice.aes:
        block_rams += _AES_KEY_BLOCK_RAMS + rounds * _AES_ROUND_BLOCK_RAMS
    return Size(
        SOC_SIZE.luts + luts, SOC_SIZE.flip_flops + 2 * luts // 3, SOC_SIZE.block_rams + block_rams
    )


def _rams(memory: MemoryMap) -> Iterator[RamShape]:
    lattice, tile = memory.lattice, memory.profile.tile(memory.lattice)
    n, lanes, width = lattice.n, tile.lanes, tile.word_bits
    secrets = RamShape(lanes * (16 if memory.profile.masked else SECRET_BITS), n // lanes)
    yield from SIDE * [secrets, RamShape(width, (n + SIDE) // lanes)]
    if set(memory.operations) != {Operation.ENCAP}:
        yield RamShape(width, 8 * lattice.packed_bytes(n) // width)
        yield RamShape(lanes * SECRET_BITS, SIDE * n // lanes)
    if Operation.DECAP in memory.operations:
        depths = bank_depths(width, 8 * lattice.packed_bytes(n + SIDE) // width)
        yield from (RamShape(width, depth) for depth in depths)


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
