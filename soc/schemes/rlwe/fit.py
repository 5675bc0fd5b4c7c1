"""The size of a SoC with this engine, known without waiting for synthesis."""

from litepqc.cores.rlwe.interface import MemoryMap
from litepqc.cores.rlwe.scheme import RLWE
from litepqc.soc.fpga.boards import SOC_SIZE, Size
from litepqc.soc.fpga.fit import Fit

_FIXED, _COEFFICIENT, _LANE = Size(12_900, 4_400, 2), Size(3, 10, 0), Size(13, 0, 0)
"""The fixed block RAMs are those of the firmware. Each coefficient has each lane."""


def predict_size(memory: MemoryMap) -> Size:
    """That of a board's whole SoC. Its constants are from that of BinaryRingLWE-256."""
    parts = [_COEFFICIENT, *[_LANE] * memory.profile.lanes] * memory.params.n
    return sum(parts, SOC_SIZE + _FIXED)


CORES = {"hasher": "SHAKE256", "multiplier": "Multiplier", "": "Queues, key and memory port"}

FIT = Fit(RLWE, predict_size, cores=CORES)
