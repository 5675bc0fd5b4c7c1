"""The host's own processor time for a call over the network.

A simulator gives its datagrams hundreds of times more slowly than a board, and waking for each
would cost far more than handling it. So the call is made again, against a recording of its answers.
"""

import socket
import time
from collections.abc import Callable
from itertools import islice
from statistics import median
from typing import Any, cast

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from litepqc.cores.network.messages import COUNTER_BYTES, DATA_BYTES, KEYS_BYTES, Message
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.wire.datagrams import Channel, nonce_of
from litepqc.sw.host.wire.exchange import Exchange
from litepqc.sw.host.wire.network_link import NetworkLink

_REPLAYS = 9
_AT_ONCE = 32  # They fit any socket's buffer.


class _Replay(Channel):
    """Has `messages` come from a socket on loopback, whenever the host would wait.

    Attributes:
        spent: The processor time that sending them has taken.
    """

    def __init__(self, device: socket.socket, messages: list[bytes]) -> None:
        super().__init__(device.getsockname())
        seal, self._device, self.spent = ChaCha20Poly1305(self.keys[KEYS_BYTES // 2 :]), device, 0.0
        counters = (k.to_bytes(COUNTER_BYTES, "little") for k in range(len(messages)))
        pairs = zip(counters, messages, strict=True)
        self._datagrams = iter([k + seal.encrypt(nonce_of(k), each, None) for k, each in pairs])

    def wait(self, seconds: float) -> bool:
        started = time.thread_time()
        if not (datagrams := [*islice(self._datagrams, _AT_ONCE)]):
            raise DeviceError("a call has not gone the same way twice, so no figure is reported")
        for datagram in datagrams:
            self._device.sendto(datagram, self._socket.getsockname())
        self.spent += time.thread_time() - started
        return super().wait(seconds)


def processor_seconds(link: NetworkLink, call: Callable[[], object]) -> float:
    """The `link` must just have been opened, and must be opened again afterwards."""
    channel: Any = cast("Exchange", link.exchange).channel
    receive, messages, times = channel.receive, list[bytes](), list[float]()

    def record(seconds: float) -> bytes | None:
        if (message := receive(seconds)) and message[0] != Message.PONG:
            messages.append(message)
        return message

    channel.receive = record
    call()
    with socket.socket(type=socket.SOCK_DGRAM) as device:
        device.bind(("127.0.0.1", 0))
        for _ in range(_REPLAYS):
            channel.close()
            channel = _Replay(device, messages)
            link.exchange = Exchange(channel, DATA_BYTES, link.timeout, link.is_busy)
            started = time.thread_time()
            call()
            times.append(time.thread_time() - started - channel.spent)
    return median(times)
