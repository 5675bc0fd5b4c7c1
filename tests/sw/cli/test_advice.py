"""Other libraries' keys of the KEMs, and what comes of doing as a message says.

The keys are real, and a stand-in for the hardware notes what it is given.
"""

import json
import re
from contextlib import nullcontext
from unittest.mock import Mock

import pytest
from pqcrypto.kem import mceliece_460896f

from litepqc.cores.frodo.params import PARAMETER_SETS
from litepqc.sage_ref.frodo import kem
from litepqc.sw.host.cli import choices, known_answer_file
from litepqc.sw.host.results import Decapsulation, Encapsulation, KeyPair
from tests.sw.samples import armoured, certificate, der, private_key_info

FRODO, DOTTED = "FrodoKEM-640-SHAKE", "1.3.6.1.4.1.25258.1.14.1"
MCELIECE = "mceliece460896f"
DECAP, ENCAP = "decap --sk sk --ct ct --ss ss --force", "encap --pk pk --ct ct --ss ss --force"


@pytest.fixture(scope="module")
def pairs():
    keys = kem.keygen(PARAMETER_SETS[FRODO], bytes(range(64)))
    return {"Frodo": (keys.public_key, keys.secret_key), "mceliece": mceliece_460896f.keygen()}


@pytest.fixture
def device(monkeypatch):
    device = Mock()
    device.encap.return_value = Encapsulation(b"ct", b"ss", 1, 1)
    device.decap.return_value = Decapsulation(b"ss", 1, 1)
    for module in (choices, known_answer_file):
        monkeypatch.setattr(module, "connect", lambda *_, **__: nullcontext(device))
    return device


@pytest.fixture
def litepqc(device, command_line):
    return command_line


@pytest.mark.parametrize("form", ["pem", "der"])
@pytest.mark.parametrize(
    ("scheme", "name", "size", "advised"),
    [
        ("Frodo", FRODO, 9720, f"e{FRODO}"),
        ("Frodo", f"e{FRODO}", 9752, FRODO),
        ("mceliece", MCELIECE, 188, "mceliece460896pcf"),
    ],
)
def test_the_set_that_decap_advises_is_taken(
    litepqc, device, pairs, form, scheme, name, size, advised
):
    key, ciphertext = pairs[scheme][1], b"\x80" * size
    litepqc(f"convert --sk raw --params {name} --format {form} --output sk", raw=key, ct=ciphertext)
    assert litepqc(DECAP, 1).endswith(f"name the set {advised}\n")
    litepqc(f"{DECAP} --params {advised}")
    assert device.decap.call_args.args[:3] == (key, ciphertext, advised)
    for other in ("FrodoKEM-640-AES", "mceliece348864f", "mceliece460896"):
        assert f"holds a key for {name}, but" in litepqc(f"{DECAP} --params {other}", 1)


WITH_PUBLIC_KEY = {
    "oqs-provider": lambda sk, pk: armoured(
        "PRIVATE KEY", private_key_info(DOTTED, der(4, sk + pk))
    ),
    "unwrapped": lambda sk, pk: private_key_info(DOTTED, sk + pk),
    "PKCS#8's own field": lambda sk, pk: private_key_info(DOTTED, sk, der(0x81, b"\0", pk)),
    "labelled": lambda sk, pk: armoured(f"{FRODO} PRIVATE KEY", sk + pk),
    "raw": lambda sk, pk: sk + pk,
    "hex": lambda sk, pk: (sk + pk).hex(),
}


@pytest.mark.parametrize("save", WITH_PUBLIC_KEY.values(), ids=WITH_PUBLIC_KEY)
def test_a_public_key_after_a_secret_one_must_be_its_own(litepqc, device, pairs, save):
    (pk, sk), line = pairs["Frodo"], f"{DECAP} --params {FRODO}"
    litepqc(line, sk=save(sk, pk), ct=b"\x80" * 9752)
    assert device.decap.call_args.args[0] == sk
    assert "is not the one inside that key" in litepqc(line, 1, sk=save(sk, pk[::-1]))


