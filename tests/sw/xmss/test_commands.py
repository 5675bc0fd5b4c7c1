"""keygen, sign, verify and convert with XMSS's files."""

import base64
import os
import zlib
from pathlib import Path

import pytest

from litepqc.cores.xmss.params import PARAMETER_SETS
from litepqc.sage_ref.xmss import signatures
from litepqc.sw.host.cli import main
from litepqc.sw.host.keyfiles import files
from tests.sw.lines import as_export
from tests.sw.xmss.conftest import PUBLIC_KEY, SEED, TOY, fresh_key, next_index

SIGN, VERIFY = (
    f"{name} --message text --signature sig" for name in ("sign --sk sk", "verify --pk pk")
)


def test_a_key_is_made_and_signs_and_only_its_own_message_verifies(litepqc, key):
    Path("seed").write_text(SEED.hex())
    litepqc(f"keygen --params {TOY.name} --pk new.pk --sk new.sk --seed seed --format hex")
    assert Path("new.pk").read_text() == f"{PUBLIC_KEY.hex()}\n"
    assert Path("new.sk").read_bytes() == fresh_key()
    assert Path("new.sk").stat().st_mode & 0o777 == 0o600

    signed = litepqc(f"{SIGN} --skip-to 2")
    assert (signed["index"], signed["left"]) == (2, 13)
    assert min(signed["cycles"], signed["check_cycles"], signed["load_cycles"]) > 0
    assert Path("sig").read_bytes() == signatures.sign(TOY, SEED, 2, b"text")
    assert next_index(key) == 3
    assert litepqc(VERIFY)["valid"]
    Path("text").write_bytes(b"text\n")
    assert "does not match" in litepqc(VERIFY, fail=True)
    assert not list(key.parent.glob(".*"))


def test_a_key_that_the_device_keeps(litepqc):
    litepqc(f"keygen --params {TOY.name} --pk pk --force")
    try:
        assert litepqc("sign --message text --signature sig --format hex --skip-to 1")["index"] == 1
    finally:
        litepqc("zeroize")
    assert litepqc(VERIFY)["valid"]


def test_a_message_may_be_a_pipe_or_longer_than_any_other_input(litepqc, monkeypatch):
    reading, writing = os.pipe()
    os.write(writing, bytes(6000))
    os.close(writing)
    litepqc(SIGN.replace("text", f"/dev/fd/{reading}"))
    os.close(reading)
    Path("text").write_bytes(bytes(6000))
    monkeypatch.setattr(files, "READ_LIMIT", 5000)
    assert litepqc(VERIFY)["valid"]


@pytest.mark.parametrize(
    "save",
    [
        base64.encodebytes,
        lambda signature: signature + b"\r\n",
        lambda signature: as_export(signature, TOY.name, " SIGNATURE").encode("utf-16"),
    ],
)
def test_a_signature_may_be_kept_in_other_forms(litepqc, save):
    Path("sig").write_bytes(save(signatures.sign(TOY, SEED, 0, b"text")))
    assert litepqc(VERIFY)["valid"]


def rewritten(data, offset, value):
    body = data[:offset] + bytes([value]) + data[offset + 1 : -4]
    return body + zlib.crc32(body).to_bytes(4)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: b"", "is not an XMSS key file"),
        (lambda data: data.hex().encode(), "cannot be kept as text"),
        (lambda data: data[:-1], "does not match its checksum"),
        (lambda data: data.replace(b"\n", b"\r\n"), "does not match its checksum"),
        (lambda data: data[:191] + b"\1" + data[192:], "does not match its checksum"),
        (lambda data: rewritten(data, 17, 2), "version 2, which needs a later"),
        (lambda data: rewritten(data[:300], 17, 1), "is not as long as a key"),
    ],
)
def test_a_key_file_that_is_not_whole_is_left_alone(litepqc, key, change, cause):
    key.write_bytes(changed := change(key.read_bytes()))
    assert cause in litepqc(SIGN, fail=True)
    assert key.read_bytes() == changed


