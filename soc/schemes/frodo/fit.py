"""The size of a SoC with this engine, known without waiting for synthesis."""

from collections.abc import Iterator

from litepqc.cores.common.shelf import bank_depths
from litepqc.cores.frodo.interface import MemoryMap, Operation
from litepqc.cores.frodo.params import SECRET_BITS, SIDE
from litepqc.cores.frodo.scheme import FRODO
from litepqc.soc.fpga.boards import SOC_SIZE, Size
from litepqc.soc.fpga.fit import Fit
from litepqc.soc.fpga.ram_mapping import RamShape, ram_size

_LUTS = {
    "fixed": 12_300,
    "lane": 1_200,
    "multiplier": 20,
    "further_keccak": 5_650,
    "aes": 1_300,
    "aes_round": 240,
}
_FIXED_BLOCK_RAMS = 3  # The store, and the firmware beyond McEliece's.
_AES_KEY_BLOCK_RAMS, _AES_ROUND_BLOCK_RAMS = 2, 8


def dsps(memory: MemoryMap) -> int:
    tile = memory.profile.tile(memory.lattice)
    return SIDE * tile.rows * tile.lanes


def predict_size(memory: MemoryMap) -> Size:
    """That of a board's whole SoC. The logic is fitted to the routed bitstreams of 640 and 976."""
    lattice, profile = memory.lattice, memory.profile
    tile, rounds = profile.tile(lattice), profile.aes_rounds if lattice.aes else 0
    counts = {
        "fixed": 1,
        "lane": tile.lanes,
        "multiplier": dsps(memory),
        "further_keccak": 0 if lattice.aes else tile.rows - 1,
        "aes": lattice.aes,
        "aes_round": rounds,
    }
    luts = sum(count * _LUTS[kind] for kind, count in counts.items())
    block_rams = _FIXED_BLOCK_RAMS + sum(ram_size(shape).block_rams for shape in _rams(memory))
    if lattice.aes:
        block_rams += _AES_KEY_BLOCK_RAMS + rounds * _AES_ROUND_BLOCK_RAMS
    return SOC_SIZE + Size(luts, 2 * luts // 3, block_rams)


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


FIT = Fit(FRODO, predict_size, dsps)