def test_a_secret_key_of_mceliece_must_be_cut_from_its_public_key(litepqc, device, pairs):
    pk, sk = pairs["mceliece"]
    error = litepqc(DECAP, 1, sk=sk + pk, ct=b"\x80" * 156)
    litepqc(DECAP, sk=(sk + pk)[: int(re.search(r"give only the key's first (\d+)", error)[1])])
    assert device.decap.call_args.args[0] == sk


def test_encap_takes_a_certificates_key_and_says_that_it_checked_no_more(litepqc, device, pairs):
    pk, _ = pairs["Frodo"]
    assert "the certificate itself was not checked" in litepqc(ENCAP, pk=certificate(DOTTED, pk))
    assert json.loads(litepqc(f"{ENCAP} --json"))["certificate_checked"] is False
    assert device.encap.call_args.args[:2] == (pk, FRODO)


def test_only_a_command_that_takes_a_set_asks_for_its_name(litepqc, pairs):
    pk, sk = pairs["Frodo"]
    assert "name its set with --params" in litepqc(ENCAP, 1, pk=pk + b"\n")
    litepqc(f"{ENCAP} --params {FRODO}")
    for line in ("encrypt --pk pk --error ct --ct new", "decrypt --sk sk --ct ct --error new"):
        assert "only Classic McEliece can" in litepqc(line, 1, sk=sk)
    error = litepqc(ENCAP, 1, pk=b"\0\0\0\1" + pk[:64])
    assert error.endswith("has 68 bytes. That is the size of a public key of XMSS\n")


@pytest.mark.parametrize(
    ("size", "schemes"),
    [
        (19888, {"Frodo"}),  # A secret key.
        (9615, {"Frodo"}),
        (6492, {"mceliece"}),  # A secret key.
        (261000, {"mceliece"}),
        (2500, set()),  # A signature.
        (5, {"mceliece", "Frodo"}),
    ],
)
def test_a_wrong_size_is_met_with_those_of_a_scheme_that_the_file_could_be(litepqc, size, schemes):
    error = litepqc(ENCAP, 1, pk=b"\x80" * size)
    assert set(re.findall(r"\d+ \((Frodo|mceliece|XMSS)", error)) == schemes


@pytest.mark.parametrize(
    ("scheme", "title", "name", "sizes"),
    [
        ("Frodo", FRODO, f"e{FRODO}", (9720, 16)),
        ("mceliece", f"kem/{MCELIECE}", "mceliece460896pcf", (188, 32)),
    ],
)
def test_known_answers_of_round_3_are_told_by_their_ciphertexts(
    litepqc, device, pairs, scheme, title, name, sizes
):
    (pk, sk), (ct, ss) = pairs[scheme], map(bytes, sizes)
    device.keygen.return_value = KeyPair(pk, sk, 1, 1)
    device.encap.return_value = Encapsulation(ct, ss, 1, 1)
    device.decap.return_value = Decapsulation(ss, 1, 1)
    fields = {"seed": bytes(48), "pk": pk, "sk": sk, "ct": ct, "ss": ss}
    record = "".join(f"{field} = {value.hex()}\n" for field, value in fields.items())
    report = litepqc("kat --file old", old=f"# {title}\n\ncount = 0\n{record}")
    assert report.endswith(f"{name}: 1 of 1 record right\n")


def test_kat_is_not_advised_for_the_seed_of_a_signers_record(litepqc):
    record = f"count = 0\nseed = {bytes(48).hex()}\nmlen = 33\n"
    error = litepqc("keygen --params XMSS-SHA2_10_256 --pk pk --sk sk --seed req", 1, req=record)
    assert error.endswith("the seed has 48 bytes; expected 96 (XMSS-SHA2_10_256)\n")
