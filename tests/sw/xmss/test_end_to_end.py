"""The standard's sets through the SoC: the reference's vectors, `kat`, Bouncy Castle and Botan."""

import subprocess
from pathlib import Path

import pytest

from litepqc.cores.xmss.params import PARAMETER_SETS
from litepqc.sage_ref.xmss import signatures
from litepqc.soc.schemes.xmss.one_leaf_key import SEED, one_leaf
from litepqc.sw.host.cli import main
from litepqc.sw.host.schemes.xmss import kat
from tests import vectors
from tests.sw.java import needs, with_bouncy_castle
from tests.sw.xmss.conftest import fresh_key

pytestmark = pytest.mark.slow

USUAL, LAYERED = "XMSS-SHA2_10_256", "XMSSMT-SHA2_20/4_256"
PACKAGES = ["pqc.jcajce.provider", "pqc.jcajce.spec", "util.io.pem"]


@pytest.fixture
def port(serve, name):
    return serve(name, "small")


@pytest.mark.parametrize(
    ("name", "suffix"),
    [
        *((name, "") for name in (USUAL, "XMSS-SHA2_16_256", "XMSSMT-SHA2_20/2_256", LAYERED)),
        (LAYERED, ".borders"),
    ],
)
def test_every_key_and_signature_of_the_reference(name, suffix, connect, key):
    device = connect(name, "small")
    signs = PARAMETER_SETS[name].tree_height <= 10
    for record in vectors.load(name.replace("/", "-") + suffix)["records"]:
        public_key = bytes.fromhex(record["pk"])
        if signs:
            keys = device.keygen(name, bytes.fromhex(record["seed"]))
            assert keys.public_key == public_key
            key.write_bytes(keys.secret_key)
        for case in sorted(record["signatures"], key=lambda case: case["index"]):
            message, signature = bytes.fromhex(case["message"]), bytes.fromhex(case["signature"])
            assert device.verify(public_key, message, signature)
            assert not device.verify(public_key, message, vectors.flipped(signature, [(-1, 1)]))
            if signs:
                assert device.sign(key, message, skip_to=case["index"]).signature == signature


@pytest.mark.ci
@pytest.mark.parametrize("name", [LAYERED])
def test_kat_gives_the_published_digests_and_the_self_test_passes(name, litepqc):
    assert litepqc(f"kat --params {name}")["shake128"] == kat.PUBLISHED[name].split()
    assert litepqc("selftest")["passed"]


@pytest.mark.parametrize("name", ["XMSS-SHA2_20_256", "XMSSMT-SHA2_60/3_256"])
def test_a_set_whose_trees_fit_no_memory_is_verified_all_the_same(name, key, capfd):
    params = PARAMETER_SETS[name]
    known = one_leaf(params)
    signature = known.signature[-params.signature_bytes :]
    assert signatures.verify(params, known.public_key, SEED, signature)
    for file, contents in {"pk": known.public_key, "text": SEED, "sig": signature}.items():
        Path(file).write_bytes(contents)
    line = "verify --pk pk --message text --signature sig --profile small"
    assert main(line.split()) == 0
    assert name in capfd.readouterr().out


def sign_with_ours(litepqc, name, dialect):
    params = PARAMETER_SETS[name]
    Path("sk").write_bytes(fresh_key(params, SEED))
    Path("raw").write_bytes(signatures.public_key(params, SEED))
    pem = f"convert --params {name} --pk raw --format pem --dialect {dialect} --output pk --force"
    litepqc(pem, device=None)
    litepqc("sign --sk sk --message text --signature sig --skip-to 5")


def output_of(*command):
    return subprocess.run(command, capture_output=True, check=True, timeout=900).stdout


@pytest.mark.parametrize(("version", "dialect"), [("1.87", "rfc9802"), ("1.80", "bouncycastle")])
@pytest.mark.parametrize("name", [USUAL, LAYERED])
def test_signatures_cross_both_ways_with_bouncy_castle(name, version, dialect, litepqc, tmp_path):
    java, _ = with_bouncy_castle(version, PACKAGES, "XmssUser.java", tmp_path)
    params, family = PARAMETER_SETS[name], name.partition("-")[0]
    sign_with_ours(litepqc, name, dialect)
    assert output_of(*java, "verify", family, "pk", "text", "sig") == b"true\n"
    assert output_of(*java, "verify", family, "pk", "raw", "sig") == b"false\n"
    output_of(*java, "sign", f"{params.height}", f"{params.layers}", "pk", "text", "sig")
    assert litepqc("verify --pk pk --message text --signature sig")["params"] == name


@pytest.mark.parametrize("name", [USUAL])
def test_signatures_cross_both_ways_with_botan(name, litepqc):
    needs("botan")
    sign_with_ours(litepqc, name, "botan")
    Path("sig64").write_bytes(output_of("botan", "base64_enc", "sig"))
    assert output_of("botan", "verify", "pk", "text", "sig64") == b"Signature is valid\n"
    assert output_of("botan", "verify", "pk", "raw", "sig64") == b"Signature is invalid\n"
    output_of("botan", "keygen", "--algo=XMSS", f"--params={name}", "--output=theirs")
    Path("pk").write_bytes(output_of("botan", "pkcs8", "--pub-out", "theirs"))
    Path("sig").write_bytes(output_of("botan", "sign", "theirs", "text"))
    assert litepqc("verify --pk pk --message text --signature sig")["valid"]
