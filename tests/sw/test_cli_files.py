"""The commands with files in every form, and a stand-in for the hardware."""

import base64
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest

from litepqc.sw.host.cli import kem, main
from litepqc.sw.host.results import Decapsulation, Encapsulation, KeyPair
from tests.sw.samples import CT, NAME, PK, RANDOM, SEED, SK, export

KEYGEN = f"keygen --params {NAME} --pk pk --sk sk"
ENCAP = "encap --pk pk --ct ct --ss sent"
DECAP = "decap --sk sk --ct ct --ss got"


@pytest.fixture(autouse=True)
def device(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    device = Mock()
    device.keygen.return_value = KeyPair(PK, SK, 1, 1)
    device.encap.return_value = Encapsulation(CT, SEED, 1, 1)
    device.decap.return_value = Decapsulation(SEED, 1, 1)
    monkeypatch.setattr(kem, "connect", lambda options, params: nullcontext(device))
    return device


@pytest.fixture
def litepqc(capfd):
    def run(line, status=0):
        found, errors = main(line.split()), capfd.readouterr().err
        assert found == status, errors
        return errors

    return run


@pytest.mark.parametrize(("form", "name"), [("hex", "mceliece348864"), ("pem", NAME)])
def test_keys_are_read_as_they_were_written(litepqc, device, form, name):
    litepqc(f"{KEYGEN} --format {form}")
    litepqc(f"{ENCAP} --format hex")
    litepqc(f"{DECAP} --format hex")
    device.encap.assert_called_once_with(PK, name, None)
    device.decap.assert_called_once_with(SK, CT, name)
    assert Path("sk").read_text().startswith({"hex": SK.hex(), "pem": "-----BEGIN PRIVATE"}[form])
    assert Path("sk").stat().st_mode & 0o777 == 0o600
    assert Path("ct").read_text() == f"{CT.hex()}\n"
    assert Path("sent").read_text() == Path("got").read_text() == f"{SEED.hex()}\n"


def test_seeds_and_random_input_may_be_text(litepqc, device):
    Path("seed").write_text(SEED.hex())
    Path("random").write_bytes(base64.encodebytes(RANDOM))
    litepqc(f"{KEYGEN} --seed seed")
    litepqc(f"{ENCAP} --random random")
    device.keygen.assert_called_once_with(NAME, SEED)
    device.encap.assert_called_once_with(PK, "mceliece348864", RANDOM)


def test_one_log_gives_the_key_and_the_ciphertext(litepqc, device):
    Path("log").write_text(f"{export(SK)}litepqc> encap\nct: {CT.hex()}\n", newline="\r\n")
    litepqc("decap --sk log --ct log --ss got")
    device.decap.assert_called_once_with(SK, CT, NAME)


def test_params_may_choose_another_form_of_an_export_but_not_another_code(litepqc, device):
    key, ciphertext = PK[:13608], PK[:188]
    Path("sk").write_text(export(key, name="mceliece460896f"))
    Path("ct").write_bytes(ciphertext)
    assert "32 bytes too long: it may be from mceliece460896pc" in litepqc(DECAP, 1)
    assert "a key for mceliece460896f, but --params is" in litepqc(f"{DECAP} --params {NAME}", 1)
    litepqc(f"{DECAP} --params mceliece460896pcf")
    device.decap.assert_called_once_with(key, ciphertext, "mceliece460896pcf")


def test_mistakes_with_pem_are_found_before_any_hardware_starts(litepqc, device):
    litepqc(f"{KEYGEN} --format pem")
    Path("ct").write_text(CT.hex()[:96])
    for line, message in {
        f"{ENCAP} --params mceliece348864": f"--pk pk: holds a key for {NAME}, but --params is",
        f"{ENCAP} --pk sk": "--pk sk: holds a secret key; expected a public key",
        f"{DECAP} --sk pk": "--sk pk: holds a public key; expected a secret key",
        DECAP: "--ct ct: read as hex, the ciphertext has 48 bytes; expected 96",
    }.items():
        assert message in litepqc(line, 1)
    assert len(device.mock_calls) == 1


@pytest.mark.parametrize("form", ["pem", "der"])
def test_a_set_without_an_identifier_is_refused_before_any_work(litepqc, device, form):
    line = f"{KEYGEN} --params mceliece348864pc --format {form}"
    assert "has no identifier for PEM or DER" in litepqc(line, 1)
    assert (device.mock_calls, list(Path().iterdir())) == ([], [])
