"""What the cores are working on, for a profiler to watch."""

from amaranth.lib import enum


class Activity(enum.Flag, shape=16):
    """Several stages may be at work in one cycle. None of them shows a secret."""

    HASH = 1 << 0
    """SHAKE takes a message, or gives its hash."""
    NOISE = 1 << 1
    """Secrets and errors are sampled."""
    PRODUCT = 1 << 2
    """A is made and multiplied."""
    PACKING = 1 << 3
    """The result is packed, and written or compared."""
    KEY = 1 << 4
    """S is fetched from the loaded key, and with masking is split into shares."""
    DECRYPT = 1 << 5
    """The ciphertext is multiplied by S, or by a share of it."""
    DECODE = 1 << 6
    """Any shares are joined, and the message is rounded out of the result."""
