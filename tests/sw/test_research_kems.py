"""Every set of binary Ring-LWE and SIKE through the SoC."""

import json
from pathlib import Path

import pytest

from litepqc.cores.rlwe.scheme import RLWE
from litepqc.cores.schemes import scheme_of
from litepqc.cores.sike.scheme import SIKE
from litepqc.sw.host.schemes import kem_of
from tests import vectors

pytestmark = pytest.mark.slow

SETS = {**RLWE.sets, **SIKE.toys, **SIKE.sets}
MOST_CYCLES = {
    "BinaryRingLWE-256": (650, 800, 320),
    "BinaryRingLWE-512": (1_300, 1_600, 640),
    "SIKEp434": (460_000, 740_000, 790_000),
    "SIKEp751": (2_010_000, 3_250_000, 3_500_000),
}


@pytest.fixture(scope="module", params=SETS.values(), ids=SETS)
def params(request):
    """Its scope keeps the tests of one set together, so that they share a simulator."""
    return request.param


@pytest.fixture
def litepqc(params, serve, command_line):
    def run(line, *status, **contents):
        where = f"--params {params.name} --device {serve(params.name)}"
        return command_line(f"{line} {where}", *status, **contents)

    return run


def test_every_record_and_altered_ciphertext_in_few_enough_cycles(params, connect):
    device, known = connect(params.name), vectors.kem_answers(params.name)
    for record in known.records:
        keys = device.keygen(params, record["seed"])
        sent = device.encap(keys.public_key, params, record["encap_random"])
        found = keys.public_key, keys.secret_key, sent.ciphertext, sent.shared_secret
        assert found == tuple(record[name] for name in ("pk", "sk", "ct", "ss"))
    for secret_key, ciphertext, secret in known.decapsulations:
        received = device.decap(secret_key, ciphertext, params)
        assert received.shared_secret == secret
    cycles = keys.cycles, sent.cycles, received.cycles
    assert all(map(int.__le__, cycles, MOST_CYCLES.get(params.name, ())))


def test_kat_gives_the_published_digest(params, litepqc):
    if not (digest := kem_of(params).published.get(params.name)):
        pytest.skip("it has no published known answers")
    assert json.loads(litepqc("kat --json"))["sha256"] == digest


def test_the_self_test_passes(params, litepqc):
    assert json.loads(litepqc("selftest --json"))["code"] == params.name


def test_the_commands_exchange_a_secret_and_refuse_bad_files(params, litepqc, command_line):
    """Its seeds are fixed, since a decryption of binary Ring-LWE can fail."""
    litepqc("keygen --pk pk --sk sk --seed seed", seed=bytes(range(params.seed_bytes)))
    litepqc("encap --pk pk --ct ct --ss sent --random zeros", zeros=bytes(params.random_bytes))
    litepqc("decap --sk sk --ct ct --ss received")
    assert Path("sent").read_bytes() == Path("received").read_bytes()

    short = Path("ct").read_bytes()[:-1]
    error = litepqc("decap --sk sk --ct short --ss none", 1, short=short)
    assert f"{len(short)} bytes" in error
    assert (scheme_of(params).research.notice in error) == (scheme_of(params) is SIKE)
    assert "--params" in command_line("encap --pk pk --ct other --ss none", 1)
