"""What a block's core takes on an ECP5, and the clock that it meets there."""

from litepqc.cores.sim.block import Block
from litepqc.soc.bridge import to_verilog
from litepqc.soc.fpga.area import size_alone
from litepqc.soc.fpga.boards import Size
from litepqc.soc.fpga.engine_alone import clock_alone


def area(block: Block) -> Size:
    """Its `luts`, `flip_flops` and `block_rams`, with every port on a pin."""
    return size_alone(to_verilog(block.subject(), "core"), "core")


def clock(block: Block) -> float:
    """In MHz, once it is placed and routed alone, with all its ports on a shift register."""
    return clock_alone(block.subject())
