"""`verify` and `convert` with other tools' files. The model stands in for the hardware."""

import base64
import json
from contextlib import nullcontext
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest

from litepqc.cores.xmss.params import PARAMETER_SETS, TOY_SETS
from litepqc.sage_ref.xmss import signatures
from litepqc.soc.schemes.xmss.one_leaf_key import SEED, one_leaf
from litepqc.sw.host.cli import choices
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import files
from litepqc.sw.host.results import Verification
from tests.sw.samples import algorithm, armoured, certificate, der, public_key_info
from tests.sw.xmss import conftest as toy

USUAL = PARAMETER_SETS["XMSS-SHA2_10_256"]
KNOWN = one_leaf(USUAL)
PK, MESSAGE, SIGNATURE = KNOWN.public_key, SEED, KNOWN.signature[-USUAL.signature_bytes :]
SINGLE, LAYERED = "1.3.6.1.5.5.7.6.34", "1.3.6.1.5.5.7.6.35"
VERIFY = "verify --pk pk --message text --signature sig"


def standard_sets():
    """The name, the identifier in PEM, a key and a signature's size."""
    hashes = [("SHA2", 32), ("SHA2", 64), ("SHAKE", 32), ("SHAKE", 64)]
    hashes += [("SHA2", 24), ("SHAKE256", 32), ("SHAKE256", 24)]
    layered = [(20, 2), (20, 4), (40, 2), (40, 4), (40, 8), (60, 3), (60, 6), (60, 12)]
    for shapes in ([(10, 1), (16, 1), (20, 1)], layered):
        for number, ((function, n), (h, d)) in enumerate(product(hashes, shapes), 1):
            name = f"XMSS-{function}_{h}" if d == 1 else f"XMSSMT-{function}_{h}/{d}"
            size = (4 if d == 1 else (h + 7) // 8) + n + (d * (2 * n + 3) + h) * n
            key = number.to_bytes(4) + bytes(range(128, 128 + 2 * n))
            yield f"{name}_{8 * n}", SINGLE if d == 1 else LAYERED, key, size


REFUSED = [each for each in standard_sets() if each[0] not in PARAMETER_SETS]


@pytest.fixture
def litepqc(command_line, monkeypatch):
    def verify(public_key, stream, signature, params):
        return Verification(signatures.verify(params, public_key, stream.read(), signature), 1)

    monkeypatch.setattr(choices, "connect", lambda *_: nullcontext(SimpleNamespace(verify=verify)))
    for name, data in {"pk": PK, "text": MESSAGE, "sig": SIGNATURE}.items():
        Path(name).write_bytes(data)
    return command_line


def test_the_table_has_the_sizes_and_identifiers_that_are_published():
    table = {name: (int.from_bytes(key[:4]), size) for name, _, key, size in REFUSED}
    assert len(table) == 66
    assert table["XMSS-SHA2_10_512"] == (0x04, 9092)
    assert table["XMSS-SHA2_10_192"] == (0x0D, 1492)
    assert table["XMSSMT-SHAKE_60/12_512"] == (0x20, 104520)
    assert table["XMSSMT-SHAKE256_20/2_192"] == (0x31, 2955)


@pytest.mark.parametrize(
    "save",
    [
        lambda dotted, key: key,
        lambda dotted, key: key + b"\n",
        lambda dotted, key: public_key_info(dotted, key),
        lambda dotted, key: armoured("PUBLIC KEY", public_key_info(dotted, der(4, key))),
    ],
    ids=["raw", "raw with a line end", "DER", "PEM"],
)
def test_every_refused_set_is_named_from_its_key_and_signature(litepqc, save):
    for name, dotted, key, size in REFUSED:
        error = litepqc(VERIFY, 1, pk=save(dotted, key), sig=b"\x80" * size)
        assert error == f"litepqc: --pk pk: the public key is of {name}, which is not supported\n"


def test_every_refused_set_is_named_by_params_and_by_the_library(litepqc, connect):
    device = connect(toy.TOY.name, "small")
    for name, _, key, size in REFUSED:
        assert f"{name} is not supported" in litepqc(f"{VERIFY} --params {name.lower()}", 1)
        with pytest.raises(InputError, match=f"is of {name}, which is not supported$"):
            device.verify(key, b"", bytes(size))
        with pytest.raises(InputError, match=f"^{name} is not supported"):
            device.verify(key, b"", bytes(size), name)


def test_an_identifier_of_a_refused_set_and_of_ours_is_told_by_the_signature(litepqc):
    params, refused = PARAMETER_SETS["XMSSMT-SHA2_60/6_256"], "XMSS-SHAKE_10_256"
    known = one_leaf(params)
    signature = known.signature[-params.signature_bytes :]
    assert f"{params.name}: sig is valid" in litepqc(VERIFY, pk=known.public_key, sig=signature)
    assert f"is of {refused}, which" in litepqc(VERIFY, 1, sig=SIGNATURE + MESSAGE)
    assert f"but of {params.name} or {refused}, which" in litepqc(
        f"{VERIFY} --params {USUAL.name}", 1
    )
    assert f"may also be of {refused}, which" in litepqc(VERIFY, 1, sig=SIGNATURE[1:])
    assert refused not in litepqc(VERIFY, 1, pk=public_key_info(LAYERED, known.public_key))


def test_convert_offers_only_the_sets_that_a_key_can_be_of(litepqc):
    convert = "convert --pk pk --format pem --output pem --force"
    names = [USUAL.name, "XMSSMT-SHA2_20/2_256"]
    assert f"is for {' or '.join(names)}; name its set with --params" in litepqc(convert, 1)
    for name in names:
        assert litepqc(f"{convert} --params {name}").startswith(name)
    assert litepqc(convert, pk=b"\0\0\0\4" + PK[4:]).startswith("XMSSMT-SHA2_40/4_256")
    assert "XMSS-SHA2_10_192, which is not" in litepqc(convert, 1, pk=b"\0\0\0\x0d" + PK[4:52])
    assert litepqc(convert, 1, pk=PK[1:]).endswith(f"has 67 bytes; expected 68 ({USUAL.name})\n")


@pytest.mark.parametrize("version", [1, 3])
@pytest.mark.parametrize("save", [bytes, lambda data: f"Text\n{armoured('CERTIFICATE', data)}"])
def test_a_certificates_key_is_used_and_the_certificate_is_not_vouched_for(litepqc, save, version):
    assert "certificate" not in litepqc(VERIFY) + litepqc(f"{VERIFY} --json")
    file = save(certificate(SINGLE, PK, version))
    assert "the certificate itself was not checked" in litepqc(VERIFY, pk=file)
    result = json.loads(litepqc(f"{VERIFY} --json"))
    assert (result["valid"], result["certificate_checked"]) == (True, False)
    assert "itself was not checked" in litepqc("convert --pk pk --format raw --output raw")
    assert Path("raw").read_bytes() == PK
    assert "holds a certificate" in litepqc("convert --sk pk --format raw --output new", 1)
    assert "does not match" in litepqc(VERIFY, 1, text=b"other")


def test_a_file_with_several_certificates_must_leave_no_doubt(litepqc):
    own, other = (armoured("CERTIFICATE", certificate(SINGLE, key)) for key in (PK, PK[:-1] + b"?"))
    assert "copy the one you mean to a file" in litepqc(VERIFY, 1, pk=own + other)
    litepqc(VERIFY, pk=own)
    key = armoured("PUBLIC KEY", public_key_info(SINGLE, PK))
    assert "certificate" not in litepqc(VERIFY, pk=other + key)
    cut = armoured("CERTIFICATE", der(0x30, algorithm(SINGLE)))
    assert "is not the DER of a certificate" in litepqc(VERIFY, 1, pk=cut)


@pytest.mark.parametrize("label", ["XMSS", "XMSSMT", "xmss", USUAL.name])
def test_a_label_of_pem_may_name_the_scheme_or_the_set(litepqc, label):
    for body in (PK, der(4, PK), public_key_info(SINGLE, PK)):
        assert "is valid" in litepqc(VERIFY, pk=armoured(f"{label} PUBLIC KEY", body))


def test_the_older_identifier_is_read_though_two_dialects_share_it(litepqc):
    assert "is valid" in litepqc(VERIFY, pk=public_key_info("0.4.0.127.0.15.1.1.13.0", der(4, PK)))


def test_a_sound_key_of_another_kind_is_not_called_damaged(litepqc):
    name, _, key, _ = REFUSED[0]
    for label, cause in [(name, f"{name}, which is not"), ("Falcon512", "no known parameter set")]:
        error = litepqc(VERIFY, 1, pk=armoured(f"{label} PUBLIC KEY", key))
        assert cause in error
        assert "damaged" not in error


@pytest.mark.parametrize(
    "save",
    [
        bytes,
        bytes.hex,
        base64.encodebytes,
        lambda data: f"pk = {PK.hex()}\n\ncount = 0\nsmlen = {len(data)}\nsm = {data.hex()}\n",
    ],
    ids=["raw", "hex", "base64", "a record"],
)
def test_a_signature_may_be_followed_only_by_the_message_that_is_given(litepqc, save):
    assert "is valid" in litepqc(VERIFY, sig=save(SIGNATURE))
    assert "is valid" in litepqc(VERIFY, sig=save(SIGNATURE + MESSAGE))
    for other in (MESSAGE[::-1], MESSAGE[1:], MESSAGE * 2, b"?"):
        error = litepqc(VERIFY, 1, sig=save(SIGNATURE + other))
        assert "it is not the one that --message gives" in error
    assert "does not match" in litepqc(VERIFY, 1, sig=save(SIGNATURE + b"text"), text=b"text")


def test_one_record_gives_both_the_key_and_the_signature(litepqc):
    record = f"pk = {PK.hex()}\n\ncount = 0\nsmlen = 2500\nsm = {SIGNATURE.hex().upper()}\n"
    assert "is valid" in litepqc("verify --pk both --message text --signature both", both=record)


@pytest.mark.parametrize(
    "message",
    [armoured("CERTIFICATE", PK).encode(), b"a line\r\n", b"\n", bytes(2205)],
    ids=["a PEM", "a line", "a line end", "as long as makes the size of the other toy's"],
)
def test_any_message_may_follow_its_signature(litepqc, message):
    params = TOY_SETS["XMSS-SHA2_2_256"]
    key, signature = signatures.public_key(params, SEED), signatures.sign(params, SEED, 0, message)
    assert f"{params.name}: sig is valid" in litepqc(
        VERIFY, pk=key, sig=signature + message, text=message
    )


def test_a_message_is_verified_in_full_though_only_its_start_is_compared(litepqc, monkeypatch):
    message = bytes(range(256)) * 100
    monkeypatch.setattr(files, "READ_LIMIT", 5000)
    signature = signatures.sign(toy.TOY, toy.SEED, 0, message)
    assert "is valid" in litepqc(VERIFY, pk=toy.PUBLIC_KEY, sig=signature, text=message)


@pytest.mark.parametrize("save", [bytes, bytes.hex])
@pytest.mark.parametrize(
    "line",
    [
        "convert --sk sk --format pem --output new",
        "convert --pk sk --format pem --output new",
        "decap --sk sk --ct sig --ss new",
        "encap --pk sk --ct new --ss newer",
        "verify --pk sk --message text --signature sig",
    ],
)
def test_a_key_file_is_named_wherever_it_is_given(litepqc, line, save):
    error = litepqc(line, 1, sk=save(toy.fresh_key()))
    assert "is an XMSS key file, which only sign reads. It cannot be converted" in error
