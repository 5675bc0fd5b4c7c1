import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from litepqc.cores.mceliece.params import PARAMETER_SETS, ParameterSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.formats import Encoder, decode
from tests.sw.samples import PK, SK, armoured, der, private_key_info, public_key_info

ISO, OLDER, BOTAN = "1.0.18033.2.2.6", "1.3.6.1.4.1.22554.5.1", "1.3.6.1.4.1.25258.1.18"


@pytest.mark.parametrize(
    ("name", "dotted"),
    [
        ("mceliece348864", f"{OLDER}.1"),
        ("mceliece348864f", f"{OLDER}.2"),
        ("mceliece460896", f"{ISO}.1"),
        ("mceliece6688128f", f"{ISO}.6"),
        ("mceliece6960119pc", f"{ISO}.11"),
        ("mceliece8192128pcf", f"{ISO}.16"),
    ],
)
def test_pem_has_the_documented_bytes(name, dotted):
    encoder = Encoder("pem", PARAMETER_SETS[name])
    public = armoured("PUBLIC KEY", public_key_info(dotted, SK))
    inner = der(4, SK) if dotted.startswith(ISO) else SK
    assert encoder.public_key(SK).decode() == public
    assert encoder.secret_key(SK).decode() == armoured(
        "PRIVATE KEY", private_key_info(dotted, inner)
    )


def parts_of(key, params):
    return [der(4, key[span.start : span.stop]) for span in params.code.secret_key_fields.values()]


@pytest.mark.parametrize(
    ("dialect", "name", "dotted"),
    [
        ("iso", "mceliece460896f", f"{ISO}.2"),
        ("botan", "mceliece460896f", f"{OLDER}.4"),
        ("botan", "mceliece6960119pcf", f"{BOTAN}.4"),
        ("bouncycastle", "mceliece348864", f"{OLDER}.1"),
    ],
)
def test_a_dialect_chooses_the_identifier_and_the_layout(dialect, name, dotted):
    params = PARAMETER_SETS[name]
    key, encoder = PK[: params.code.secret_key_bytes], Encoder("der", params, dialect)
    in_parts = der(0x30, der(2, b"\0"), *parts_of(key, params))
    inner = {"iso": der(4, key), "botan": key, "bouncycastle": in_parts}[dialect]
    assert encoder.public_key(key) == public_key_info(dotted, key)
    assert encoder.secret_key(key) == private_key_info(dotted, inner)


@pytest.mark.parametrize(
    ("dialect", "name", "message"),
    [
        ("iso", "mceliece348864", "in the dialect iso; use --dialect botan or bouncycastle$"),
        ("botan", "mceliece460896pc", "use --dialect iso$"),
        ("bouncycastle", "mceliece6688128pc", "use --dialect iso or botan$"),
        ("botan", "mceliece348864pc", "use --format raw or hex"),
        ("java", "mceliece348864", "unknown dialect 'java'"),
    ],
)
def test_a_dialect_refuses_a_set_that_it_cannot_name(dialect, name, message):
    with pytest.raises(InputError, match=message):
        Encoder("pem", PARAMETER_SETS[name], dialect)


@pytest.mark.parametrize("name", [name for name in PARAMETER_SETS if "348864pc" not in name])
def test_pem_tells_every_set_that_has_an_identifier(name):
    params = PARAMETER_SETS[name]
    key = PK[: params.code.secret_key_bytes]
    found = decode(Encoder("pem", params).secret_key(key), FileKind.SECRET_KEY)
    assert (found.data, found.params) == (key, params)


@pytest.mark.parametrize(
    ("dotted", "name"),
    [
        (f"{OLDER}.3", "mceliece460896"),
        (f"{OLDER}.10", "mceliece8192128f"),
        (f"{BOTAN}.1", "mceliece6688128pc"),
        (f"{BOTAN}.4", "mceliece6960119pcf"),
    ],
)
def test_other_libraries_identifiers_and_wrappings_are_read(dotted, name):
    params = PARAMETER_SETS[name]
    key = PK[: params.code.secret_key_bytes]
    parts = parts_of(key, params)
    version, public = der(2, b"\0"), der(0x30, der(4, b"public"))
    for inner in (key, der(4, key), der(0x30, version, *parts), der(0x30, version, *parts, public)):
        found = decode(private_key_info(dotted, inner, der(0xA0)), FileKind.SECRET_KEY)
        assert (found.data, found.params) == (key, params)


def test_a_public_key_may_be_wrapped():
    for inner in (PK, der(4, PK), der(0x30, der(4, PK))):
        assert decode(public_key_info(f"{OLDER}.1", inner), FileKind.PUBLIC_KEY).data == PK


def test_other_keys_are_named():
    form = serialization.PrivateFormat
    key = ec.derive_private_key(7, ec.SECP256R1())
    plain, locked = serialization.NoEncryption(), serialization.BestAvailableEncryption(b"word")
    for kept, message in [
        ((form.PKCS8, plain), r"another algorithm \(1.2.840.10045.2.1\)"),
        ((form.PKCS8, locked), "an encrypted secret key"),
        ((form.TraditionalOpenSSL, locked), r"another kind \(EC PRIVATE KEY\)"),
        ((form.OpenSSH, plain), r"another kind \(OPENSSH PRIVATE KEY\)"),
    ]:
        with pytest.raises(InputError, match=message):
            decode(key.private_bytes(serialization.Encoding.PEM, *kept), FileKind.SECRET_KEY)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (public_key_info(f"{OLDER}.1", SK), "holds a public key, not a secret key"),
        (private_key_info(f"{ISO}.1", SK), r"has 6492 bytes; expected 13608 \(mceliece460896\)"),
        (private_key_info(f"{OLDER}.1", SK)[:-48], "the PEM at line 1 is damaged or truncated"),
    ],
    ids=["kind", "size", "cut"],
)
def test_a_pem_must_hold_what_it_says(data, message):
    with pytest.raises(InputError, match=message):
        decode(armoured("PRIVATE KEY", data).encode(), FileKind.SECRET_KEY)


def test_a_set_without_an_identifier_cannot_be_pem():
    params = ParameterSet("own", PARAMETER_SETS["mceliece348864"].code)
    assert Encoder("hex", params).secret_key(b"\xab") == b"ab\n"
    with pytest.raises(InputError, match="own has no identifier for PEM"):
        Encoder("pem", params)
