"""Each core in Amaranth's simulator, on the plain values that its Sage model takes and gives."""

from litepqc.cores.mceliece.sim.arithmetic import (
    berlekamp_massey,
    fft,
    gf2_systemizer,
    gfm_systemizer,
    inverter,
    irreducible,
    multiplier,
    poly_multiplier,
    syndrome,
)
from litepqc.cores.mceliece.sim.engine import EngineUser, Exchange, exchange
from litepqc.cores.mceliece.sim.niederreiter import (
    decryptor,
    encapsulator,
    encryptor,
    fixed_weight,
    key_generator,
)
from litepqc.cores.mceliece.sim.ordering import benes, control_bits, shuffle, sorter
from litepqc.cores.sim.general import chacha20_poly1305, health_tests, shake256

__all__ = [
    "EngineUser",
    "Exchange",
    "benes",
    "berlekamp_massey",
    "chacha20_poly1305",
    "control_bits",
    "decryptor",
    "encapsulator",
    "encryptor",
    "exchange",
    "fft",
    "fixed_weight",
    "gf2_systemizer",
    "gfm_systemizer",
    "health_tests",
    "inverter",
    "irreducible",
    "key_generator",
    "multiplier",
    "poly_multiplier",
    "shake256",
    "shuffle",
    "sorter",
    "syndrome",
]
