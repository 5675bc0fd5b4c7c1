# amaranth: UnusedElaboratable=no
"""After synthesis, the two shares meet only in the logic before a gate's cross terms."""

import json
import re
from collections import defaultdict

import pytest

from litepqc.cores.masking.shake import MaskedShake256
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.masked.decapsulator import MaskedDecapsulator
from litepqc.cores.mceliece.masked.decoder import MaskedDecoder
from litepqc.soc.bridge import to_verilog
from litepqc.soc.fpga import ecp5
from litepqc.soc.sim.masked_blocks import Unmasked

pytestmark = pytest.mark.slow


def netlist(core, folder):
    (folder / "top.v").write_text(ecp5.without_zeroed_rams(to_verilog(core, "top")))
    ecp5.synthesize(folder, ["top.v"], "top", netlist=True)
    return json.loads((folder / "top.json").read_text())["modules"]["top"]


def reached(edges, starts):
    found = front = set(starts)
    while front := {sink for source in front for sink in edges[source]} - found:
        found = found | front
    return found


def meetings(module):
    """The cells that see both domains, other than the cross terms' registers and their own logic.

    Each such register begins its domain anew, and the domain then spreads through every cell. It
    ends at a register that reveals a key's sum, which is zero.
    """
    cross = {
        bit: int(found[1])
        for name, net in module["netnames"].items()
        if (found := re.search(r"\bcross_share_(\d)(\$\d+)?$", name))
        for bit in net["bits"]
    }
    nets = module["netnames"].items()
    revealed = {bit for name, net in nets if "revealed_share" in name for bit in net["bits"]}
    edges, ends = defaultdict(list), []
    for name, cell in module["cells"].items():
        if cell["type"] == "TRELLIS_FF" and cell["connections"]["Q"][0] in cross:
            continue
        is_revealed = cell["type"] == "TRELLIS_FF" and cell["connections"]["Q"][0] in revealed
        ends += [name] * (cell["type"] not in ("LUT4", "CCU2C", "$scopeinfo"))
        for port, bits in cell["connections"].items():
            for bit in (bit for bit in bits if isinstance(bit, int)):
                is_input = cell["port_directions"][port] == "input"
                if is_input or not is_revealed:
                    edges[bit if is_input else name].append(name if is_input else bit)
    ports = module["ports"].values()
    ends += [bit for port in ports if port["direction"] == "output" for bit in port["bits"]]
    domains = [reached(edges, (bit for bit in cross if cross[bit] == k)) for k in range(2)]
    assert all(domain & set(ends) for domain in domains)
    return domains[0] & domains[1] & set(ends)


def decoder():
    return MaskedDecoder(find_set("m=6,t=4,n=56").code, 4)


def decapsulator():
    return MaskedDecapsulator(find_set("m=6,t=4,n=56").code, 4)


@pytest.mark.parametrize("make", [MaskedShake256, decoder, decapsulator])
def test_nothing_but_a_cross_term_has_both_shares_before_it(make, tmp_path):
    assert meetings(netlist(make(), tmp_path)) == set()


def test_a_design_that_joins_its_shares_is_found(tmp_path):
    assert meetings(netlist(Unmasked(decoder()), tmp_path))
