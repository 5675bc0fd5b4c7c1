"""`Device.remote`, through litex_server and the whole of LiteEth's stack, simulated.

The simulator's serial line stands in for the cable. Each byte of a frame crosses it followed by a
second, which is 1 if the frame ends there.
"""

import os
import select
import socket
import threading
from contextlib import closing, contextmanager
from random import Random

import pytest
from liteeth.common import eth_phy_description
from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from litex.soc.interconnect.packet import PacketFIFO
from migen import Cat, ClockDomain, ClockSignal
from scapy.layers.inet import IP, UDP
from scapy.layers.l2 import ARP, Ether

from litepqc.sage_ref.mceliece import kem
from litepqc.sw.host.device import Device
from litepqc.sw.host.wire.bridge import Bridge
from tests.reuse.test_bridge import LOOPBACK, TOY, BridgedSimulator, BridgedSoc, litex_server
from tests.sw.lines import PATIENCE

HOST_MAC, BOARD_MAC, UDP_PORT = "02:00:00:00:00:01", "10:e2:d5:00:00:00", 1234
HOST_IP, BOARD_IP = "192.168.1.100", "192.168.1.50"  # These appear only inside the frames.

SERVER = """
import socket, sys
from litex.tools import litex_server
from litex.tools.remote.comm_udp import CommUDP

CommUDP.socket = socket.socket(fileno=int(sys.argv.pop(1)))  # Its own would be on every interface.
litex_server.main()
"""


class Phy(LiteXModule):
    """As a real one, it gives a byte of a frame in each cycle, whether or not there is room."""

    dw, model, with_preamble_crc = 8, True, False

    def __init__(self, line):
        self.cd_eth_rx, self.cd_eth_tx = ClockDomain("eth_rx"), ClockDomain("eth_tx")
        self.sink, self.source = (stream.Endpoint(eth_phy_description(8)) for _ in "ab")
        self.line, self.frames = line, PacketFIFO(eth_phy_description(8), 2048, 1)
        self.joined, self.split = stream.Converter(8, 16), stream.Converter(16, 8)
        arriving = self.frames.sink
        self.comb += [
            *(domain.clk.eq(ClockSignal()) for domain in (self.cd_eth_rx, self.cd_eth_tx)),
            line.source.connect(self.joined.sink),
            self.joined.source.connect(arriving, keep={"valid", "ready"}),
            Cat(arriving.data, arriving.last).eq(self.joined.source.data),
            self.frames.source.connect(self.source, omit={"ready"}),
            self.frames.source.ready.eq(1),
            self.sink.connect(self.split.sink, keep={"valid", "ready"}),
            self.split.sink.data.eq(Cat(self.sink.data, self.sink.last)),
            self.split.source.connect(line.sink),
        ]


class EthernetSoc(BridgedSoc):
    def add_bridge(self, line):
        self.phy = Phy(line)
        self.add_etherbone(phy=self.phy)


class Network:
    """Carries datagrams between `udp` and the simulator's `line`, and answers the board's ARP."""

    def __init__(self, line, udp):
        self._line, self._udp, self._server, self._frame = line, udp, None, bytearray()
        self.running = True

    def run(self):
        while self.running:
            ready, _, _ = select.select([self._line, self._udp], [], [], 0.1)
            if self._udp in ready:
                payload, self._server = self._udp.recvfrom(2048)
                datagram = UDP(sport=UDP_PORT, dport=UDP_PORT) / payload
                self._send(IP(src=HOST_IP, dst=BOARD_IP) / datagram)
            if self._line in ready:
                self._frame += os.read(self._line, 4096)
                while (end := self._frame[1::2].find(1) + 1) > 0:
                    self._receive(Ether(bytes(self._frame[: 2 * end : 2])))
                    del self._frame[: 2 * end]

    def _send(self, packet):
        frame = bytes(Ether(src=HOST_MAC, dst=BOARD_MAC) / packet).ljust(60, b"\0")
        pairs = ((byte, k == len(frame)) for k, byte in enumerate(frame, 1))
        os.write(self._line, b"".join(map(bytes, pairs)))

    def _receive(self, frame):
        if ARP in frame:
            self._send(
                ARP(op="is-at", hwsrc=HOST_MAC, psrc=HOST_IP, hwdst=BOARD_MAC, pdst=BOARD_IP)
            )
        else:
            self._udp.sendto(frame[UDP].load, self._server)


def udp_socket():
    made = socket.socket(type=socket.SOCK_DGRAM)
    made.bind((LOOPBACK, 0))
    return made


@contextmanager
def network(port):
    """The UDP port at which the board behind the serial `port` can be reached."""
    with os.fdopen(os.open(port, os.O_RDWR | os.O_NOCTTY)) as line, udp_socket() as udp:
        carrier = Network(line.fileno(), udp)
        (thread := threading.Thread(target=carrier.run)).start()
        try:
            yield udp.getsockname()[1]
        finally:
            carrier.running = False
            thread.join()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ethernet")
    with BridgedSimulator(folder, (), EthernetSoc) as simulator:
        with network(simulator.port) as board, udp_socket() as own:
            udp = [str(own.fileno()), "--udp", "--udp-ip", LOOPBACK, "--udp-port", str(board)]
            with litex_server("-c", SERVER, *udp, pass_fds=[own.fileno()]) as port:
                yield str(folder / "csr.csv"), LOOPBACK, port


def test_more_than_its_buffer_holds_is_written_and_read(server):
    data = Random(0).randbytes(601)
    with closing(Bridge(*server, PATIENCE)) as bridge:
        bridge.connect()
        base, _ = bridge.region("buffers")
        bridge.write(base, data)
        assert bridge.read(base, len(data)) == data


def test_a_key_exchange_gives_the_models_answers(server):
    with Device.remote(*server, timeout=PATIENCE) as device:
        keys = device.keygen(TOY, bytes(32))
        sent = device.encap(keys.public_key)
        received = device.decap(keys.secret_key, sent.ciphertext)
    assert keys.secret_key == kem.keygen(TOY, bytes(32)).secret_key
    assert received.shared_secret == sent.shared_secret
    assert sent.shared_secret == kem.decap(TOY, keys.secret_key, sent.ciphertext)
