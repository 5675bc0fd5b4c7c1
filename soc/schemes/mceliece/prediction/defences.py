"""The logic that the settings `masked` and `redundant` add, apart from their RAMs.

`litepqc calibrate` does not fit these. For mceliece348864 and 16 lanes, they add up to a synthesis
of the masked unit and of Trivium. The split within the unit, and the guards, are estimates.
"""

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.masking.trivium import STEP_BITS
from litepqc.cores.mceliece.interface import MemoryMap
from litepqc.soc.fpga.boards import Size

_HASH_AND_STEPS = Size(5_500, 2_200, 0)
_TRIVIUM = Size(630, 363, 0)
_GUARDS = Size(600, 300, 0)
_LUTS_OF_A_PRODUCT_BIT, _FLIP_FLOPS_OF_A_BIT = 4.9, 15
"""For each lane, of which the first counts m² and the second m."""


def size_of_defences(memory: MemoryMap) -> Size:
    guards = [_GUARDS] * memory.is_redundant
    return sum([*guards, *(_masking(memory) if memory.is_masked else ())], Size(0, 0, 0))


def mask_generators(memory: MemoryMap) -> int:
    return max(4, ceil_div(memory.code.m * (memory.profile.masked_lanes + 8), STEP_BITS))


def _masking(memory: MemoryMap) -> list[Size]:
    m, lanes = memory.code.m, memory.profile.masked_lanes
    array = Size(round(_LUTS_OF_A_PRODUCT_BIT * lanes * m * m), _FLIP_FLOPS_OF_A_BIT * lanes * m, 0)
    return [_HASH_AND_STEPS, array, *[_TRIVIUM] * mask_generators(memory)]
