"""The size of a SoC with this engine, known without waiting for synthesis."""

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.sike import multiplier
from litepqc.cores.sike.interface import MemoryMap
from litepqc.cores.sike.radix import Radix
from litepqc.cores.sike.scheme import SIKE
from litepqc.soc.fpga.boards import SOC_SIZE, Size
from litepqc.soc.fpga.fit import Fit

_FIXED = Size(6_300, 3_500, 7)
_DIGIT, _COLUMN = Size(260, 150, 0), Size(120, 110, 0)
"""For each digit: what the registers and the adder take, and what each multiplier takes."""
_BITS_OF_P_A_RAM = 100
"""The table of calls grows with the walks."""


def dsps(memory: MemoryMap) -> int:
    return memory.profile.multipliers * multiplier.dsps(Radix.of(memory.params))


def predict_size(memory: MemoryMap) -> Size:
    """That of a board's whole SoC. It is a rough figure, from a whole SoC for SIKEp434."""
    radix = Radix.of(memory.params)
    block_rams = 2 * ceil_div(radix.width, 36) + radix.p.bit_length() // _BITS_OF_P_A_RAM
    parts = [_DIGIT, *[_COLUMN] * memory.profile.multipliers] * radix.digits
    return sum(parts, SOC_SIZE + _FIXED + Size(0, 0, block_rams))


FIT = Fit(SIKE, predict_size, dsps, {"walker": "Walks", "": "SHAKE256, key and memory port"})
