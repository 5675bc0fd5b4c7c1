"""ML-KEM's files and checks of keys, with no engine."""

import base64
from hashlib import sha3_256
from pathlib import Path
from random import Random

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mlkem

from litepqc.cores.mlkem.params import PARAMETER_SETS, TOY_SETS
from litepqc.soc.schemes.mlkem import plain_model
from litepqc.sw.host import InputError
from litepqc.sw.host.cli import choices
from litepqc.sw.host.keyfiles import readers
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.files import File
from litepqc.sw.host.keyfiles.formats import decode
from litepqc.sw.host.schemes import find_set
from litepqc.sw.host.schemes.soundness import check_public_key, check_secret_key
from tests.sw.kems import flipped, unreduced
from tests.sw.samples import armoured, certificate, der, export, private_key_info, public_key_info

NAME, OID, SEED = "ML-KEM-768", "2.16.840.1.101.3.4.4.2", Random(0).randbytes(64)
PARAMS = PARAMETER_SETS[NAME]
PK, SK, CT, _ = plain_model.exchange(PARAMS, SEED, bytes(32))
OTHER_PK, OTHER_SK = plain_model.key_pair(PARAMS, bytes(64))
SEED_ALONE, BOTH = der(0x80, SEED), der(0x30, der(4, SEED), der(4, SK))
CONVERT, NO_DEVICE = "convert --output out --force", "--device no-such-port --ss out"


def pkcs8(inner, *more):
    return private_key_info(OID, inner, *more)


def rehashed(key):
    return key[:-64] + sha3_256(key[PARAMS.vector_bytes : -64]).digest() + key[-32:]


@pytest.mark.parametrize("name", ["mlkem768", "ML_KEM_768", "MLKEM-768", "ML KEM 768"])
def test_a_misspelt_name_gets_the_right_one(name):
    assert find_set("ml-kem-768") is PARAMS
    with pytest.raises(InputError, match=rf"mean {NAME}\?\); the sets of ML-KEM are ML-KEM-512"):
        find_set(name)


@pytest.mark.parametrize(("number", "params"), list(enumerate(PARAMETER_SETS.values(), 1)))
def test_sizes_tell_a_raw_key_and_each_set_has_nists_identifier(command_line, number, params):
    public_key, secret_key = plain_model.key_pair(params, SEED)
    dotted = f"{OID[:-1]}{number}"
    said = command_line(f"{CONVERT} --pk pk --format der", pk=public_key)
    assert said == f"{params.name}: made out\n"
    assert Path("out").read_bytes() == public_key_info(dotted, public_key)
    assert "lacks the key's seed" in command_line(f"{CONVERT} --sk sk --format der", sk=secret_key)
    assert Path("out").read_bytes() == private_key_info(dotted, der(4, secret_key))


@pytest.mark.parametrize(
    ("data", "key", "seed"),
    [
        (pkcs8(SEED_ALONE), SEED, SEED),
        (pkcs8(SEED_ALONE, der(0x81, b"\0", PK)), SEED, SEED),
        (pkcs8(BOTH), SK, SEED),
        (pkcs8(SEED), SEED, None),
        (pkcs8(der(4, SEED)), SEED, None),
        (pkcs8(SK), SK, None),
        (pkcs8(der(4, SK)), SK, None),
        (pkcs8(der(4, SK + PK)), SK, None),
    ],
    ids=range(8),
)
def test_every_layout_of_a_secret_key_is_read(data, key, seed):
    for form in (data, armoured("PRIVATE KEY", data).encode(), base64.b64encode(data)):
        found = decode(form, FileKind.SECRET_KEY)
        assert (found.data, found.seed, found.params) == (key, seed, PARAMS)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pkcs8(der(0x30, der(4, SEED), der(4, OTHER_SK))), "not the one that its seed gives"),
        (pkcs8(der(0x30, der(4, SEED), der(4, flipped(SK, -1)))), "not the one that its seed"),
        (pkcs8(der(0x30, der(4, SEED), der(4, SK[1:]))), "has 2399 bytes; expected 2400"),
        (pkcs8(der(0x30, der(4, SEED[:32]), der(4, SK))), "its seed has 32 bytes; expected 64"),
        (pkcs8(der(0x80, SK)), "its seed has 2400 bytes"),
        (pkcs8(SEED_ALONE, der(0x81, b"\0", OTHER_PK)), "is not the one inside that key"),
        (SEED, "whether it is for ML-KEM-512, ML-KEM-768 or ML-KEM-1024; name its set"),
        (SEED[:32].hex(), "read as hex, the secret key has 32 bytes"),
        (SK[:-1], "expected 1632 (ML-KEM-512) or 2400 (ML-KEM-768) or 3168 (ML-KEM-1024)"),
        (PK, "That is the size of a public key of ML-KEM-768"),
        (armoured("KYBER768 PRIVATE KEY", SK), "a PEM block of another kind"),
    ],
    ids=range(11),
)
def test_a_wrong_file_is_named_even_if_it_is_unchecked(command_line, data, cause):
    said = command_line(f"decap --sk sk --ct ct {NO_DEVICE} --unchecked", 1, sk=data, ct=CT)
    assert "--sk sk: " in said
    assert cause in said


