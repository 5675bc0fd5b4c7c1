"""Every set of ML-KEM through the SoC: outside vectors, `kat`, and three other libraries.

LITEPQC_CCTV may name a checkout of C2SP's CCTV, and LITEPQC_ACVP the folder gen-val/json-files of
NIST's ACVP server.
"""

import gzip
import json
import os
import re
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mlkem

from litepqc.cores.mlkem.interface import Operation, Status
from litepqc.cores.mlkem.params import PARAMETER_SETS
from litepqc.soc.schemes.mlkem import plain_model
from litepqc.soc.toolchain import conda, tools
from litepqc.soc.toolchain.cache import cached
from litepqc.sw.host import InputError
from litepqc.sw.host.schemes.mlkem import kat
from litepqc.sw.host.schemes.soundness import check_public_key
from tests import vectors
from tests.sw.kems import flipped
from tests.sw.lines import Terminal, exported

SETS = [
    pytest.param(params, id=name, marks=[] if name == "ML-KEM-768" else pytest.mark.slow)
    for name, params in PARAMETER_SETS.items()
]


@pytest.fixture(scope="module", params=SETS)
def params(request):
    """Its scope keeps the tests of one set together, so that they share a simulator."""
    return request.param


@pytest.fixture
def litepqc(params, serve, command_line):
    def run(line, **contents):
        return json.loads(command_line(f"{line} --device {serve(params.name)} --json", **contents))

    return run


def folder_in(variable):
    return Path(os.environ.get(variable) or pytest.skip(f"no such vectors: set {variable}"))


def same(*names):
    return len({Path(name).read_bytes() for name in names}) == 1


def test_every_record_and_altered_ciphertext_of_the_reference(params, connect):
    reference, device, made = vectors.load(params.name), connect(params.name), []
    for record in reference["records"]:
        keys = device.keygen(params, seed := bytes.fromhex(record["seed"]))
        sent = device.encap(keys.public_key, None, bytes.fromhex(record["encap_random"]))
        found = {"pk": keys.public_key, "sk": keys.secret_key, "ct": sent.ciphertext}
        for name, data in found.items():
            assert sha256(data).hexdigest() == record[f"{name}_sha256"], name
        assert sent.shared_secret.hex() == record["ss"]
        made.append((keys.secret_key, seed, sent.ciphertext))
    valid = [{"record": k, "flip": [], **each} for k, each in enumerate(reference["records"])]
    for case in valid + reference["decaps"]:
        secret_key, seed, ciphertext = made[case["record"]]
        ciphertext = vectors.flipped(ciphertext, case["flip"])
        assert device.decap(secret_key, ciphertext).shared_secret.hex() == case["ss"]
        assert device.decap(seed, ciphertext, params).shared_secret.hex() == case["ss"]


def test_kat_gives_the_published_digest_and_the_self_test_passes(params, litepqc):
    assert litepqc(f"kat --params {params.name}")["sha256"] == kat.FIRST[params.name]
    assert litepqc("selftest")["code"] == params.name


@pytest.mark.slow
def test_kat_gives_the_published_digest_of_all_records(params, litepqc):
    assert litepqc(f"kat --params {params.name} --all")["sha256"] == kat.ALL[params.name]


def test_the_console_checks_and_imports_a_converted_key(params, serve, command_line):
    seed, line = bytes(range(64)), "convert --sk sk --output pasted --format console --force"
    public_key, secret_key = plain_model.key_pair(params, seed)
    with Terminal(serve(params.name)) as terminal:
        for key, said in [(flipped(secret_key, 0), "is damaged"), (secret_key, "imported")]:
            command_line(f"{line} --unchecked", sk=key)
            assert said in terminal.attach().type(f"import sk\r{Path('pasted').read_text()}")
        assert exported(terminal.command("export pk")) == public_key
        terminal.command("zeroize")


def test_raw_keys_and_ciphertexts_cross_both_ways_with_pqcrypto(params, connect):
    theirs = import_module(f"pqcrypto.kem.{params.name.lower().replace('-', '_')}")
    device = connect(params.name)
    ours = device.keygen(params)
    for public_key, secret_key in [(ours.public_key, ours.secret_key), theirs.keygen()]:
        ciphertext, secret = theirs.encaps(public_key)
        assert device.decap(secret_key, ciphertext).shared_secret == secret
        sent = device.encap(public_key)
        assert theirs.decaps(secret_key, sent.ciphertext) == sent.shared_secret


