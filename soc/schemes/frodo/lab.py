"""FrodoKEM's cores, by the names that users give."""

from dataclasses import fields

from litepqc.cores.frodo.profiles import Profile
from litepqc.soc.schemes.frodo import blocks
from litepqc.soc.schemes.frodo.operations import SAGE_MODELS, Operations
from litepqc.soc.sim.lab import ENGINE, Entry, Lab

_TILE = ("multipliers", "keccak_cores")
_EVERY_SETTING = tuple(each.name for each in fields(Profile))[1:]
_LARGE = 128  # From this n on, A takes minutes.

CORES = {
    "sampler": Entry("the noise of one matrix", lambda s, p: blocks.sampler(s.lattice, p), _TILE),
    "packer": Entry("the bytes of one matrix", lambda s, p: blocks.packer(s.lattice, p), _TILE),
    "unpacker": Entry(
        "the matrix of those bytes", lambda s, p: blocks.unpacker(s.lattice, p), _TILE
    ),
    "expander": Entry(
        "A, from SHAKE128 or AES",
        lambda s, p: blocks.expander(s.lattice, p),
        (*_TILE, "aes_rounds"),
    ),
    "matrix": Entry("A·S + E", lambda s, p: blocks.matrix(s.lattice, p), (*_TILE, "masked")),
    ENGINE: Entry(
        "a whole key exchange",
        lambda s, p: Operations(s, p).exchange(),
        _EVERY_SETTING,
        exported=False,
    ),
}
OPERATIONS = {
    "keygen": Entry("key generation", lambda s, p: Operations(s, p).keygen(), _EVERY_SETTING),
    "decap": Entry("decapsulation", lambda s, p: Operations(s, p).decap(), _EVERY_SETTING),
}

LAB = Lab(
    toy="FrodoKEM-32-SHAKE",
    sweep=("matrix", "--profile small --with multipliers=8,16"),
    models=SAGE_MODELS,
    cores=CORES,
    operations=OPERATIONS,
    is_slow=lambda name, s: s.lattice.n >= _LARGE and name in ("expander", "matrix", ENGINE),
)
