"""Timing for a Gowin, on which nextpnr knows the delays of neither the pads nor most LUTs."""

from pathlib import Path

from litepqc.soc.fpga import untimed
from litepqc.soc.fpga.delays import REGISTER, slowest_paths
from litepqc.soc.fpga.passes.netlist import Netlist

_PASS_THROUGH_NS = 1.5
"""nextpnr puts an untimed LUT before a lone flip-flop. This covers it and the flip-flop's setup."""


def widen_luts(netlist: Netlist) -> None:
    """Makes each LUT a LUT4, the only kind that nextpnr times."""
    for module in netlist.design["modules"].values():
        for cell in module["cells"].values():
            if cell["type"] in ("LUT1", "LUT2", "LUT3"):
                entries = 2 ** int(cell["type"][-1])
                table = cell["parameters"]["INIT"].zfill(entries)[-entries:]
                cell["type"], cell["parameters"]["INIT"] = "LUT4", table * (16 // entries)


def time_design(netlist: Path, results: Path, system_mhz: float) -> float:
    """Bounds the paths at pins, and returns the highest clock that all the others meet.

    The folder `results` has nextpnr's SDF file.
    """
    paths = slowest_paths(results / untimed.SDF, netlist)
    # The targets give the SDRAM the inverse of the system's clock.
    untimed.check(untimed.at_pins(paths, sdram_edge_ns=500 / system_mhz))
    return 1000 / (paths[REGISTER, REGISTER] + _PASS_THROUGH_NS)
