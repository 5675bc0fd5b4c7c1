"""The first byte of a message, which keeps the uses of SHAKE256 apart."""

from enum import unique

from amaranth.lib import enum

from litepqc.cores.engine import generator


@unique
class Prefix(enum.IntEnum, shape=8):
    REJECTED = 0x00
    SESSION = 0x01
    CONFIRMATION = 0x02
    KEY = 0x40
    # The standard has no use for these two, which belong to the random generator.
    MIX = generator.MIX
    DRAW = generator.DRAW
