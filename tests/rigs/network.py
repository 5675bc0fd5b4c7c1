"""A SoC's rig with a cable, on which a test or the host's library can talk."""

import socket
from contextlib import contextmanager
from random import Random
from unittest.mock import patch

from scapy.layers.inet import IP, UDP
from scapy.layers.l2 import Ether

from litepqc.sw.host.wire import datagrams, network_link
from tests.rigs.soc import SocRig

ADDRESS, MAC = ("127.0.0.1", 47_801), "02:00:7f:00:00:01"
"""The host's library makes a socket for it, which the rig replaces before anything is sent."""
HOST, HOST_MAC = ("192.0.2.250", 65_001), "02:11:22:33:44:55"
PATIENCE = 60_000
"""Cycles of silence, which are more than a toy's command takes."""


def frame_of(datagram):
    return (
        Ether(dst=MAC, src=HOST_MAC)
        / IP(src=HOST[0], dst=ADDRESS[0])
        / UDP(sport=HOST[1], dport=ADDRESS[1])
        / datagram
    )


class NetworkRig(SocRig):
    """`wire` has every frame that has crossed, and `keys` those of each session."""

    def __init__(self, *hardware, **options):
        super().__init__(*hardware, **options)
        self.wire, self.keys, self.key_source = [], [], Random(0)
        self.plug(up=True)

    def plug(self, *, up):
        ip = int.from_bytes(socket.inet_aton(ADDRESS[0]), "little")
        self.ask("plug", ip, socket.htons(ADDRESS[1]), int(up))

    def send_frame(self, frame, *, damaged=False):
        self.wire.append(bytes(frame))
        self.ask("send_frame", self.wire[-1].hex(), int(damaged))

    def receive_frame(self, patience=PATIENCE):
        if frame := bytes.fromhex(self.ask("receive_frame", patience)):
            self.wire.append(frame)
        return frame

    def frames(self, patience=10_000):
        """All that come until there is a silence."""
        return [*iter(lambda: self.receive_frame(patience), b"")]

    @contextmanager
    def device(self, entropy=bytes(64), through=lambda end: end):
        """The library's datagrams pass `through` a function of their socket."""

        def channel(address):
            made, end = datagrams.Channel(address), _Socket(self)
            made.close()
            made._socket, made.wait = through(end), end.wait
            self.keys.append(made.keys)
            return made

        with (
            patch.object(network_link, "Channel", channel),
            patch.object(datagrams, "secrets", token_bytes=self.key_source.randbytes),
            patch.object(datagrams, "time", monotonic=lambda: 0),
            super().device(entropy) as connected,
        ):
            assert connected.transport == "ethernet"
            yield connected


class _Socket:
    """It waits in simulated time."""

    def __init__(self, rig):
        self._rig, self._frame = rig, b""

    def send(self, datagram):
        self._rig.send_frame(frame_of(datagram))

    def wait(self, seconds):
        self._frame = self._frame or self._rig.receive_frame()
        return bool(self._frame)

    def recv(self, size, flags):
        frame, self._frame = self._frame, b""
        if not frame:
            raise BlockingIOError
        return bytes(Ether(frame)[UDP].payload)

    def close(self):
        pass
