"""The size of a SoC with this engine, known without waiting for synthesis."""

from litepqc.cores.xmss.interface import MemoryMap
from litepqc.cores.xmss.scheme import XMSS
from litepqc.soc.fpga.boards import SOC_SIZE, Size
from litepqc.soc.fpga.fit import Fit

_FIXED, _LANE = Size(6_500, 3_500, 7), Size(1_100, 1_170, 0)


def predict_size(memory: MemoryMap) -> Size:
    """That of a board's whole SoC. It is a rough figure, and synthesis has the last word."""
    return sum([_LANE] * memory.profile.lanes, SOC_SIZE + _FIXED)


FIT = Fit(XMSS, predict_size)
