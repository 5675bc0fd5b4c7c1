"""qTESLA's cores, by the names that users give."""

from litepqc.cores.qtesla.params import TOY
from litepqc.cores.qtesla.profiles import COUNTS
from litepqc.soc.schemes.qtesla import blocks
from litepqc.soc.schemes.qtesla.operations import Operations
from litepqc.soc.sim.lab import ENGINE, Entry, Lab

_LANES, _EVERY_SETTING = ("lanes",), tuple(COUNTS)

CORES = {
    "cshake": Entry("128 bytes from a seed and a number", blocks.cshake),
    "sampler": Entry("the Gaussian noise of one polynomial", blocks.sampler),
    "largest_sum": Entry("the sum of a polynomial's largest magnitudes", blocks.largest_sum),
    "multiplier": Entry("a product by the transform", blocks.multiplier, ("butterflies", "lanes")),
    "sparse_multiplier": Entry("a product with a challenge", blocks.sparse_multiplier, _LANES),
    "mask": Entry("the uniform y of one attempt", blocks.mask, _LANES),
    "challenge": Entry("a challenge's coefficients", blocks.challenge, _LANES),
    "encoder": Entry("a polynomial's bytes and bounds", blocks.encoder, _LANES),
    ENGINE: Entry(
        "a key, a signature, and its verification",
        lambda s, p: Operations(s, p).all_three(),
        _EVERY_SETTING,
        exported=False,
    ),
}

LAB = Lab(
    toy=TOY.name,
    sweep=("multiplier", "--with butterflies=4,8,16"),
    models="litepqc.sage_ref.sagemath",
    cores=CORES,
    operations={"sign": Entry("signing", lambda s, p: Operations(s, p).sign(), _EVERY_SETTING)},
    is_slow=lambda name, s: name == ENGINE or (name.endswith("multiplier") and s != TOY),
)
