"""Adds the link over Ethernet to a SoC that has its engines."""

from ipaddress import IPv4Address
from typing import Any

from litepqc.cores.cipher.poly1305 import BLOCK_CYCLES, BLOCK_WORDS
from litepqc.cores.errors import BuildError
from litepqc.cores.network.messages import DATA_BYTES
from litepqc.soc.engine import engines_of, memory_of
from litepqc.soc.link import UDP_PORT
from litepqc.soc.peripherals.network import NetworkPort

_GIGABIT, _FAST_ETHERNET = 125e6, 12.5e6
"""In bytes a second."""
_FRAME_BYTES = 1504
"""One with `DATA_BYTES`, and the gap after it."""
_DATAGRAM_CYCLES = 118
"""What the cipher takes for a datagram, besides its blocks."""
_MEMORY_SHARE = 0.6
_STEP_BYTES = 32
_LEAST_GIGABIT_HZ = 40e6


def add_network(soc: Any, phy: Any, ip: IPv4Address) -> NetworkPort:  # noqa: ANN401
    """Adds `network`, on one of LiteEth's PHYs whose clock domains have their usual names."""
    line = _GIGABIT if phy.rx_clk_freq * phy.dw > 8 * 50e6 else _FAST_ETHERNET
    if phy.dw > 32 or phy.rx_clk_freq * phy.dw > 8 * _GIGABIT:
        raise BuildError("its Ethernet is faster than a gigabit, which is the most that we serve")
    if line == _GIGABIT and soc.sys_clk_freq < _LEAST_GIGABIT_HZ:
        raise BuildError("gigabit Ethernet needs a system clock of 40 MHz or more")

    engines = sorted(engines_of(soc), key=lambda engine: engine.scheme.number)
    memories = [memory_of(soc, engine).add_shared_port() for engine in engines]
    sdram = getattr(soc, "sdram", None)
    width = sdram.crossbar.controller.data_width if sdram else 32
    size = data_bytes(soc.sys_clk_freq, line, width)
    soc.network = network = NetworkPort(soc.platform, phy, memories, size)
    soc.add_constant("NETWORK_OWN_IP", int.from_bytes(ip.packed, "little", signed=True))
    soc.add_constant("NETWORK_OWN_PORT", int.from_bytes(UDP_PORT.to_bytes(2), "little"))
    soc.add_constant("NETWORK_DATA_BYTES", size)
    soc.add_constant("NETWORK_WORD_BYTES", network.width // 8)
    return network


def data_bytes(system_hz: float, line_rate: float, memory_width: int) -> int:
    """The most that the SoC can open and store while a full frame arrives.

    A host cannot pace its datagrams to the microsecond. But it can fill them up with zeros, and
    the line then does so.
    """
    cycles = system_hz * _FRAME_BYTES / line_rate
    opened = (cycles - _DATAGRAM_CYCLES) / BLOCK_CYCLES * 4 * BLOCK_WORDS
    stored = _MEMORY_SHARE * cycles * memory_width / 8
    return int(min(opened, stored, DATA_BYTES)) // _STEP_BYTES * _STEP_BYTES
