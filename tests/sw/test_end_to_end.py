"""The whole SoC under Verilator, against published answers, the reference and pqcrypto."""

import hashlib
import json
import random
from importlib import import_module
from typing import NamedTuple

import pytest

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sw.host.cli import main
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import Error
from litepqc.sw.host.known_answers.cases import Drbg
from litepqc.sw.host.schemes.mceliece import kat
from tests import vectors

KEYS = {}
FIRST_SEED = Drbg(Drbg(bytes(range(48))).request(48)).request(32)
"""The seed of every set's first known answer."""


class Target(NamedTuple):
    name: str
    profile: str = "fast"
    board: str | None = None


SMALLEST = [Target("mceliece348864"), Target("mceliece348864f")]
PADDED = Target("mceliece6960119f")
ALL_TEN = [Target(name) for name in kat.PUBLISHED]
CONFIRMING = [Target(name) for name, params in PARAMETER_SETS.items() if params.confirm]
OTHER_PROFILES = [
    Target(name, profile)
    for profile in ("balanced", "small")
    for name in ("mceliece348864", "mceliece348864f", "mceliece6960119f")
]
HARDENED = [target._replace(profile="hardened") for target in ALL_TEN]
BOARDS = [
    ("mceliece460896", "ulx3s-85f"),
    ("mceliece8192128f", "ulx3s-85f"),
    ("mceliece348864", "ulx3s-85f"),
    ("mceliece348864f", "colorlight-i9"),
]


def on(normal, slow=()):
    """Runs a test on each target."""
    targets = dict.fromkeys([*normal, *slow])
    marked = [pytest.param(t, marks=[] if t in normal else pytest.mark.slow) for t in targets]
    return pytest.mark.parametrize("target", marked, ids=lambda t: f"{t.name}-{t.profile}")


@pytest.fixture(autouse=True)
def _make_each_key_once(monkeypatch):
    make = Device.keygen

    def keygen(device, params, seed, **options):
        key = device.info.profile, device.info.board, params, seed
        if key not in KEYS:
            KEYS[key] = make(device, params, seed, **options)
        return KEYS[key]

    monkeypatch.setattr(Device, "keygen", keygen)


@pytest.fixture
def reference(target):
    return vectors.load(target.name)


@pytest.fixture
def device(target, connect):
    return connect(*target)


@pytest.fixture
def keys(target, device):
    return device.keygen(target.name, FIRST_SEED)


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def pqcrypto(name):
    return import_module(f"pqcrypto.kem.{name.replace('mceliece', 'mceliece_')}")


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def rejection(name, secret_key, ciphertext):
    s = secret_key[PARAMETER_SETS[name].code.secret_key_fields["rejection"].start :]
    return hashlib.shake_256(b"\0" + s + ciphertext).digest(32)


def check_encap(device, name, public_key, case):
    sent = device.encap(public_key, name, bytes.fromhex(case["encap_random"]))
    found = sent.ciphertext.hex(), sent.shared_secret.hex(), sent.attempts
    assert found == (case["ct"], case["ss"], case["encap_attempts"]), case.get("name")


def run_kat(capsys, name, *options):
    status = main(["kat", "--params", name, "--json", *options])
    result = json.loads(capsys.readouterr().out)
    assert (status, result["passed"]) == (0, True), result
    assert result["sha256"] == kat.PUBLISHED[name.replace("pc", "")]
    return result


@on([*SMALLEST, PADDED], [*ALL_TEN, *CONFIRMING, *OTHER_PROFILES, HARDENED[1]])
def test_known_answer(target, serve, capsys):
    result = run_kat(capsys, target.name, "--device", serve(*target))
    if target.name in kat.PUBLISHED_SECRETS:
        assert result["checks"]["shared_secret"] is True


@pytest.mark.slow
@pytest.mark.parametrize(("name", "board"), BOARDS)
def test_known_answer_on_a_simulated_board(name, board, capsys):
    run_kat(capsys, name, "--board", board)


@on(SMALLEST, [*ALL_TEN, HARDENED[1]])
def test_records(target, reference, device):
    for record in reference["records"]:
        keys = device.keygen(target.name, bytes.fromhex(record["delta"]))
        assert keys.attempts == record["attempts"]
        assert sha256(keys.public_key) == record["pk_sha256"]
        assert keys.secret_key.hex() == record["sk"]
        check_encap(device, target.name, keys.public_key, record)
        received = device.decap(keys.secret_key, bytes.fromhex(record["ct"]))
        assert received.shared_secret.hex() == record["ss"]


@on(SMALLEST, ALL_TEN)
def test_rare_key_generations(target, reference, device):
    for case in reference["rare_keygen"]:
        keys = device.keygen(target.name, bytes.fromhex(case["delta"]))
        found = sha256(keys.public_key), sha256(keys.secret_key), keys.attempts
        assert found == (case["pk_sha256"], case["sk_sha256"], case["attempts"]), case["why"]


