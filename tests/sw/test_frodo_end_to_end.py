"""Every set of FrodoKEM through the SoC: the reference's vectors, `kat`, and Bouncy Castle."""

import json
import re
import subprocess
from hashlib import sha256
from pathlib import Path

import pytest

from litepqc.cores.frodo.params import PARAMETER_SETS
from litepqc.sw.host.cli import main
from litepqc.sw.host.schemes.frodo import kat
from tests import vectors
from tests.sw.java import with_bouncy_castle

PROFILE = "balanced"
USUAL = "FrodoKEM-640-SHAKE"
SETS = [
    pytest.param(params, id=name, marks=[] if name == USUAL else pytest.mark.slow)
    for name, params in sorted(PARAMETER_SETS.items(), key=lambda item: item[1].code_name)
]
PACKAGES = {
    "iso": ("1.87", ["crypto.generators", "crypto.kems", "crypto.params", "crypto.util"]),
    "bouncycastle": ("1.84", ["pqc.crypto.frodo", "pqc.crypto.util"]),
}


@pytest.fixture(scope="module", params=SETS)
def params(request):
    """Its scope keeps the tests of one set together, so that they share a simulator."""
    return request.param


@pytest.fixture
def litepqc(params, serve, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(line):
        port = serve(params.name, PROFILE)
        status, streams = main([*line.split(), "--device", port, "--json"]), capfd.readouterr()
        assert status == 0, streams
        return json.loads(streams.out)

    return run


def test_every_record_and_altered_ciphertext_of_the_reference(params, connect):
    reference, device = vectors.load(params.name), connect(params.name, PROFILE)
    made, cycles = [], set()
    for record in reference["records"]:
        keys = device.keygen(params, bytes.fromhex(record["seed"]))
        sent = device.encap(keys.public_key, params, bytes.fromhex(record["encap_random"]))
        found = {"pk": keys.public_key, "sk": keys.secret_key, "ct": sent.ciphertext}
        for name, data in found.items():
            assert sha256(data).hexdigest() == record[f"{name}_sha256"], name
        assert sent.shared_secret.hex() == record["ss"]
        made.append((keys.secret_key, sent.ciphertext))
    valid = [
        {"name": "valid", "record": index, "flip": [], "ss": record["ss"]}
        for index, record in enumerate(reference["records"])
    ]
    for case in valid + reference["decaps"]:
        secret_key, ciphertext = made[case["record"]]
        received = device.decap(secret_key, vectors.flipped(ciphertext, case["flip"]), params)
        assert received.shared_secret.hex() == case["ss"], case["name"]
        cycles.add((received.load_cycles, received.cycles))
    assert len(cycles) == 1


def test_kat_gives_the_published_digest(params, litepqc):
    assert litepqc(f"kat --params {params.name}")["sha256"] == kat.FIRST[params.name]


@pytest.mark.slow
def test_kat_gives_the_published_digest_of_all_records(params, litepqc):
    assert litepqc(f"kat --params {params.name} --all")["sha256"] == kat.ALL[params.name]


def test_the_self_test_passes_and_a_kept_key_tells_the_set(params, litepqc):
    assert litepqc("selftest")["code"] == params.code_name
    litepqc(f"keygen --params {params.name} --pk pk --format pem")
    litepqc("encap --pk pk --ct ct --ss sent")
    try:
        assert litepqc("decap --ct ct --ss received")["params"] == params.name
    finally:
        litepqc("zeroize")
    assert Path("received").read_bytes() == Path("sent").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("dialect", PACKAGES)
def test_keys_and_ciphertexts_cross_both_ways_with_bouncy_castle(
    params, dialect, litepqc, tmp_path
):
    """Version 1.84 has only the `e` forms, under the names that they had in round 3."""
    newer = dialect == "iso"
    if params.lattice.n == 640 if newer else not params.ephemeral:
        pytest.skip("this version lacks the set")
    command, source = with_bouncy_castle(*PACKAGES[dialect], "FrodoUser.java", tmp_path)
    if not newer:
        source.write_text(re.sub(r"FrodoKEM(?=Key|P)", "Frodo", source.read_text()))
    their_name = (params.name if newer else params.code_name).lower().replace("-", "")

    def bouncy_castle(*lines):
        script = "".join(f"{line}\n" for line in lines)
        ran = subprocess.run(command, input=script, capture_output=True, text=True, timeout=900)
        assert ran.stdout.splitlines() == ["done"] * len(lines), ran.stderr

    litepqc(
        f"keygen --params {params.name} --pk our.pk --sk our.sk --format pem --dialect {dialect}"
    )
    bouncy_castle(f"keygen {their_name} their.pk their.sk")
    for owner in ("our", "their"):
        litepqc(f"encap --pk {owner}.pk --ct {owner}.a --ss {owner}.a.sent")
        bouncy_castle(
            f"decap {owner}.sk {owner}.a {owner}.a.received",
            f"encap {owner}.pk {owner}.b {owner}.b.sent",
        )
        litepqc(f"decap --sk {owner}.sk --ct {owner}.b --ss {owner}.b.received")
        for ciphertext in (f"{owner}.a", f"{owner}.b"):
            sent = Path(f"{ciphertext}.sent").read_bytes()
            assert len(sent) == params.shared_secret_bytes
            assert Path(f"{ciphertext}.received").read_bytes() == sent