def test_pem_and_ciphertexts_cross_both_ways_with_cryptography(params, litepqc):
    kind = getattr(mlkem, f"{params.name.replace('-', '')}PrivateKey", None)
    theirs, pem = (kind or pytest.skip("it lacks the set")).generate(), serialization.Encoding.PEM
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    info = serialization.PublicFormat.SubjectPublicKeyInfo
    Path("3.sk").write_bytes(theirs.private_bytes(pem, *plain))
    Path("3.pk").write_bytes(theirs.public_key().public_bytes(pem, info))
    litepqc(f"keygen --params {params.name} --format pem --pk 0.pk --sk 0.sk")
    litepqc(f"keygen --params {params.name} --format pem --pk {{}}.pk --sk {{}}.sk --count 2")
    halves = set()
    for k in range(4):
        secret_key = serialization.load_pem_private_key(Path(f"{k}.sk").read_bytes(), None)
        secret, ct = serialization.load_pem_public_key(Path(f"{k}.pk").read_bytes()).encapsulate()
        litepqc(f"decap --sk {k}.sk --ct ct --ss ss --force", ct=ct)
        assert Path("ss").read_bytes() == secret
        litepqc(f"encap --pk {k}.pk --ct ct --ss ss --force")
        assert secret_key.decapsulate(Path("ct").read_bytes()) == Path("ss").read_bytes()
        halves |= {secret_key.private_bytes_raw()[start : start + 32] for start in (0, 32)}
    assert len(halves) == 8


@pytest.mark.slow
@pytest.mark.parametrize("dialect", ["cryptography", "openssl"])
def test_pem_and_ciphertexts_cross_both_ways_with_openssl(params, dialect, litepqc, command_line):
    package = "openssl 3.5.*"
    folder = cached("tools", [package], lambda to: conda.install(to, [package], "it is a test's"))

    def openssl(line):
        tools.run("OpenSSL", [folder / "bin" / "openssl", *line.split()], Path())

    litepqc(
        f"keygen --params {params.name} --pk our.pk --sk our.sk --format pem --dialect {dialect}"
    )
    openssl(f"genpkey -algorithm {params.name} -out their.sk -outpubkey their.pk")
    for owner in ("our", "their"):
        openssl(f"pkeyutl -encap -pubin -inkey {owner}.pk -out ct -secret sent")
        litepqc(f"decap --sk {owner}.sk --ct ct --ss received --force")
        assert same("sent", "received")
        litepqc(f"encap --pk {owner}.pk --ct ct --ss sent --force")
        openssl(f"pkeyutl -decap -inkey {owner}.sk -in ct -secret received")
        assert same("sent", "received")
    openssl("pkey -in our.sk -out again.sk")
    command_line("convert --sk our.sk --output both.sk --format pem --dialect openssl")
    assert same("again.sk", "both.sk")


@pytest.mark.parametrize("kind", ["unluckysample", "strcmp", "intermediate"])
def test_the_cases_of_cctv(params, kind, connect):
    """Their keys are from the standard's draft, which derives another key from a seed."""
    text = (folder_in("LITEPQC_CCTV") / "ML-KEM" / kind / f"{params.name}.txt").read_text()
    case = {k: bytes.fromhex(v) for k, v in re.findall(r"(?m)^(ek|dk|m|c|K) = (\w+)$", text)}
    device = connect(params.name)
    assert device.decap(case["dk"], case["c"]).shared_secret == case["K"]
    if kind != "strcmp":
        sent = device.encap(case["ek"], None, case["m"])
        assert (sent.ciphertext, sent.shared_secret) == (case["c"], case["K"])


@pytest.mark.slow
def test_both_the_host_and_the_engine_refuse_every_bad_key_of_cctv(params, connect):
    path = folder_in("LITEPQC_CCTV") / "ML-KEM" / "modulus" / f"{params.name}.txt.gz"
    keys = [bytes.fromhex(line) for line in gzip.decompress(path.read_bytes()).decode().split()]
    assert keys
    with connect(params.name)._kem(params) as client:
        for key in keys:
            with pytest.raises(InputError, match="not below 3329"):
                check_public_key(key, params)
            client.write_public_key(key)
            assert client.run(Operation.ENCAP, params, bytes(32), True).status is Status.BAD_KEY


def cases_of_acvp(params):
    for mode in ("keyGen", "encapDecap"):
        path = folder_in("LITEPQC_ACVP") / f"ML-KEM-{mode}-FIPS203" / "internalProjection.json"
        for group in json.loads(path.read_text())["testGroups"]:
            for case in group["tests"] * (group["parameterSet"] == params.name):
                fields = group | case
                names = {"d", "z", "ek", "dk", "m", "c", "k"} & set(fields)
                yield fields | {name: bytes.fromhex(fields[name]) for name in names}


@pytest.mark.slow
def test_the_cases_of_acvp(params, connect):
    """Of key generation, encapsulation and decapsulation."""
    cases, device = list(cases_of_acvp(params)), connect(params.name)
    assert cases
    for case in cases:
        match case.get("function"):
            case None:
                keys = device.keygen(params, case["d"] + case["z"])
                assert (keys.public_key, keys.secret_key) == (case["ek"], case["dk"])
            case "encapsulation":
                sent = device.encap(case["ek"], params, case["m"])
                assert (sent.ciphertext, sent.shared_secret) == (case["c"], case["k"])
            case "decapsulation":
                assert device.decap(case["dk"], case["c"]).shared_secret == case["k"]
