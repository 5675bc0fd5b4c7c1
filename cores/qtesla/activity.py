"""What the program is working on, for a profiler to watch."""

from amaranth.lib import enum


class Activity(enum.Flag, shape=16):
    """One stage is at work at a time. None of them shows a secret."""

    HASH = 1 << 0
    """A message or a public key is hashed."""
    NOISE = 1 << 1
    """A secret or an error is drawn."""
    MATRIX = 1 << 2
    """The public a are sampled."""
    KEY = 1 << 3
    """A secret key is transformed, and its t are found."""
    COMMIT = 1 << 4
    """An attempt draws y, and hashes the high parts of its products with the a."""
    RESPOND = 1 << 5
    """It finds z for the challenge, and checks the bounds."""
    CHECK = 1 << 6
    """A signature is verified."""
