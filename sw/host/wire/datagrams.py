"""Messages to and from a device, each sealed in a UDP datagram."""

import secrets
import select
import socket
import time

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from litepqc.cores.network.messages import COUNTER_BYTES, KEYS_BYTES, MOST_DATAGRAM_BYTES

_NONCE_BYTES = 12
_BUFFER_BYTES = 2**22  # Linux may give less. What then overflows is asked for again.


def nonce_of(counter: bytes) -> bytes:
    return counter.ljust(_NONCE_BYTES, b"\0")


class Channel:
    """A socket to `address`, with fresh `keys`. Making it raises an `OSError` if there is no route.

    Attributes:
        trouble: The system's last complaint about the way to the device, if it has had any.
    """

    def __init__(self, address: tuple[str, int]) -> None:
        self.keys, self.trouble = secrets.token_bytes(KEYS_BYTES), ""
        half = KEYS_BYTES // 2
        self._seal = ChaCha20Poly1305(self.keys[:half]).encrypt
        self._open = ChaCha20Poly1305(self.keys[half:]).decrypt
        self._sent, self._heard = 0, -1
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        try:
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
            self._socket.connect(address)
        except OSError:
            self.close()
            raise

    def send(self, message: bytes, *, filled: bool = False) -> None:
        """A datagram that is `filled` has zeros after it, up to the most that a frame holds."""
        self._sent += 1
        counter = self._sent.to_bytes(COUNTER_BYTES, "little")
        datagram = counter + self._seal(nonce_of(counter), message, None)
        try:
            self._socket.send(datagram.ljust(MOST_DATAGRAM_BYTES * filled, b"\0"))
        except OSError as error:
            self.trouble = error.strerror or ""

    def receive(self, seconds: float) -> bytes | None:
        """The next message that is the device's, and newer than the last, if one comes in time."""
        deadline = None  # Most calls find a datagram waiting, and need no clock.
        while True:
            try:
                datagram = self._socket.recv(MOST_DATAGRAM_BYTES + 1, socket.MSG_DONTWAIT)
                counter = datagram[:COUNTER_BYTES]
                message = self._open(nonce_of(counter), datagram[COUNTER_BYTES:], None)
                if (number := int.from_bytes(counter, "little")) > self._heard:
                    self._heard = number
                    return message
            except (BlockingIOError, InvalidTag):
                pass
            except OSError as error:
                self.trouble = error.strerror or ""
            deadline = deadline or time.monotonic() + seconds
            left = deadline - time.monotonic()
            if left <= 0 or not self.wait(left):
                return None

    def wait(self, seconds: float) -> bool:
        """Whether any datagram comes in time."""
        return bool(select.select([self._socket], [], [], seconds)[0])

    def close(self) -> None:
        self._socket.close()
