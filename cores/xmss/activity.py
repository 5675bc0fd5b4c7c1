"""What the cores are working on, for a profiler to watch."""

from amaranth.lib import enum


class Activity(enum.Flag, shape=16):
    """None of them shows a secret."""

    MESSAGE = 1 << 0
    """The message is hashed."""
    TREE = 1 << 1
    """A tree is built."""
    SIGN = 1 << 2
    """A one-time signature is made, its path is fetched, or the two are written."""
    CHECK = 1 << 3
    """A signature is followed up to its root, whether it is fresh or has been given."""
