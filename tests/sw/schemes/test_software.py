"""The timing of other libraries, and the binding to libmceliece. No real clock is judged."""

import json
from itertools import count, cycle

import pytest
from pqcrypto.kem import mceliece_348864f as reference

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sw.figures import tables
from litepqc.sw.host.bench.measurement import KeyCost, Measurement
from litepqc.sw.host.bench.report import Report
from litepqc.sw.host.errors import Error
from litepqc.sw.host.schemes import find_set
from litepqc.sw.host.schemes.mceliece import software
from litepqc.sw.host.schemes.soundness import check_public_key, check_secret_key
from tests import toys

F = PARAMETER_SETS["mceliece348864f"]
CYCLES = {"keygen": 50_000, "encap": 50_000, "load": 40_000, "decap": 10_000}  # 1 ms a call


class MadeUp:
    """A library with a clock of its own. Its keys take 10 and 30 ms by turns."""

    def __init__(self):
        self.now, self._keys, self._secrets = 0.0, cycle([0.01, 0.03]), count()

    def keygen(self):
        self.now += next(self._keys)
        return b"public", b"secret"

    def encaps(self, public_key):
        self.now += 0.002
        return (next(self._secrets).to_bytes(4),) * 2

    def decaps(self, secret_key, ciphertext):
        self.now += 0.004
        return ciphertext


@pytest.fixture
def made_up(monkeypatch):
    kem = MadeUp()
    monkeypatch.setattr(software, "thread_time", lambda: kem.now)
    return kem


@pytest.fixture
def few_keys(monkeypatch):
    monkeypatch.setattr(software, "_KEY_SECONDS", 0)
    monkeypatch.setattr(software, "_LEAST_KEYS", 2)


def libmceliece(params):
    try:
        return software.Libmceliece(params)
    except software.MissingLibraryError as error:
        pytest.skip(str(error))


def report(designs):
    measured = Measurement(CYCLES, {}, KeyCost(CYCLES["keygen"], [], 1), {}, {}, [])
    return Report(F, toys.PROFILES["wide"], None, measured, designs, None, None, None)


def test_the_mean_times_and_their_ratios_reach_the_text_the_json_and_the_manual(made_up):
    found = report([software.timed("libmceliece", made_up, F)])
    run = json.loads(json.dumps(found.fields()))
    [ratio], text = run["ratios"], " ".join(found.text().split())
    assert ratio["seconds"] == pytest.approx({"keygen": 0.02, "encap": 0.002, "decap": 0.004})
    assert ratio["time"] == pytest.approx({"keygen": 20, "encap": 2, "decap": 4})
    assert "libmceliece, this machine: time 20.0 2.00 4.00" in text
    assert f"{ratio['processor']} (20.0, 2.00, 4.00 ms); the mean of 116 keys" in text
    assert "a standard error of 4.7%" in text
    assert f"| libmceliece | {ratio['processor']} | 20.0 | 2.00 | 4.00 |" in tables.software([run])
    assert tables.libmceliece(run)[1:] == [F.name, "(20.0 ms)", "(2.00 ms)", "(4.00 ms)"]


def test_a_wrong_secret_gives_no_figure(made_up):
    decaps = made_up.decaps
    made_up.decaps = lambda secret_key, ciphertext: decaps(secret_key, ciphertext) + b"!"
    with pytest.raises(Error, match="fails its own round trip"):
        software.timed("x", made_up, F)


def test_calls_that_write_nothing_give_no_figure(made_up):
    encaps = made_up.encaps
    made_up.encaps = lambda public_key: encaps(public_key) and (bytes(4), bytes(4))
    with pytest.raises(Error, match="fails its own round trip"):
        software.timed("x", made_up, F)


@pytest.mark.parametrize("file", ["libabsent.so.1", "libc.so.6"], ids=["none", "without the set"])
def test_a_missing_libmceliece_gets_one_line_and_pqcrypto_is_timed(file, monkeypatch, few_keys):
    monkeypatch.setattr(software, "_LIBMCELIECE", file)
    found = report(software.designs(F))
    [line] = (line for line in found.text().splitlines() if "libmceliece" in line)
    assert "install libmceliece1" in line
    missing, timed = found.fields()["ratios"]
    assert (missing["caveat"], missing["time"]) == (line, {})
    assert (timed["design"], len(timed["time"])) == ("pqcrypto, this machine", 3)


def test_no_library_is_advised_for_a_code_that_none_has():
    assert software.designs(find_set("m=6,t=4,n=56")) == []


def test_libmceliece_exchanges_secrets_with_pqcrypto():
    kem = libmceliece(F)
    for one, other in ((kem, reference), (reference, kem)):
        public_key, secret_key = one.keygen()
        ciphertext, secret = other.encaps(public_key)
        assert one.decaps(secret_key, ciphertext) == other.decaps(secret_key, ciphertext) == secret


@pytest.mark.parametrize("name", PARAMETER_SETS)
def test_libmceliece_makes_sound_keys_of_the_same_form(name):
    params = PARAMETER_SETS[name]
    kem = libmceliece(params)
    public_key, secret_key = kem.keygen()
    check_public_key(public_key, params)
    check_secret_key(secret_key, params)
    ciphertext, secret = kem.encaps(public_key)
    assert kem.decaps(secret_key, ciphertext) == secret
    assert any(ciphertext[params.code.syndrome_bytes :]) == params.confirm


def test_only_an_f_form_of_libmceliece_moves_its_pivots():
    """Under a third of an `f` set's keys have the plain set's pivots."""
    span, plain = F.code.secret_key_fields["pivots"], (2**32 - 1).to_bytes(8, "little")
    for params in (F, F.plain):
        kem = libmceliece(params)
        pivots = {kem.keygen()[1][span.start : span.stop] for _ in range(16)}
        assert (pivots != {plain}) == params.semi_systematic
