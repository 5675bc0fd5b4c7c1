"""What the cores are working on, for a profiler to watch."""

from amaranth.lib import enum


class Activity(enum.Flag, shape=16):
    """Several stages may be at work in one cycle. None of them shows a secret."""

    HASH = 1 << 0
    """SHA-3 or SHAKE takes a message, or gives its hash."""
    MATRIX = 1 << 1
    """The public matrix is sampled."""
    NOISE = 1 << 2
    """A secret or an error is sampled."""
    TRANSFORM = 1 << 3
    """A polynomial is transformed, in either direction."""
    PRODUCT = 1 << 4
    """Transforms are multiplied."""
    PACKING = 1 << 5
    """A result is summed, compressed and packed."""
