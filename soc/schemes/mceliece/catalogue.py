"""The cores that work alone, by the names that users give."""

from collections.abc import Callable
from dataclasses import fields
from random import Random

from litepqc.cores.mceliece.params import ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.sim.trial import Trial
from litepqc.soc.schemes.mceliece import trials
from litepqc.soc.sim.lab import ENGINE, Entry

_DECODING = ("fft_lanes", "syndrome_lanes", "locator_lanes")
_MAKING_KEYS = (
    *("panel", "strip", "column_lanes", "column_buffer", "port_width", "key_buffer"),
    *("sort_stages", "shared_rams", "goppa_lanes", "fft_lanes"),
)


BLOCKS = {
    "encapsulator": Entry("encapsulation alone, on byte streams"),
    "multiplier": Entry("100 products in GF(2^m)"),
    "inverter": Entry("101 inverses; pipelined with more than one lane", ("fft_lanes",)),
    "poly_multiplier": Entry("a square and a product modulo F(y)", ("goppa_lanes",)),
    "karatsuba": Entry("the same, by Karatsuba's method", ("goppa_lanes",)),
    "gfm_systemizer": Entry("t linear equations over GF(2^m)", ("goppa_lanes",)),
    "gf2_systemizer": Entry("the systematic form of a binary matrix", ("panel", "strip")),
    "irreducible": Entry("the Goppa polynomial", ("goppa_lanes",)),
    "fft": Entry("a polynomial's value at every element", ("fft_lanes",)),
    "sorter": Entry("the field ordering, by a merge sort", ("sort_stages",)),
    "shuffle": Entry("a Fisher-Yates shuffle, not in constant time"),
    "control_bits": Entry("the control bits of a permutation"),
    "benes": Entry("the permutation of some control bits", ("benes_lanes",)),
    "fixed_weight": Entry("an error's positions, after one rejected draw"),
    "encryptor": Entry("the syndrome of an error", ("port_width",)),
    "syndrome": Entry("the 2t syndromes of t positions", ("syndrome_lanes",)),
    "berlekamp_massey": Entry("the error locator", ("locator_lanes",)),
    "shake256": Entry("200 bytes of hash from 200 of message", ("serial_keccak",)),
    "health_tests": Entry("the noise source's tests, on 2,048 samples"),
}
"""Those that `litepqc verilog` exports."""

CORES = BLOCKS | {
    "key_generator": Entry("one successful attempt at a key", _MAKING_KEYS),
    "decryptor": Entry("filling a key's tables, and one decryption", _DECODING),
    ENGINE: Entry("a whole key exchange", tuple(each.name for each in fields(Profile))[1:]),
}


def trial_of(
    name: str, params: ParameterSet, profile: Profile, random: Random, *, easy: bool = True
) -> Trial:
    """That of any core but the engine, as wide as `profile` has it in an engine."""
    code, field, t, m = params.code, params.code.field, params.code.t, params.code.m
    lanes = profile.goppa_lanes
    known: dict[str, Callable[[], Trial]] = {
        "encapsulator": lambda: trials.encapsulation(random, params),
        "multiplier": lambda: trials.multiplier(random, field),
        "inverter": lambda: trials.inverter(random, field, pipelined=profile.fft_lanes > 1),
        "poly_multiplier": lambda: trials.product(random, code, lanes, karatsuba=False),
        "karatsuba": lambda: trials.product(random, code, max(lanes, 2), karatsuba=True),
        "gfm_systemizer": lambda: trials.equations(random, field, t, lanes),
        "gf2_systemizer": lambda: trials.reduction(
            random, code.mt, code.n, profile.panel, profile.strip
        ),
        "irreducible": lambda: trials.minimal_polynomial(random, code, lanes, easy=easy),
        "fft": lambda: trials.fft(random, field, t, profile.fft_lanes),
        "sorter": lambda: trials.sort(random, m, profile.sort_stages),
        "shuffle": lambda: trials.shuffle(random, m),
        "control_bits": lambda: trials.control_bits(random, m, easy=easy),
        "benes": lambda: trials.network(random, m, profile.benes_lanes),
        "fixed_weight": lambda: trials.fixed_weight(random, params),
        "encryptor": lambda: trials.encryption(random, params, profile.port_width),
        "syndrome": lambda: trials.syndromes(random, field, t, profile.syndrome_lanes),
        "berlekamp_massey": lambda: trials.locator(random, field, t, profile.locator_lanes),
        "shake256": lambda: trials.shake(random, serial=profile.serial_keccak),
        "health_tests": lambda: trials.health_tests(random),
        "key_generator": lambda: trials.key_generation(random, params, profile, easy=easy),
        "decryptor": lambda: trials.decryption(random, params, profile, easy=easy),
    }
    return known[name]()


def blocks(params: ParameterSet, profile: Profile) -> dict[str, Callable[[], Trial]]:
    """A way to make the usual trial of each of `BLOCKS`."""
    return {name: lambda name=name: trial_of(name, params, profile, Random(0)) for name in BLOCKS}
