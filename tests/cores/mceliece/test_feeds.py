"""The feeds beside their models."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from litepqc.cores.mceliece import sim
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.profiles import FAST
from litepqc.cores.sim import SimulationError
from litepqc.sage_ref.mceliece import blocks, kem
from litepqc.soc.schemes.mceliece.samples import draw_of

PARAMS = find_set("m=6,t=4,n=56f")
CODE, FIELD = PARAMS.code, PARAMS.code.field
RANDOM = Random(1)
BETA, PI = RANDOM.choices(range(CODE.q), k=CODE.t), RANDOM.sample(range(CODE.q), CODE.q)
KEYS, DRAW = kem.keygen(PARAMS, bytes(32)), bytes(CODE.draw_bytes) + draw_of(CODE, [1, 9, 30, 55])
KEY, ROWS = kem.parse_secret_key(CODE, KEYS.secret_key), kem.parse_public_key(CODE, KEYS.public_key)
DRAWN = kem.expand(CODE, KEY.seed)
WORK = {
    "multiplier": (FIELD, BETA, PI[:4]),
    "inverter": (FIELD, PI),
    "poly_multiplier": (CODE, BETA, PI[:4]),
    "gfm_systemizer": (FIELD, [PI[k : k + 3] for k in range(4)]),
    "gf2_systemizer": ([row << 24 | 1 << 23 - k for k, row in enumerate(ROWS)], 56),
    "irreducible": (CODE, BETA),
    "fft": (FIELD, BETA),
    "syndrome": (FIELD, KEY.goppa, PI[:9]),
    "berlekamp_massey": (FIELD, blocks.syndrome(FIELD, KEY.goppa, PI[:3])),
    "sorter": (DRAWN.keys,),
    "shuffle": (16, RANDOM.choices(range(16), k=50)),
    "control_bits": (PI,),
    "benes": (RANDOM.randbytes(44), 6),
    "fixed_weight": (CODE, DRAW),
    "encryptor": (CODE, ROWS, [3, 24, 40, 55]),
    "decryptor": (CODE, FAST, KEY.goppa, KEY.pi, kem.encap(PARAMS, KEYS.public_key, DRAW)[0]),
    "key_generator": (CODE, FAST, DRAWN.keys, DRAWN.beta),
    "encapsulator": (PARAMS, KEYS.public_key, DRAW),
    "shake256": (b"abc", 150),
    "chacha20_poly1305": (bytes(range(32)), bytes(12), b"a message", b"its header"),
    "health_tests": (RANDOM.choices((0, 1), k=1_100),),
}


@pytest.mark.parametrize("name", blocks.__all__)
def test_a_feed_gives_what_its_model_does(name):
    form = {"semi_systematic": True} if name == "key_generator" else {}
    expected = getattr(blocks, name)(*(each for each in WORK[name] if each is not FAST), **form)
    assert expected
    assert getattr(sim, name)(*WORK[name], **form).run().value == expected


def test_a_feed_that_stops_says_where():
    feed = sim.berlekamp_massey(FIELD, PI[:8])
    with pytest.raises(SimulationError, match=r"`o` gives none of 4 more; the core is in TAKE"):
        replace(feed, inputs={"i": PI[:7]}).run(stall=0.5)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("sorter", ([5, *range(15)],)),
        ("gfm_systemizer", (FIELD, [[1, 1], [1, 1], [2, 3]])),
        ("gf2_systemizer", ([1] * 8, 24)),
        ("irreducible", (CODE, [7, 0, 0, 0])),
        ("fixed_weight", (CODE, bytes(2 * CODE.draw_bytes))),
        ("key_generator", (CODE, FAST, [0] * CODE.q, [0, 1, 0, 0])),
        ("decryptor", (CODE, FAST, [1, 2, 1, 0], range(CODE.q), bytes([1, 0, 0]))),
        ("health_tests", ([0] * 2048,)),
    ],
)
def test_work_that_has_no_answer_gives_none_as_the_model_does(name, arguments):
    assert getattr(sim, name)(*arguments).run(stall=0.2).value is None
    assert getattr(blocks, name)(*(each for each in arguments if each is not FAST)) is None


def test_numpys_integers_are_as_good_as_any():
    a, b = np.array([33, 2, 63, 0], np.uint8), np.array([35, 4, 63, 9], np.uint8)
    expected = blocks.poly_multiplier(CODE, a.tolist(), b.tolist())
    assert sim.poly_multiplier(CODE, a, b).run().value == expected


@pytest.mark.parametrize(
    ("feed", "message"),
    [
        (lambda: sim.multiplier(FIELD, [1, 2], [3]), "b must have 2 items, not 1"),
        (lambda: sim.multiplier(FIELD, [64], [3]), "a must lie between 0 and 0x3f, unlike 0x40"),
        (lambda: sim.inverter(FIELD, [-1]), "unlike -0x1"),
        (lambda: sim.syndrome(FIELD, [100, 2], [1]), "goppa must lie"),
        (lambda: sim.shake256([256], 4), "the message must lie"),
        (lambda: sim.gf2_systemizer([1, 2, 60], 4), "the rows must lie"),
        (lambda: sim.encryptor(CODE, [0] * CODE.mt, [1, 1, 2, 3]), "no item twice"),
        (lambda: sim.control_bits([0] * 16), "no item twice"),
        (lambda: sim.berlekamp_massey(FIELD, [1, 2, 3, 4, 5]), "an even number"),
        (lambda: sim.sorter([1, 2, 3]), "power of two"),
        (lambda: sim.shuffle(16, [0, 1]), "run out"),
        (lambda: sim.benes(b"short", 6), "must have 44 items"),
        (lambda: sim.encapsulator(PARAMS, bytes(CODE.public_key_bytes), bytes(64)), "no draw"),
        (lambda: sim.health_tests([0, 1]), "needs 1032 samples"),
    ],
)
def test_input_for_which_a_core_would_hang_or_err_is_refused(feed, message):
    with pytest.raises(ValueError, match=message):
        feed()


def test_a_model_without_sage_says_what_to_install():
    script = (
        "import sys; sys.modules.update(passagemath_modules=None, sage=None)\n"
        "import litepqc.sage_ref.mceliece.kem"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "python3 sw/run.py sage" in result.stderr.splitlines()[-1]
