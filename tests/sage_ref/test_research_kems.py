"""Both models of binary Ring-LWE and of SIKE, against known answers and against each other."""

from math import prod
from random import Random

import numpy as np
import pytest
from scipy.stats import binom

from litepqc.cores.rlwe.scheme import RLWE
from litepqc.cores.schemes import scheme_of
from litepqc.cores.sike.params import STARTING_A
from litepqc.cores.sike.scheme import SIKE
from litepqc.sage_ref.rlwe import kem as rlwe
from litepqc.sage_ref.sike import isogenies
from litepqc.sage_ref.sike import kem as sike
from litepqc.soc.parts import needed_part
from litepqc.soc.schemes.exchange import exchange
from litepqc.soc.schemes.sike import plain_model as plain_sike
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.known_answers.cases import ALL_CASES, digest_of, seeds
from litepqc.sw.host.known_answers.kems import case_of
from litepqc.sw.host.schemes import kem_of
from litepqc.sw.host.schemes.soundness import check_secret_key
from tests import vectors
from tests.soc.schemes.answers import self_test_digest

slow = pytest.mark.slow
QUICK, LARGE = [*RLWE.sets.values(), *SIKE.toys.values()], [*SIKE.sets.values()]
TOYS = [*RLWE.toys.values(), *SIKE.toys.values()]


def each_of(quick, others=()):
    sets = [*quick, *(pytest.param(each, marks=slow) for each in others)]
    return pytest.mark.parametrize("params", sets, ids=lambda each: each.name)


def models(params):
    scheme = scheme_of(params)
    return {"sage": rlwe if scheme is RLWE else sike, "plain": needed_part(scheme, "plain_model")}


@each_of(QUICK, LARGE)
@pytest.mark.parametrize("kind", ["sage", "plain"])
def test_every_record_and_altered_ciphertext(params, kind):
    model, known = models(params)[kind], vectors.kem_answers(params.name)
    for record in known.records:
        found = exchange(model, params, record["seed"], record["encap_random"])
        assert found == tuple(record[name] for name in ("pk", "sk", "ct", "ss"))
    for secret_key, ciphertext, secret in known.decapsulations:
        assert model.decapsulate(params, secret_key, ciphertext) == secret


@each_of(TOYS)
def test_the_models_agree_on_exchanges_and_on_any_ciphertext(params):
    random, (sage, plain) = Random(0), models(params).values()
    for _ in range(8):
        drawn = random.randbytes(params.seed_bytes), random.randbytes(params.random_bytes)
        known = exchange(sage, params, *drawn)
        assert exchange(plain, params, *drawn) == known
        assert sage.decapsulate(params, known.secret_key, known.ciphertext) == known.shared_secret
        given = params, known.secret_key, random.randbytes(params.ciphertext_bytes)
        assert sage.decapsulate(*given) == plain.decapsulate(*given) != known.shared_secret


@each_of([*RLWE.toys.values(), *QUICK], LARGE)
def test_the_self_test_has_the_models_digest(params):
    digests = needed_part(scheme_of(params), "self_test").DIGESTS
    assert digests[params.name] == self_test_digest(models(params)["sage"], params)


def sike_case(params, seed=None):
    def encapsulate(public_key, random):
        return plain_sike.encapsulate(params, public_key, random)

    return case_of(params, lambda seed: plain_sike.keygen(params, seed), encapsulate, seed)


@each_of(LARGE[:1], LARGE[1:])
def test_sike_has_the_published_first_answer(params):
    assert sike_case(params).digest == kem_of(params).published[params.name]


@each_of([], LARGE)
def test_sike_has_all_published_answers(params):
    cases = (sike_case(params, seed) for seed in seeds(ALL_CASES))
    assert digest_of(cases) == kem_of(params).published_in_full[params.name]


@each_of(SIKE.toys.values(), LARGE)
def test_each_basis_of_sike_has_the_order_of_its_walk(params):
    field = isogenies.field(params)
    curve = isogenies.curve(field(STARTING_A))
    for side in (2, 3):
        order = prod(params.degrees(side))
        points = [isogenies.lifted(curve, field(list(x))) for x in params.basis(side)]
        assert [curve.ellorder(point, params.p + 1) for point in points] == [order] * 3


@each_of(SIKE.toys.values())
def test_a_damaged_secret_key_of_sike_is_refused(params):
    _, key = plain_sike.keygen(params, bytes(range(params.seed_bytes)))
    check_secret_key(key, params)
    for place in (params.message_bytes, params.seed_bytes, -1):
        with pytest.raises(InputError, match="does not belong to its public key"):
            check_secret_key(vectors.flipped(key, [(place, 1)]), params)


@pytest.mark.parametrize(("n", "worst_bit", "message"), [(256, -32.1, -25.1), (512, -17.8, -8.9)])
def test_ring_lwe_fails_as_seldom_as_the_manual_says(n, worst_bit, message):
    """Each of the 2n products in a coefficient's noise is 1 in a quarter of all cases."""
    params, chances = RLWE.sets[f"BinaryRingLWE-{n}"], []
    for k in range(n):
        added, wrapped = (binom.pmf(range(2 * c + 1), 2 * c, 0.25) for c in (k + 1, n - k - 1))
        noise = np.convolve(np.convolve(added, wrapped[::-1]), [0.5, 0.5])
        centred = np.arange(len(noise)) - (len(wrapped) - 1) - (k + params.first_offset)
        chances.append(noise[(centred + 64) % 256 >= 128].sum())
    assert np.log2([max(chances), sum(chances)]).round(1).tolist() == [worst_bit, message]
