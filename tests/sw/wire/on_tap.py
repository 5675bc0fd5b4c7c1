"""Makes a key exchange on a TAP device. It is for a network namespace of its own."""

import fcntl
import json
import os
import struct
import subprocess

from litepqc.soc.link import UDP_PORT
from litepqc.soc.sim.simulator import Simulator, Wire
from litepqc.sw.host import Device
from tests.sw.lines import PATIENCE
from tests.sw.wire.test_network import BUILD, exchange

TUNSETIFF, WHOLE_FRAMES = 0x400454CA, 0x1002


def ip(line):
    return subprocess.check_output(["ip", *line.split()], text=True)


if __name__ == "__main__":
    assert not ip("route"), "this namespace has a network already"
    tap = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tap, TUNSETIFF, struct.pack("16sH", b"board", WHOLE_FRAMES))
    ip("address add 192.0.2.1/24 dev board")
    ip("link set board up")
    with Simulator([BUILD], ethernet=Wire(tap, "192.0.2.50", UDP_PORT)) as simulator:
        with Device(simulator.port, timeout=PATIENCE) as device:
            found = {"exchange": [each.hex() for each in exchange(device)]}
            print(
                json.dumps(found | {"transport": device.transport, "neighbours": ip("neighbour")})
            )
