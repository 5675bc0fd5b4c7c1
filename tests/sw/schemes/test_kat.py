import hashlib
import struct

import pytest

from litepqc.sw.host.known_answers.cases import Case, Drbg
from litepqc.sw.host.known_answers.kems import case_of
from litepqc.sw.host.schemes import find_outline, find_set
from litepqc.sw.host.schemes.mceliece import kat
from tests import vectors


def test_the_first_seed_is_that_of_every_nist_kat_file():
    record = case_of(
        find_set("mceliece348864"), lambda seed: (seed, b""), lambda pk, random: (b"", b"")
    )
    assert record.seed.hex().startswith("061550234d158c5ec95595fe04ef7a25767f2e24cc2bc479")
    assert record.pk.hex().startswith("7c9935a0b07694aa0c6d10e4db6b1add")


def test_the_digest_is_of_six_lines_in_upper_case():
    text = b"count = 0\nseed = 0A\npk = 0B\nsk = 0C\nct = 0D\nss = 0E\n"
    record = Case(*(bytes([value]) for value in range(10, 15)))
    assert record.digest == hashlib.sha256(text).hexdigest()


def test_a_code_that_rejects_most_draws_is_offered_one_that_it_takes():
    params = find_outline("m=12,t=230,n=4096")  # One draw in 700 has no position twice.
    offered = case_of(params, lambda seed: (b"", b""), lambda pk, random: (random, b"")).ct
    draws = struct.iter_unpack("<230H", offered)
    assert any(len({word % 4096 for word in draw}) == 230 for draw in draws)


def test_a_short_seed_is_refused():
    with pytest.raises(ValueError, match="32 bytes; expected 48"):
        Drbg(bytes(32))


@pytest.mark.parametrize("name", kat.PUBLISHED)
def test_the_procedure_draws_what_the_reference_drew(name):
    reference = vectors.load(name)
    first = reference["records"][0]
    record = case_of(find_set(name), lambda seed: (seed, b""), lambda pk, random: (random, b""))
    assert record.pk.hex() == first["delta"]
    assert record.ct.hex().startswith(first["encap_random"])
    assert kat.PUBLISHED[name] == reference["nistkat_sha256"]
