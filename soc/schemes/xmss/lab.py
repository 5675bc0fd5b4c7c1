"""XMSS's cores, by the names that users give."""

from litepqc.soc.schemes.xmss import blocks
from litepqc.soc.sim.lab import ENGINE, Entry, Lab

CORES = {
    "sha256": Entry("a block whose state is saved, and one more", lambda _s, _p: blocks.sha256()),
    "chain": Entry("all 15 steps of a chain", lambda params, _: blocks.chain(params)),
    "leaf": Entry("67 chains and their L-tree", blocks.leaf, ("lanes",)),
    ENGINE: Entry(
        "a signature, and its verification", blocks.engine, ("lanes", "port_width"), exported=False
    ),
}

LAB = Lab(
    toy="XMSS-SHA2_2_256",
    sweep=("leaf", "--with lanes=4,10"),
    models=None,
    cores=CORES,
    operations={},
    is_slow=lambda name, _params: name in ("leaf", ENGINE),
)
