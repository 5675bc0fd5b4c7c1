"""The size of a SoC with this engine, known without waiting for synthesis."""

from litepqc.cores.mlkem.interface import MemoryMap
from litepqc.cores.mlkem.scheme import MLKEM
from litepqc.soc.fpga.boards import SOC_SIZE, Size
from litepqc.soc.fpga.fit import Fit

_FIXED, _LANE, _BUTTERFLY = Size(11_600, 6_000, 9), Size(1_700, 1_000, 1), Size(520, 230, 0)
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
    return sum(parts + [_FURTHER_KECCAK] * (profile.keccak_cores - 1), SOC_SIZE + _FIXED)


FIT = Fit(MLKEM, predict_size, dsps, CORES)
