import hashlib
import random
from functools import cache
from itertools import combinations

import pytest

from litepqc.cores.mceliece.params import PARAMETER_SETS, ParameterSet
from litepqc.sage_ref.mceliece import kem
from litepqc.sage_ref.mceliece.niederreiter import decode, encode
from litepqc.sw.host.known_answers.kems import case_of
from litepqc.sw.host.schemes.mceliece import kat
from tests import vectors
from tests.toys import CODES

keygen = cache(kem.keygen)  # The known answers and the vectors begin with the same key.


def slow_unless_smallest(names):
    return [n if "348864" in n else pytest.param(n, marks=pytest.mark.slow) for n in names]


def first_record(name):
    params = PARAMETER_SETS[name]
    return case_of(
        params,
        lambda seed: keygen(params, seed)[:2],
        lambda public_key, drawn: kem.encap(params, public_key, drawn)[:2],
    )


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("name", slow_unless_smallest(kat.PUBLISHED))
def test_published_known_answers(name):
    record = first_record(name)
    assert record.digest == kat.PUBLISHED[name]
    assert kem.decap(PARAMETER_SETS[name], record.sk, record.ct) == record.ss


@pytest.mark.slow
@pytest.mark.parametrize("name", kat.PUBLISHED_SECRETS)
def test_published_secrets_with_plaintext_confirmation(name):
    record = first_record(name)
    assert record.ss.hex() == kat.PUBLISHED_SECRETS[name]
    assert kem.decap(PARAMETER_SETS[name], record.sk, record.ct) == record.ss


@pytest.mark.parametrize("name", slow_unless_smallest(kat.PUBLISHED))
def test_rare_encapsulations_in_the_vectors(name):
    params, cases = PARAMETER_SETS[name], vectors.load(name)
    public_key = keygen(params, bytes.fromhex(cases["records"][0]["delta"])).public_key
    for case in cases["rare_encap"]:
        ct, ss, attempts = kem.encap(params, public_key, bytes.fromhex(case["encap_random"]))
        assert (ct.hex(), ss.hex(), attempts) == (case["ct"], case["ss"], case["encap_attempts"])


@pytest.mark.parametrize("name", slow_unless_smallest(kat.PUBLISHED))
def test_decapsulations_in_the_vectors(name):
    params, cases = PARAMETER_SETS[name], vectors.load(name)
    for case in cases["decaps"]:
        secret_key = bytes.fromhex(cases["records"][case.get("record", 0)]["sk"])
        if "error" in case:
            with pytest.raises(ValueError, match=case["error"]):
                kem.decap(params, secret_key, bytes.fromhex(case["ct"]))
        else:
            assert kem.decap(params, secret_key, bytes.fromhex(case["ct"])).hex() == case["ss"]


@pytest.mark.slow
@pytest.mark.parametrize("name", kat.PUBLISHED)
def test_keys_in_the_vectors(name):
    params, cases = PARAMETER_SETS[name], vectors.load(name)
    for case in cases["records"] + cases["rare_keygen"]:
        pk, sk, attempts = keygen(params, bytes.fromhex(case["delta"]))
        assert (sha256(pk), attempts) == (case["pk_sha256"], case["attempts"])
        assert sha256(sk) == (case.get("sk_sha256") or sha256(bytes.fromhex(case["sk"])))


@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
@pytest.mark.parametrize("semi_systematic", [False, True], ids=["plain", "f"])
@pytest.mark.parametrize("confirm", [False, True], ids=["unconfirmed", "pc"])
def test_toy_round_trips_and_implicit_rejection(code, semi_systematic, confirm):
    params, rng = ParameterSet("toy", code, semi_systematic, confirm), random.Random(0)
    for _ in range(3):
        pk, sk, _ = kem.keygen(params, rng.randbytes(32))
        key = kem.parse_secret_key(code, sk)
        assert kem.format_secret_key(code, key) == sk
        assert kem.keygen(params, key.seed) == (pk, sk, 1)

        ct, ss, _ = kem.encap(params, pk, rng.randbytes(20 * code.draw_bytes))
        assert kem.decap(params, sk, ct) == ss
        too_light = encode(code, kem.parse_public_key(code, pk), range(code.t - 1))
        invalid = [too_light + ct[code.syndrome_bytes :]]
        if confirm:
            invalid.append(ct[:-1] + bytes([ct[-1] ^ 1]))
        for bad in invalid:
            rejection = hashlib.shake_256(b"\0" + key.rejection + bad).digest(32)
            assert kem.decap(params, sk, bad) == rejection


def test_decode_accepts_weight_t_and_nothing_lighter():
    code = CODES["m5"]  # Its support holds 0, a root of every lighter error's locator.
    pk, sk, _ = kem.keygen(ParameterSet("toy", code), bytes(32))
    rows, key = kem.parse_public_key(code, pk), kem.parse_secret_key(code, sk)
    zero = key.pi.index(0)
    for weight in range(code.t + 1):
        for error in combinations(sorted({zero, 0, 7, 14, 15, 31}), weight):
            found = decode(code, key.goppa, key.pi, encode(code, rows, error))
            assert found == (list(error) if weight == code.t else None)


def test_malformed_input_is_refused():
    params = ParameterSet("toy", CODES["m7"])
    pk, sk, _ = kem.keygen(params, bytes(32))
    ct, drawn = bytes(params.ciphertext_bytes), random.Random(0).randbytes(200)
    for function, arguments, cause in [
        (kem.keygen, [bytes(31)], "seed has 31 bytes"),
        (kem.encap, [pk[1:], drawn], "public key has .* bytes"),
        (kem.encap, [pk[:-1] + b"\x80", drawn], "public key has nonzero padding"),
        (kem.encap, [pk, bytes(200)], "ran out"),
        (kem.decap, [sk[1:], ct], "secret key has .* bytes"),
        (kem.decap, [sk, ct[1:]], "ciphertext has .* bytes"),
        (kem.decap, [sk, ct[:-1] + b"\x80"], "ciphertext has nonzero padding"),
    ]:
        with pytest.raises(ValueError, match=cause):
            function(params, *arguments)
