"""SIKE's cores, by the names that users give."""

from litepqc.cores.sike.params import TOY_SETS
from litepqc.cores.sike.profiles import COUNTS
from litepqc.soc.schemes.sike import blocks, plain_model
from litepqc.soc.sim.kem_block import KemBlocks
from litepqc.soc.sim.lab import ENGINE, Entry, Lab

_SETTINGS = ("multipliers",)
_WHOLE = KemBlocks(plain_model, blocks.SAGE_MODELS, tuple(COUNTS))

LAB = Lab(
    toy="SIKEp16",
    sweep=("doubling", "--with multipliers=1,2,4"),
    models=blocks.SAGE_MODELS,
    cores={
        "multiplier": Entry("a product in GF(p²)", blocks.multiplier, _SETTINGS),
        "adder": Entry("a sum and a difference in GF(p²)", blocks.adder, _SETTINGS),
        "doubling": Entry("twice a point", blocks.doubling, _SETTINGS),
        "ladder": Entry("P + k·Q, for a secret k", blocks.ladder, _SETTINGS),
        "isogeny": Entry("an isogeny of degree 4, and a point's image", blocks.isogeny, _SETTINGS),
        "walker": Entry("a public key, or a shared j-invariant", blocks.walker, _SETTINGS),
        **_WHOLE.cores,
    },
    operations=_WHOLE.operations,
    is_slow=lambda name, params: (
        name == ENGINE or (name in ("ladder", "walker") and params.name not in TOY_SETS)
    ),
)
