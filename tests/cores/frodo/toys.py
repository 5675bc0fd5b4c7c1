"""The three sizes with a small n, and profiles that between them have every shape of tile."""

from dataclasses import replace

from litepqc.cores.frodo.params import PARAMETER_SETS
from litepqc.cores.frodo.profiles import BALANCED, FAST, SMALL

LATTICES = {
    size: replace(PARAMETER_SETS[f"FrodoKEM-{size}-SHAKE"].lattice, n=16)
    for size in (640, 976, 1344)
}
PROFILES = {
    "1x1": replace(SMALL, multipliers=8, aes_rounds=2),
    "1x2": SMALL,
    "1x4": BALANCED,
    "2x2": replace(BALANCED, keccak_cores=2),
    "2x4": replace(FAST, multipliers=64, keccak_cores=2),
    "4x4": FAST,
}
