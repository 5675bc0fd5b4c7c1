"""What the simulated SoC, its harness and the simulator agree on, without loading LiteX."""

STRAP_BITS = 4
"""Of the pins `strap`, for each engine. The lowest are the flags of its form."""
QUICK_START, PACED = 2, 3
"""The pins of `strap` that hold for the whole SoC."""


def wrapper(place: int) -> str:
    """The Verilog module around an engine. Only the first has a trace and a waveform."""
    return {0: "accelerator", 1: "beside"}.get(place, f"beside{place}")
