"""The size of a SoC with this engine, known without waiting for synthesis."""

from collections.abc import Iterator

from amaranth.utils import ceil_log2

from litepqc.cores.build import Build
from litepqc.cores.mlkem.interface import MemoryMap
from litepqc.cores.mlkem.params import COEFFICIENT_BITS, N
from litepqc.cores.mlkem.scheme import MLKEM
from litepqc.cores.scheme import AnyProfile
from litepqc.soc.fpga.boards import SOC_SIZE, Chip, Size
from litepqc.soc.fpga.fit import Fit
from litepqc.soc.fpga.ram_mapping import RamShape, ram_size

_FIXED, _LANE, _BUTTERFLY = Size(11_600, 6_000, 2), Size(1_700, 1_000, 0), Size(520, 230, 0)
"""The fixed block RAMs are those of the firmware."""
_FURTHER_KECCAK = Size(6_100, 3_200, 0)

CORES = {
    "hasher": "SHA-3 and SHAKE",
    "matrix": "Public matrix",
    "noise": "Noise",
    "transforms": "Transforms",
    "products": "Products",
    "adder": "Adder",
    "encoder": "Encoder",
    "": "Decoders, key, sequencers and memory port",
}


def dsps(memory: MemoryMap) -> int:
    """Two lanes take seven for their products, and two to compress."""
    profile = memory.profile
    return profile.lanes * profile.transforms + profile.lanes // 2 * 9


def predict_size(memory: MemoryMap) -> Size:
    """That of a board's whole SoC. It is fitted to the routed bitstreams of ML-KEM-768."""
    profile = memory.profile
    parts = [_LANE] * profile.lanes + [_BUTTERFLY] * (profile.lanes * profile.transforms)
    parts += [_FURTHER_KECCAK] * (profile.keccak_cores - 1)
    block_rams = sum(ram_size(shape).block_rams for shape in _rams(memory))
    return sum(parts, SOC_SIZE + _FIXED + Size(0, 0, block_rams))


def _rams(memory: MemoryMap) -> Iterator[RamShape]:
    params, lanes, width = memory.params, memory.profile.lanes, memory.profile.word_bits
    rank, words, bits = params.rank, N // lanes, COEFFICIENT_BITS * lanes
    polynomial, twiddles = RamShape(bits, words), RamShape(bits // 2, 2 * words)
    yield from [polynomial, polynomial, twiddles] * memory.profile.transforms
    yield from [RamShape(COEFFICIENT_BITS, rank * 2 ** ceil_log2(rank) * words)] * lanes
    yield from (polynomial, RamShape(3 * bits // 2, rank * words))
    yield from (
        RamShape(width, k // lanes) for k in (params.secret_key_bytes, params.ciphertext_bytes)
    )


class _ModestFit(Fit):
    """Even `small` is far quicker than any engine beside it, which makes better use of the room."""

    def that_fit(self, chip: Chip, build: Build) -> list[AnyProfile]:
        fitting = super().that_fit(chip, build)
        return fitting[-1:] if chip.taken_luts else fitting


FIT = _ModestFit(MLKEM, predict_size, dsps, CORES)
