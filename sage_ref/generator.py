"""The engine's random generator."""

from hashlib import shake_256

STATE_BYTES = 32


class Generator:
    """A state that starts at zero, and that every use replaces."""

    def __init__(self) -> None:
        self.state = bytes(STATE_BYTES)
        self.seeded = False

    def mix(self, data: bytes) -> None:
        self.state = shake_256(b"\x80" + self.state + data).digest(STATE_BYTES)
        self.seeded |= len(data) >= STATE_BYTES

    def draw(self, size: int) -> bytes:
        """The first `size` random bytes of one command. The next state is the same for any size."""
        if not self.seeded:
            raise ValueError(f"the generator needs a mix of at least {STATE_BYTES} bytes first")
        output = shake_256(b"\x81" + self.state).digest(STATE_BYTES + size)
        self.state = output[:STATE_BYTES]
        return output[STATE_BYTES:]
