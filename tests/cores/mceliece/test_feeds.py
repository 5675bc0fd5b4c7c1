"""The feeds beside their models, and the trials that `litepqc core` makes of them."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from litepqc.cores.mceliece import sim
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.profiles import FAST
from litepqc.sage_ref.mceliece import blocks
from litepqc.soc.schemes.mceliece.catalogue import CORES, trial_of

PARAMS = find_set("m=6,t=4,n=56f")
CODE, FIELD = PARAMS.code, PARAMS.code.field


@pytest.mark.parametrize("name", [name for name in CORES if name != "engine"])
def test_a_feed_gives_what_its_model_does_and_one_wrong_bit_is_seen(name):
    trial = trial_of(name, PARAMS, FAST, Random(1))
    result = trial.feed.run()
    assert result.value == trial.model()
    assert trial.fault(result, with_model=True) is None

    for port, (first, *rest) in result.words.items():
        assert f"`{port}`" in trial.fault(replace(result, words=result.words | {port: rest}))
        wrong = result.words | {port: [first ^ 1, *rest]}
        assert f"`{port}`" in trial.fault(replace(result, words=wrong))
    assert "Sage" in trial.fault(replace(result, value=[]), with_model=True)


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
    assert "`sage` extra" in result.stderr.splitlines()[-1]
