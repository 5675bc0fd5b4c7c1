"""Gives a target's SoC the link over Ethernet, on the PHY that its own script makes."""

from ipaddress import IPv4Address
from typing import Any, NamedTuple

from migen import ClockDomainsRenamer

from litepqc.cores.errors import BuildError
from litepqc.soc.network import add_network
from litepqc.soc.targets.capture import ETHERNET_OPTION, Captured


class Phy(NamedTuple):
    module: Any
    domain: str
    """What the names of its two clock domains begin with."""
    needs_constraints: bool


def phy_of(captured: Captured) -> Phy:
    if not (given := captured.ethernet):
        raise BuildError(
            f"it has no Ethernet PHY that LiteEth drives: its script must take {ETHERNET_OPTION}, "
            "or always call add_ethernet"
        )
    return Phy(given["phy"], given["phy_cd"], given["with_timing_constraints"])


def add(soc: Any, phy: Phy, ip: IPv4Address) -> None:  # noqa: ANN401 - a SoC has what its target gave it
    """With the constraints that LiteX would give a MAC of its own."""
    network = add_network(soc, phy.module, ip)
    ClockDomainsRenamer({f"eth_{way}": f"{phy.domain}_{way}" for way in ("rx", "tx")})(network.mac)
    if phy.needs_constraints:
        maker = getattr(phy.module, "crg", phy.module)
        clocks = {maker.cd_eth_rx.clk: phy.module.rx_clk_freq}
        clocks.setdefault(maker.cd_eth_tx.clk, phy.module.tx_clk_freq)
        for clock, hz in clocks.items():
            soc.platform.add_period_constraint(clock, 1e9 / hz)
        soc.platform.add_false_path_constraints(soc.crg.cd_sys.clk, *clocks)
