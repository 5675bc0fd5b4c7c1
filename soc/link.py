"""The numbers of the link between a host and the firmware. docs/reference/link.md explains them.

The host imports them, and `toolchain.tables` writes them into a header for the firmware.
"""

from enum import IntEnum

VERSION = 1
UDP_PORT = 47_801
KEPT_ANSWERS = 8
"""Over Ethernet, so many requests may be unanswered at once."""
ASIDE = 0x80
"""A flag of `KEYGEN`, which then writes `Buffer.KEY_ASIDE` and leaves the other key alone."""
MAX_PAYLOAD = 2048
SYNC, START = 0xFF, 0x96
"""A frame begins with some of the first and one of the second. No UTF-8 text contains `SYNC`."""


class FrameKind(IntEnum):
    OPEN = 0x01
    CLOSE = 0x02
    PING = 0x03
    WRITE = 0x04
    READ = 0x05
    RUN = 0x06
    JOIN = 0x07
    LEAVE = 0x08
    DONE = 0x81
    BUSY = 0x82
    NO_SESSION = 0x83
    REFUSED = 0x84


class Buffer(IntEnum):
    PUBLIC_KEY = 0
    INPUT = 1
    OUTPUT = 2
    KEY_ASIDE = 3


class Command(IntEnum):
    """Those that the firmware adds to the engine's operations."""

    WIPE = 0
    LABEL = 12  # Only for a signer with an index, whose engine has no FINGERPRINT.
    KEEP = 14
    SELF_TEST = 15


class Refusal(IntEnum):
    """The statuses that the firmware adds to the engine's."""

    KEY_IN_THE_WAY = 16
    SELF_TEST_FAILED = 17