def test_convert_keeps_the_seed_and_expands_it_only_if_it_must(command_line, monkeypatch):
    expansions = []
    monkeypatch.setattr(choices, "expanded", lambda *asked: expansions.append(asked) or SK)
    for source, options, expected, expands in [
        (pkcs8(BOTH), "der", pkcs8(SEED_ALONE), False),
        (pkcs8(BOTH), "der --dialect openssl", pkcs8(BOTH), False),
        (pkcs8(BOTH), "raw", SK, False),
        (SEED, f"der --params {NAME}", pkcs8(SEED_ALONE), False),
        (SEED.hex(), f"der --params {NAME} --dialect openssl", pkcs8(BOTH), True),
        (pkcs8(SEED_ALONE), "raw", SK, True),
    ]:
        expansions.clear()
        said = command_line(f"{CONVERT} --sk sk --format {options}", sk=source)
        assert (Path("out").read_bytes(), expansions) == (expected, [(SEED, PARAMS)] * expands)
        assert ("and not the seed" in said) == (options == "raw")
    line = f"{CONVERT} --sk sk --format pem --dialect cryptography"
    assert "--sk sk: the secret key lacks its seed" in command_line(line, 1, sk=SK)


def test_pem_is_byte_for_byte_that_of_cryptography(command_line):
    key, pem = mlkem.MLKEM768PrivateKey.from_seed_bytes(SEED), serialization.Encoding.PEM
    command_line(f"{CONVERT} --sk sk --format pem", sk=pkcs8(BOTH))
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    assert Path("out").read_bytes() == key.private_bytes(pem, *plain)
    command_line(f"{CONVERT} --pk pk --format pem", pk=export(PK, "PUBLIC", NAME))
    info = serialization.PublicFormat.SubjectPublicKeyInfo
    assert Path("out").read_bytes() == key.public_key().public_bytes(pem, info)


def test_a_certificate_that_has_the_size_of_a_key_is_still_a_certificate(tmp_path):
    small, dotted = PARAMETER_SETS["ML-KEM-512"], f"{OID[:-1]}1"
    key = plain_model.key_pair(small, SEED)[0]
    signed = certificate(dotted, key)[4:-11]  # Without its header and its signature.
    spare = PARAMS.public_key_bytes - len(signed) - 7
    (tmp_path / "pk").write_bytes(whole := der(0x30, signed, der(3, bytes(spare))))
    assert len(whole) == PARAMS.public_key_bytes
    found, params = readers.key(File("--pk", str(tmp_path / "pk")), FileKind.PUBLIC_KEY, None)
    assert (found.data, params) == (key, small)


@pytest.mark.parametrize("flag", ["", "--unchecked"])
def test_no_option_gets_a_key_past_the_standards_checks(command_line, flag):
    said = command_line(f"encap --pk pk --ct new {NO_DEVICE} {flag}", 1, pk=unreduced(PK, 1149))
    assert "--pk pk: the public key is damaged" in said
    assert said.endswith("not below 3329, at byte 1,149\n")
    said = command_line(f"decap --sk sk --ct ct {NO_DEVICE} {flag}", 1, sk=flipped(SK, -33), ct=CT)
    assert "--sk sk: the secret key is damaged" in said
    assert said.endswith("does not have the hash that it holds\n")


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        (OTHER_SK[:1152] + SK[1152:], "does not belong to its public key"),
        (bytes(1152) + SK[1152:], "does not belong to its public key"),
        (rehashed(flipped(SK, 2 * 1152 - 3)), "does not belong to its public key"),
        (unreduced(SK), "its vector s has a coefficient that is not below"),
        (rehashed(unreduced(SK, 1152)), "its public key has a coefficient that is not below"),
    ],
    ids=range(5),
)
def test_a_key_that_only_the_host_finds_fault_with_can_be_used_unchecked(command_line, key, cause):
    line = f"decap --sk sk --ct ct {NO_DEVICE}"
    said = command_line(line, 1, sk=key, ct=CT)
    assert cause in said
    assert "--unchecked" in said
    assert "no-such-port" in command_line(f"{line} --unchecked", 1)


@pytest.mark.parametrize("params", [*TOY_SETS.values(), *PARAMETER_SETS.values()], ids=str)
def test_real_keys_pass_until_a_bit_flips(params):
    rng = Random(0)
    for _ in range(4):
        public_key, secret_key = plain_model.key_pair(params, rng.randbytes(64))
        check_public_key(public_key, params)
        check_secret_key(secret_key, params)
        for span in list(params.secret_key_fields.values())[:3] * 2:
            damaged = flipped(secret_key, rng.choice(span), 1 << rng.randrange(8))
            with pytest.raises(InputError, match="damaged"):
                check_secret_key(damaged, params)


def test_a_public_key_and_a_ciphertext_of_one_size_are_not_mixed_up(command_line):
    params = PARAMETER_SETS["ML-KEM-1024"]
    pk, sk, ct, _ = plain_model.exchange(params, SEED, bytes(32))
    assert "may be a ciphertext" in command_line(f"encap --pk ct --ct new {NO_DEVICE}", 1, ct=ct)
    for key in (sk, SEED):
        line = f"decap --params {params.name} --sk sk --ct pk {NO_DEVICE}"
        assert "--ct pk: holds the public key" in command_line(line, 1, sk=key, pk=pk)