def test_mistakes_are_named_and_cost_no_index(litepqc, key):
    litepqc(f"{SIGN} --skip-to 1")
    before = key.read_bytes()
    for line, cause in [
        (SIGN, "exists; use --force"),
        (f"{SIGN} --force --skip-to 1", "has left are 2 to 15"),
        (f"{SIGN} --force --skip-to 16", "has left are 2 to 15"),
        (f"{SIGN} --force --params xmss-sha2_10_256", "not for XMSS-SHA2_10_256"),
        (f"{SIGN} --force --params XMSS-SHAKE256_10_256", "_10_256 is not supported"),
        ("sign --sk sk --message text --signature sk --force", "would overwrite the input"),
        ("sign --sk sk --message none --signature new", "No such file"),
        ("sign --sk sk --message . --signature new", "is a folder"),
        ("sign --sk pk --message text --signature new", "is not an XMSS key file"),
        ("sign --sk sk --message text --signature no/new", "does not exist"),
        (VERIFY.replace("signature sig", "signature pk"), "the signature has 68 bytes"),
        (f"{VERIFY} --params XMSS-SHA2_10_256", "is not that of XMSS-SHA2_10_256"),
        (f"{VERIFY} --params FrodoKEM-640-AES", "makes no signatures"),
        (f"encap --params {TOY.name} --pk pk --ct ct --ss ss", "is not a KEM"),
        ("keygen --params XMSSMT-SHA2_40/2_256 --pk a --sk b", "take 128 MiB"),
        (f"kat --params {TOY.name}", "no published known answer"),
    ]:
        assert cause in litepqc(line, fail=True), line
    assert "cannot open" in litepqc(f"{SIGN} --force", fail=True, device="/dev/none")
    copy = f"convert --sk sk --params {TOY.name} --format hex --output copy"
    assert "a copy repeats its indices" in litepqc(copy, fail=True, device=None)
    assert key.read_bytes() == before


def test_a_key_with_two_names_is_signed_with_only_if_they_stay_one_file(litepqc, key):
    Path("soft").symlink_to(key)
    litepqc(SIGN.replace("--sk sk", "--sk soft"))
    assert (Path("soft").is_symlink(), next_index(key)) == (True, 1)
    Path("hard").hardlink_to(key)
    assert "hard link" in litepqc(f"{SIGN} --force", fail=True)


@pytest.mark.parametrize(
    ("name", "dialect", "prefix"),
    [
        ("XMSS-SHA2_16_256", "", "3053300a06082b06010505070622034500"),
        ("XMSSMT-SHA2_20/4_256", "--dialect rfc9802", "3053300a06082b06010505070623034500"),
        ("XMSS-SHA2_16_256", "--dialect botan", "3056300b060904007f000f01010d000347000444"),
        ("XMSSMT-SHA2_20/4_256", "--dialect botan", "3056300b060904007f000f01010e000347000444"),
    ],
)
def test_a_pem_has_the_published_form_and_tells_the_family(litepqc, name, dialect, prefix):
    Path("pk").write_bytes(raw := PARAMETER_SETS[name].identifier.to_bytes(4) + bytes(range(64)))
    litepqc(f"convert --pk pk --params {name} --format pem {dialect} --output pem", device=None)
    _, *body, _ = Path("pem").read_text().splitlines()
    assert base64.b64decode("".join(body)) == bytes.fromhex(prefix) + raw
    assert litepqc("convert --pk pem --format raw --output raw", device=None)["params"] == name
    assert Path("raw").read_bytes() == raw


@pytest.mark.parametrize("command", ["keygen", "sign"])
def test_the_help_warns_of_rewinding(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    text = " ".join(capsys.readouterr().out.split())
    assert "rewinds the index" in text
    assert "no conformance with SP 800-208" in text