@on(SMALLEST, [*ALL_TEN, *OTHER_PROFILES])
def test_rare_encapsulations(target, reference, device, keys):
    for case in reference["rare_encap"]:
        check_encap(device, target.name, keys.public_key, case)


@on([*SMALLEST, PADDED], [*ALL_TEN, *OTHER_PROFILES, *HARDENED])
def test_decapsulation_cases_all_take_the_same_time(reference, device):
    cycles = set()
    for case in reference["decaps"]:
        secret_key = bytes.fromhex(reference["records"][case.get("record", 0)]["sk"])
        if "error" in case:
            with pytest.raises(Error, match=case["error"]):
                device.decap(secret_key, bytes.fromhex(case["ct"]))
        else:
            received = device.decap(secret_key, bytes.fromhex(case["ct"]))
            assert received.shared_secret.hex() == case["ss"], case["name"]
            cycles.add(received.cycles)
    assert len(cycles) == 1


@on(SMALLEST, ALL_TEN)
def test_our_key_works_in_pqcrypto(target, device, keys):
    other = pqcrypto(target.name)
    ciphertext, secret = other.encaps(keys.public_key)
    assert other.decaps(keys.secret_key, ciphertext) == secret
    assert device.decap(keys.secret_key, ciphertext).shared_secret == secret


@on(SMALLEST, ALL_TEN)
def test_pqcryptos_key_works_here_and_comes_back_from_its_seed(target, device):
    other = pqcrypto(target.name)
    public_key, secret_key = other.keygen()
    seed = secret_key[:32]  # pqcrypto takes no seed, so a failure must print this one.
    sent = device.encap(public_key)
    assert other.decaps(secret_key, sent.ciphertext) == sent.shared_secret, seed.hex()
    assert device.decap(secret_key, sent.ciphertext).shared_secret == sent.shared_secret, seed.hex()
    keys = device.keygen(target.name, seed)
    assert (keys.public_key, keys.secret_key, keys.attempts) == (public_key, secret_key, 1)


@on([SMALLEST[1]], OTHER_PROFILES[1::3])
def test_time_does_not_depend_on_the_key(target, device, keys):
    second = device.keygen(target.name, Drbg(bytes(48)).request(32))
    assert keys.attempts == second.attempts == 1
    assert keys.secret_key[32:40] != second.secret_key[32:40], "the pivots should differ"
    assert keys.cycles == second.cycles

    ciphertext = bytes(PARAMETER_SETS[target.name].ciphertext_bytes)
    first, other = (device.decap(pair.secret_key, ciphertext) for pair in (second, keys))
    assert (first.cycles, first.load_cycles) == (other.cycles, other.load_cycles)


@on([SMALLEST[1]], [*ALL_TEN[1::2], *CONFIRMING[1::2], *OTHER_PROFILES[1::3]])
def test_rejection_is_implicit_and_takes_the_same_time(target, device, keys):
    params = PARAMETER_SETS[target.name]
    draws = random.Random(0).randbytes(16 * params.code.draw_bytes)
    sent = device.encap(keys.public_key, target.name, draws)
    accepted = device.decap(keys.secret_key, sent.ciphertext)
    assert accepted.shared_secret == sent.shared_secret

    # With `pc`, the last bit is in the confirmation, and the syndrome still decodes.
    last = 8 * params.ciphertext_bytes if params.confirm else params.code.mt
    blank = bytes(params.ciphertext_bytes)
    for ciphertext in (flipped(sent.ciphertext, 0), flipped(sent.ciphertext, last - 1), blank):
        rejected = device.decap(keys.secret_key, ciphertext)
        assert rejected.shared_secret == rejection(target.name, keys.secret_key, ciphertext)
        assert rejected.cycles == accepted.cycles


@on([SMALLEST[1]])
def test_encapsulation_draws_afresh_unless_it_is_given_bytes(target, device, keys):
    first, second = (device.encap(keys.public_key) for _ in range(2))
    assert first.ciphertext != second.ciphertext
    with pytest.raises(Error, match="random"):  # Every position of this draw is the same.
        device.encap(keys.public_key, random=bytes(PARAMETER_SETS[target.name].code.draw_bytes))


@on([PADDED])
def test_nonzero_padding_is_an_error(target, device, keys):
    code = PARAMETER_SETS[target.name].code
    with pytest.raises(Error, match="padding"):
        device.encap(flipped(keys.public_key, 8 * code.row_bytes * 700 + code.k))
    blank = bytes(code.syndrome_bytes)
    for bit in (code.mt, 8 * code.syndrome_bytes - 1):
        with pytest.raises(Error, match="padding"):
            device.decap(keys.secret_key, flipped(blank, bit))
    secret = device.decap(keys.secret_key, blank).shared_secret
    assert secret == rejection(target.name, keys.secret_key, blank)
