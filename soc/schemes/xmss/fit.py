"""The size of a SoC with this engine, known without waiting for synthesis."""

from litepqc.cores.xmss.interface import MemoryMap
from litepqc.cores.xmss.scheme import XMSS
from litepqc.soc.fpga.boards import SOC_SIZE, Size
from litepqc.soc.fpga.fit import Fit

_FIXED, _LANE = Size(6_500, 3_500, 7), Size(1_100, 1_170, 0)


def predict_size(memory: MemoryMap) -> Size:
    """That of a board's whole SoC. It is a rough figure, and synthesis has the last word."""
    lanes = memory.profile.lanes
    return Size(
        SOC_SIZE.luts + _FIXED.luts + lanes * _LANE.luts,
        SOC_SIZE.flip_flops + _FIXED.flip_flops + lanes * _LANE.flip_flops,
        SOC_SIZE.block_rams + _FIXED.block_rams,
    )


FIT = Fit(XMSS, predict_size)
