"""ML-KEM's cores, by the names that users give."""

from litepqc.cores.mlkem.polynomials import MODULUS
from litepqc.cores.mlkem.profiles import COUNTS
from litepqc.soc.schemes.mlkem import blocks
from litepqc.soc.schemes.mlkem.operations import SAGE_MODELS, Operations
from litepqc.soc.sim import ntt_blocks
from litepqc.soc.sim.lab import ENGINE, Entry, Lab

_LANES, _EVERY_SETTING = ("lanes",), tuple(COUNTS)

CORES = {
    "multiplier": Entry("products modulo q", lambda _s, _p: ntt_blocks.multiplier(MODULUS)),
    "butterfly": Entry("the transform's butterflies", lambda _s, _p: ntt_blocks.butterfly(MODULUS)),
    "transform": Entry("the transform of a polynomial", blocks.transform, _LANES),
    "products": Entry("a matrix of transforms times a vector", blocks.products, _LANES),
    "sampler": Entry("the noise of one polynomial", blocks.sampler, _LANES),
    "matrix": Entry("the public matrix, from its seed", blocks.matrix, _LANES),
    "encoder": Entry("a polynomial's bytes, in each form", blocks.encoder, _LANES),
    "decoder": Entry("a polynomial of u, from its bytes", blocks.decoder, _LANES),
    ENGINE: Entry(
        "a whole key exchange",
        lambda s, p: Operations(s, p).exchange(),
        _EVERY_SETTING,
        exported=False,
    ),
}

LAB = Lab(
    toy="ML-KEM-256",
    sweep=("transform", "--with lanes=2,4,8"),
    models=SAGE_MODELS,
    cores=CORES,
    operations={
        "decap": Entry("decapsulation", lambda s, p: Operations(s, p).decap(), _EVERY_SETTING)
    },
    is_slow=lambda name, s: name == ENGINE and s.rank > 1,
)
