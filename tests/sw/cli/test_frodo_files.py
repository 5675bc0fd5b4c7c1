"""FrodoKEM's files in the commands, with made-up keys and a stand-in for the hardware."""

import json
from contextlib import nullcontext
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest

from litepqc.cores.frodo.params import PARAMETER_SETS, TOY_SETS
from litepqc.sw.host.cli import choices, known_answer_file, main
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.formats import Encoder, decode
from litepqc.sw.host.results import Decapsulation, Encapsulation, KeyPair
from litepqc.sw.host.schemes import matching
from tests import vectors
from tests.sw.samples import armoured, der, export, private_key_info, public_key_info

NAME = "FrodoKEM-976-AES"
PK, SK, CT, SS, SEED, RANDOM = map(Random(0).randbytes, (15632, 31296, 15792, 24, 88, 72))
SK = SK[:24] + PK + SK[24 + len(PK) :]
KEYGEN_OF = "keygen --pk new.pk --sk new.sk --params"
KEYGEN = f"{KEYGEN_OF} {NAME.lower()}"
ENCAP, DECAP = "encap --ct new.ct --ss new.ss --pk", "decap --ct ct --ss got --sk"
CT_LOG = armoured(f"{NAME} CIPHERTEXT", CT)
ISO, BOTAN, OLDER = "1.0.18033.2.2.7", "1.3.6.1.4.1.25258.1", "1.3.6.1.4.1.22554.5.2"

pytestmark = pytest.mark.usefixtures("made_up_keys")


@pytest.fixture(autouse=True)
def device(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in {"pk": PK, "sk": SK, "ct": CT, "seed": SEED, "random": RANDOM}.items():
        Path(name).write_bytes(data)
    device = Mock()
    device.keygen.return_value = KeyPair(PK, SK, 1, 1)
    device.encap.return_value = Encapsulation(CT, SS, 1, 1)
    device.decap.return_value = Decapsulation(SS, 1, 1)
    for module in (choices, known_answer_file):
        monkeypatch.setattr(module, "connect", lambda *_, **__: nullcontext(device))
    return device


@pytest.fixture
def litepqc(capfd):
    def run(line, status=0):
        found, streams = main(line.split()), capfd.readouterr()
        assert found == status, streams
        return streams

    return run


@pytest.mark.parametrize(
    ("name", "dialect", "dotted", "wrapped"),
    [
        ("FrodoKEM-976-SHAKE", None, f"{ISO}.1", "secret"),
        ("eFrodoKEM-1344-SHAKE", None, f"{ISO}.4", "secret"),
        ("FrodoKEM-1344-AES", "iso", f"{ISO}.6", "secret"),
        ("eFrodoKEM-976-AES", "iso", f"{ISO}.7", "secret"),
        ("FrodoKEM-640-SHAKE", None, f"{BOTAN}.14.1", ""),
        ("FrodoKEM-976-AES", "botan", f"{BOTAN}.15.2", ""),
        ("eFrodoKEM-1344-SHAKE", "botan", f"{BOTAN}.16.3", ""),
        ("eFrodoKEM-640-AES", None, f"{BOTAN}.17.1", ""),
        ("eFrodoKEM-640-AES", "bouncycastle", f"{OLDER}.1", "public secret"),
        ("eFrodoKEM-1344-SHAKE", "bouncycastle", f"{OLDER}.6", "public secret"),
    ],
)
def test_each_dialect_has_its_identifiers_and_layouts(name, dialect, dotted, wrapped):
    params = PARAMETER_SETS[name]
    pk, sk = map(Random(1).randbytes, (params.public_key_bytes, params.secret_key_bytes))
    public = public_key_info(dotted, der(4, pk) if "public" in wrapped else pk)
    secret = private_key_info(dotted, der(4, sk) if "secret" in wrapped else sk)
    encoder = Encoder("der", params, dialect)
    assert (encoder.public_key(pk), encoder.secret_key(sk)) == (public, secret)
    for kind, file, key in [(FileKind.PUBLIC_KEY, public, pk), (FileKind.SECRET_KEY, secret, sk)]:
        found = decode(file, kind)
        assert (found.data, found.params) == (key, params)


@pytest.mark.parametrize("form", ["pem", "der"])
def test_a_key_that_names_its_set_needs_no_params(litepqc, device, form):
    litepqc(f"{KEYGEN} --seed seed --format {form}")
    litepqc(f"{ENCAP} new.pk --random random")
    litepqc(f"{DECAP} new.sk")
    device.keygen.assert_called_once_with(NAME, SEED, with_seed=False)
    device.encap.assert_called_once_with(PK, NAME, RANDOM, unchecked=True)
    device.decap.assert_called_once_with(SK, CT, NAME, unchecked=True)


def test_a_consoles_log_gives_the_keys_and_the_ciphertext(litepqc, device):
    log = export(PK, "PUBLIC", NAME) + export(SK, "SECRET", NAME.upper()) + CT_LOG
    Path("log").write_text(log, newline="\r\n")
    litepqc(f"{ENCAP} log --params e{NAME}")
    litepqc("decap --sk log --ct log --ss got")
    device.encap.assert_called_once_with(PK, f"e{NAME}", None, unchecked=True)
    device.decap.assert_called_once_with(SK, CT, NAME, unchecked=True)


def test_a_key_goes_through_every_form_and_back(litepqc):
    litepqc(f"convert --sk sk --params {NAME} --output a --format hex")
    litepqc(f"convert --sk a --params {NAME} --output b --format pem --dialect botan")
    output = litepqc("convert --sk b --output c --format raw --json").out
    assert json.loads(output) == {"params": NAME, "inferred": False}
    assert Path("c").read_bytes() == SK


def test_a_toys_raw_key_is_asked_for_its_set_too(litepqc):
    Path("toy").write_bytes(bytes(TOY_SETS["FrodoKEM-32-AES"].public_key_bytes))
    assert "whether it is for FrodoKEM-32-SHAKE, FrodoKEM-32-AES" in litepqc(f"{ENCAP} toy", 1).err


UNNAMED = f"whether it is for FrodoKEM-976-SHAKE, {NAME}, eFrodoKEM-976-SHAKE or e{NAME}; name"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{ENCAP} pk", UNNAMED),
        (f"{ENCAP} pk.hex", UNNAMED),
        (f"{DECAP} sk", UNNAMED),
        ("convert --pk pk --output new --format pem", UNNAMED),
        (f"{ENCAP} pk.pem --params FrodoKEM-976-SHAKE", f"holds a key for {NAME}, but --params"),
        (f"{ENCAP} pk.pem --params e{NAME}", f"holds a key for {NAME}, but --params"),
        (f"{ENCAP} pk.log --params FrodoKEM-976-SHAKE", f"holds a key for {NAME}, but --params"),
        (f"{ENCAP} pk --params FrodoKEM-640-AES", "size of a public key of FrodoKEM-976-SHAKE or"),
        (f"{ENCAP} pk --params mceliece348864", "size of a public key of FrodoKEM-976-SHAKE or"),
        (f"{ENCAP} pk.pem --random seed", f"has 88 bytes; expected 72 ({NAME})"),
        (f"{DECAP} sk --params e{NAME}", f"expected 15744 (e{NAME}). It may be from {NAME}:"),
        (f"{DECAP} sk --ct ct.log --params FrodoKEM-976-SHAKE", f"a ciphertext for {NAME}, not"),
        (f"{KEYGEN} --seed random", f"the seed has 72 bytes; expected 88 ({NAME})"),
        (f"{KEYGEN} --format pem --dialect bouncycastle", "use --dialect iso or botan"),
        (f"{KEYGEN_OF} FrodoKEM-640-AES --format der --dialect iso", "use --dialect botan"),
        (f"{KEYGEN_OF} FrodoKEM-32-AES --format pem", "has no identifier for PEM or DER"),
        ("encrypt --pk pk.pem --error seed --ct new", "only Classic McEliece can encrypt"),
        (f"decrypt --sk sk --params {NAME} --ct ct --error new", "only Classic McEliece can"),
        (f"explore --params {NAME} --board ulx3s-85f --output new", "only Classic McEliece can"),
        ("kat --params FrodoKEM-32-SHAKE", "has no published known answer"),
        ("kat --params mceliece348864 --all", "the digest of only the first record"),
    ],
)
def test_a_mistake_is_named_before_the_hardware_starts(litepqc, device, line, message):
    Path("pk.hex").write_text(PK.hex())
    Path("pk.pem").write_text(armoured("PUBLIC KEY", public_key_info(f"{ISO}.5", PK)))
    Path("pk.log").write_text(export(PK, "PUBLIC", NAME))
    Path("ct.log").write_text(CT_LOG)
    assert message in litepqc(line, 1).err
    assert device.mock_calls == []
    assert not list(Path().glob("new*"))


