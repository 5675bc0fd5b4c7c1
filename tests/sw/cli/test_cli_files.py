"""The commands with files in every form, and a stand-in for the hardware."""

import base64
import json
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest

from litepqc.sw.host.cli import choices, main
from litepqc.sw.host.results import Decapsulation, Encapsulation, KeyPair
from tests.sw.samples import CT, NAME, PK, RANDOM, SEED, SK, export

KEYGEN = f"keygen --params {NAME} --pk pk --sk sk"
ENCAP = "encap --pk pk --ct ct --ss sent"
DECAP = "decap --sk sk --ct ct --ss got"

pytestmark = pytest.mark.usefixtures("made_up_keys")


@pytest.fixture(autouse=True)
def device(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    device = Mock()
    device.keygen.return_value = KeyPair(PK, SK, 1, 1)
    device.encap.return_value = Encapsulation(CT, SEED, 1, 1)
    device.decap.return_value = Decapsulation(SEED, 1, 1)
    monkeypatch.setattr(choices, "connect", lambda options, params, **_: nullcontext(device))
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
    device.encap.assert_called_once_with(PK, name, None, unchecked=True)
    device.decap.assert_called_once_with(SK, CT, name, unchecked=True)
    assert Path("sk").read_text().startswith({"hex": SK.hex(), "pem": "-----BEGIN PRIVATE"}[form])
    assert Path("sk").stat().st_mode & 0o777 == 0o600
    assert Path("ct").read_text() == f"{CT.hex()}\n"
    assert Path("sent").read_text() == Path("got").read_text() == f"{SEED.hex()}\n"


def test_seeds_and_random_input_may_be_text(litepqc, device):
    Path("seed").write_text(SEED.hex())
    Path("random").write_bytes(base64.encodebytes(RANDOM))
    litepqc(f"{KEYGEN} --seed seed")
    litepqc(f"{ENCAP} --random random")
    device.keygen.assert_called_once_with(NAME, SEED, with_seed=False)
    device.encap.assert_called_once_with(PK, "mceliece348864", RANDOM, unchecked=True)


def test_one_log_gives_the_key_and_the_ciphertext(litepqc, device):
    Path("log").write_text(f"{export(SK)}litepqc> encap\nct: {CT.hex()}\n", newline="\r\n")
    litepqc("decap --sk log --ct log --ss got")
    device.decap.assert_called_once_with(SK, CT, NAME, unchecked=True)


def test_params_may_choose_another_form_of_an_export_but_not_another_code(litepqc, device):
    key, ciphertext = PK[:13608], PK[:188]
    Path("sk").write_text(export(key, name="mceliece460896f"))
    Path("ct").write_bytes(ciphertext)
    assert "To decapsulate either, name the set mceliece460896pcf" in litepqc(DECAP, 1)
    assert "a key for mceliece460896f, but --params is" in litepqc(f"{DECAP} --params {NAME}", 1)
    litepqc(f"{DECAP} --params mceliece460896pcf")
    device.decap.assert_called_once_with(key, ciphertext, "mceliece460896pcf", unchecked=True)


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
    line = f"keygen --params mceliece348864pc --pk pk --sk sk --format {form}"
    assert "has no identifier for PEM or DER" in litepqc(line, 1)
    assert (device.mock_calls, list(Path().iterdir())) == ([], [])


def test_the_ciphertext_tells_the_smallest_pc_set_even_from_base64_of_its_size(litepqc, device):
    Path("sk").write_bytes(SK)
    Path("ct").write_bytes(CT + SEED)
    litepqc(DECAP)
    device.decap.assert_called_with(SK, CT + SEED, "mceliece348864pc", unchecked=True)
    Path("ct").write_bytes(base64.b64encode(CT))
    litepqc(f"{DECAP} --force")
    device.decap.assert_called_with(SK, CT, "mceliece348864", unchecked=True)


def test_a_seed_of_nists_generator_is_explained(litepqc):
    Path("req").write_text(f"count = 0\nseed = {RANDOM[:48].hex()}\npk =\n")
    assert "for NIST's random generator: to make its keys, run `litepqc kat" in litepqc(
        f"{KEYGEN} --seed req", 1
    )


@pytest.mark.parametrize(("option", "key"), [("--pk", PK), ("--sk", SK)], ids=["pk", "sk"])
def test_a_key_is_converted_through_every_form(litepqc, device, option, key):
    Path("0").write_bytes(key)
    forms = ["hex", f"pem --params {NAME}", "der --dialect bouncycastle", "pem --dialect botan"]
    for step, form in enumerate([*forms, "raw"]):
        litepqc(f"convert {option} {step} --output {step + 1} --format {form}")
        mode = 0o600 if option == "--sk" else Path("0").stat().st_mode & 0o777
        assert Path(str(step + 1)).stat().st_mode & 0o777 == mode
    assert Path("4").read_bytes() == Path("2").read_bytes() != Path("3").read_bytes()
    assert (Path("5").read_bytes(), device.mock_calls) == (key, [])


@pytest.mark.parametrize(
    ("option", "key", "name"),
    [
        ("--pk", PK, "mceliece348864"),
        ("--sk", SK[:32] + b"\xff\xff\xff\xff\0\0\0\0" + SK[40:], "mceliece348864"),
        ("--sk", SK[:32] + b"\xff\xff\xff\x7f\1\0\0\0" + SK[40:], "mceliece348864f"),
    ],
    ids=["public", "secret", "secret with a moved pivot"],
)
def test_convert_says_which_set_it_took_a_raw_key_for(capfd, option, key, name):
    Path("raw").write_bytes(key)
    assert main(f"convert {option} raw --output pem --format pem".split()) == 0
    assert capfd.readouterr().out.startswith(f"{name}: made pem; raw does not name its set")
    assert main(f"convert {option} pem --output der --format der --json".split()) == 0
    assert json.loads(capfd.readouterr().out) == {"params": name, "inferred": False}


def test_convert_loses_nothing(litepqc):
    files = {"sk": SK, "taken": b"precious"}
    for name, data in files.items():
        Path(name).write_bytes(data)
    for line, message in {
        "--sk sk --output sk --force": "would overwrite the input",
        "--sk sk --output taken": "exists; use --force",
        "--sk sk --output taken --force --dialect iso": "no identifier in the dialect iso",
        "--pk sk --output new": "That is the size of a secret key",
    }.items():
        assert message in litepqc(f"convert {line} --format pem", 1)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files


def test_a_dialect_needs_a_format_that_has_one(capfd):
    with pytest.raises(SystemExit):
        main(f"{KEYGEN} --dialect botan".split())
    assert "--dialect needs --format pem or der" in capfd.readouterr().err
