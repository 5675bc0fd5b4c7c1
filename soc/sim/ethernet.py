"""A gigabit PHY for the simulator, on the pins that ethernet.h drives."""

from typing import Any

from liteeth.common import eth_phy_description
from liteeth.phy.common import LiteEthPHYHWReset
from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSRStatus, CSRStorage
from migen import Cat, ClockDomain, If, Mux, Signal

PINS = {
    "clk": 1,
    "rx_valid": 1,
    "rx_data": 8,
    "rx_last": 1,
    "tx_valid": 1,
    "tx_data": 8,
    "ip": 32,
    "port": 16,
    "up": 1,
}
_ADDRESS = 7


class _Management(LiteXModule):
    """The registers of LiteEth's MDIO, with a PHY behind them that knows only its status.

    As clause 22 of IEEE 802.3 says, it takes a bit at each rising edge, and gives one after it.
    """

    def __init__(self, up: Signal) -> None:
        self.w, self.r = CSRStorage(3, name="w"), CSRStatus(1, name="r")
        clock, driven, level = self.w.storage
        was, heard, answer = Signal(), Signal(16), Signal(18, reset=2**18 - 1)
        read_status = int(f"110110{_ADDRESS:05b}00001", 2)
        self.sync += [
            was.eq(clock),
            If(
                clock & ~was,
                heard.eq(Cat(self.r.status, heard)),
                answer.eq(Mux(heard == read_status, Cat(1, 0x7949 | up << 2), Cat(1, answer))),
            ),
        ]
        self.comb += self.r.status.eq(Mux(driven, level, answer[-1]))


class PhyModel(LiteXModule):
    """It has the ports of LiteEth's RGMII."""

    dw, rx_clk_freq, tx_clk_freq = 8, 125e6, 125e6

    def __init__(self, pins: Any) -> None:  # noqa: ANN401 - a record
        self.sink, self.source = (stream.Endpoint(eth_phy_description(8)) for _ in range(2))
        self.cd_eth_rx, self.cd_eth_tx = ClockDomain("eth_rx"), ClockDomain("eth_tx")
        self.mdio, self.hw_reset = _Management(pins.up), LiteEthPHYHWReset()
        domains: list[Any] = [self.cd_eth_rx, self.cd_eth_tx]
        for domain in domains:
            self.comb += [domain.clk.eq(pins.clk), domain.rst.eq(self.hw_reset.reset)]
        self.sync.eth_rx += [
            self.source.valid.eq(pins.rx_valid),
            self.source.data.eq(pins.rx_data),
            self.source.last.eq(pins.rx_last),
        ]
        self.comb += [
            pins.tx_valid.eq(self.sink.valid),
            pins.tx_data.eq(self.sink.data),
            self.sink.ready.eq(1),
        ]