@pytest.mark.parametrize("name", PARAMETER_SETS)
def test_kat_draws_what_the_reference_drew_and_notices_a_wrong_answer(litepqc, device, name):
    first = vectors.load(name)["records"][0]
    assert "FAILED: the published SHA-256" in litepqc(f"kat --params {name}", 1).out
    assert device.keygen.call_args.args[1].hex() == first["seed"]
    assert device.encap.call_args.args[2].hex() == first["encap_random"]


def test_the_seed_of_a_record_is_not_taken_for_a_sets_own_of_that_size(litepqc, device):
    Path("a.req").write_text(f"count = 0\nseed = {bytes(48).hex()}\n")
    refusal = litepqc("keygen --params eFrodoKEM-640-AES --pk new.pk --sk new.sk --seed a.req", 1)
    assert "holds a seed for NIST's random generator" in refusal.err
    device.keygen.assert_not_called()


def test_a_device_serves_both_forms_of_a_toy():
    served = matching.served_by(["FrodoKEM-32-SHAKE"])
    assert [params.name for params in served] == ["FrodoKEM-32-SHAKE", "eFrodoKEM-32-SHAKE"]


def test_a_file_of_known_answers_names_its_set_and_one_of_round_3_is_told(litepqc, device):
    Path("a.req").write_text(f"count = 0\nseed = {bytes(48).hex()}\n")
    device.encap.return_value = Encapsulation(CT[:-48], SS, 1, 1)
    litepqc(f"kat --file a.req --params e{NAME}")
    assert f"e{NAME}: 1 of 1 record right" in litepqc("kat --file a.rsp").out
    Path("old").write_text(Path("a.rsp").read_text().replace("kem/eFrodo", "Frodo"))
    assert f"e{NAME}: 1 of 1 record right" in litepqc("kat --file old").out
    refusal = litepqc(f"kat --file old --params {NAME}", 1).err
    assert f"for a file of round 3, give --params e{NAME}" in refusal
    litepqc(f"kat --file old --params e{NAME}")
    assert "but --params is" in litepqc("kat --file old --params FrodoKEM-976-SHAKE", 1).err
