"""What a datagram holds, in plain numbers. docs/reference/network.md explains them."""

from enum import IntEnum

COUNTER_BYTES, TAG_BYTES = 6, 16
"""A datagram is a counter, and then a sealed message with its tag."""
MOST_DATAGRAM_BYTES = 1470
"""With its headers, one of this size fills a frame to the last whole word."""
DATA_BYTES = 1408
"""The most in one message. It is a multiple of the widest word that a memory has."""
DATA_HEAD_WORDS, REQUEST_WORDS, REPLY_WORDS = 2, 3, 5
KEYS_BYTES = 64
"""The host's key, and then the device's."""


class Message(IntEnum):
    """The kinds that the link's frames lack."""

    DATA = 0x10
    FOLLOWS = 0x40
    """A flag on a request: refuse it if the one before has failed."""
    PONG = 0x85
