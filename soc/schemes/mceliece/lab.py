"""McEliece's cores, by the names that users give."""

from collections.abc import Collection
from dataclasses import fields, replace
from math import gcd

from litepqc.cores.mceliece.params import ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.schemes.mceliece.blocks import arithmetic, encryption, keys, masked, ordering
from litepqc.soc.schemes.mceliece.blocks.common import SAGE_MODELS
from litepqc.soc.schemes.mceliece.operations import Operations
from litepqc.soc.sim import general_blocks, masked_blocks
from litepqc.soc.sim.lab import ENGINE, Entry, Lab

_ANY_SIZE = (
    *("multiplier", "inverter", "fixed_weight"),
    *("shake256", "chacha20_poly1305", "health_tests"),
    *("masked_multiplier", "masked_shake256", "mask_generator"),
)
_LARGE_MATRIX = 50_000  # Bits. From here on, the slowest cores take over a minute.
_LARGE_FIELD = 2**11
_EVERY_SETTING = tuple(each.name for each in fields(Profile))[1:]

CORES = {
    "encapsulator": Entry(
        "encapsulation alone, on byte streams", lambda s, _: encryption.encapsulator(s)
    ),
    "multiplier": Entry(
        "100 products in GF(2^m)", lambda s, _: arithmetic.multiplier(s.code.field)
    ),
    "inverter": Entry(
        "101 inverses; pipelined with more than one lane",
        lambda s, p: arithmetic.inverter(s.code.field, pipelined=p.fft_lanes > 1),
        ("fft_lanes",),
    ),
    "poly_multiplier": Entry(
        "a square and a product modulo F(y)",
        lambda s, p: arithmetic.poly_multiplier(s.code, p.goppa_lanes, karatsuba=False),
        ("goppa_lanes",),
    ),
    "karatsuba": Entry(
        "the same, by Karatsuba's method",
        lambda s, p: arithmetic.poly_multiplier(s.code, max(p.goppa_lanes, 2), karatsuba=True),
        ("goppa_lanes",),
    ),
    "gfm_systemizer": Entry(
        "t linear equations over GF(2^m)",
        lambda s, p: arithmetic.gfm_systemizer(s.code.field, s.code.t, p.goppa_lanes),
        ("goppa_lanes",),
    ),
    "gf2_systemizer": Entry(
        "the systematic form of a binary matrix",
        lambda s, p: keys.gf2_systemizer(s.code.mt, s.code.n, p.panel, p.strip),
        ("panel", "strip"),
    ),
    "irreducible": Entry(
        "the Goppa polynomial",
        lambda s, p: arithmetic.irreducible(s.code, p.goppa_lanes),
        ("goppa_lanes",),
    ),
    "fft": Entry(
        "a polynomial's value at every element",
        lambda s, p: arithmetic.fft(s.code.field, s.code.t, p.fft_lanes),
        ("fft_lanes",),
    ),
    "sorter": Entry(
        "the field ordering, by a merge sort",
        lambda s, p: ordering.sorter(s.code.m, p.sort_stages),
        ("sort_stages",),
    ),
    "shuffle": Entry(
        "a Fisher-Yates shuffle, not in constant time", lambda s, _: ordering.shuffle(s.code.m)
    ),
    "control_bits": Entry(
        "the control bits of a permutation", lambda s, _: ordering.control_bits(s.code.m)
    ),
    "benes": Entry(
        "the permutation of some control bits",
        lambda s, p: ordering.benes(s.code.m, p.benes_lanes),
        ("benes_lanes",),
    ),
    "fixed_weight": Entry(
        "an error's positions, after one rejected draw",
        lambda s, _: encryption.fixed_weight(s.code),
    ),
    "encryptor": Entry(
        "the syndrome of an error",
        lambda s, p: encryption.encryptor(s.code, p.port_width),
        ("port_width",),
    ),
    "syndrome": Entry(
        "the 2t syndromes of t positions",
        lambda s, p: arithmetic.syndrome(s.code.field, s.code.t, p.syndrome_lanes),
        ("syndrome_lanes",),
    ),
    "berlekamp_massey": Entry(
        "the error locator",
        lambda s, p: arithmetic.berlekamp_massey(s.code.field, s.code.t, p.locator_lanes),
        ("locator_lanes",),
    ),
    "shake256": Entry(
        "200 bytes of hash from 200 of message",
        lambda _, p: general_blocks.shake256(serial=p.serial_keccak),
        ("serial_keccak",),
    ),
    "chacha20_poly1305": Entry(
        "200 bytes, sealed with the cipher of RFC 8439",
        lambda _s, _p: general_blocks.chacha20_poly1305(),
    ),
    "health_tests": Entry(
        "the noise source's tests, on 2,048 samples", lambda _s, _p: general_blocks.health_tests()
    ),
    "key_generator": Entry(
        "one successful attempt at a key",
        keys.key_generator,
        (
            *("panel", "strip", "column_lanes", "column_buffer", "port_width", "key_buffer"),
            *("sort_stages", "shared_rams", "goppa_lanes", "fft_lanes"),
        ),
        exported=False,
    ),
    "decryptor": Entry(
        "filling a key's tables, and one decryption",
        lambda s, p: keys.decryptor(s.code, p),
        ("fft_lanes", "syndrome_lanes", "locator_lanes"),
        exported=False,
    ),
    "masked_multiplier": Entry(
        "100 masked products in GF(2^m)",
        lambda s, _: masked.multiplier(s.code.field),
        exported=False,
    ),
    "masked_shake256": Entry(
        "32 bytes of hash from 100 of message, all masked",
        lambda _s, _p: masked_blocks.shake256(),
        exported=False,
    ),
    "mask_generator": Entry(
        "masks from two copies of Trivium",
        lambda _s, _p: masked_blocks.mask_generator(),
        exported=False,
    ),
    "masked_decoder": Entry(
        "taking a key, and one masked decryption",
        lambda s, p: masked.decoder(s.code, p.masked_lanes),
        ("syndrome_lanes",),
        exported=False,
    ),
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
    "decap_verdict": Entry(
        "accepting against rejecting", lambda s, p: Operations(s, p).decap_verdict(), _EVERY_SETTING
    ),
    "decap_error": Entry(
        "one error against others", lambda s, p: Operations(s, p).decap_error(), _EVERY_SETTING
    ),
}


def _suited(name: str, params: ParameterSet, profile: Profile, kept: Collection[str]) -> Profile:
    if name in CORES and "strip" in CORES[name].settings:
        within = (key for key in ("port_width", "column_lanes") if key not in kept)
        profile = replace(profile, **{k: gcd(getattr(profile, k), profile.strip) for k in within})
    return profile.suited_to(params.code)


def _is_slow(name: str, params: ParameterSet) -> bool:
    code = params.code
    return name not in _ANY_SIZE and (code.mt * code.n > _LARGE_MATRIX or code.q >= _LARGE_FIELD)


LAB = Lab(
    toy="m=6,t=4,n=56",
    sweep=("fft", "--with fft_lanes=1,2"),
    models=SAGE_MODELS,
    cores=CORES,
    operations=OPERATIONS,
    is_slow=_is_slow,
    suited=_suited,
)
