"""Our key files in the libraries themselves, as the table in docs/reference/files.md has them."""

import subprocess
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sw.host.cli import main
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.formats import Encoder, decode
from tests.sw.java import needs, with_bouncy_castle

pytestmark = pytest.mark.slow

OLDER_PACKAGES = ["pqc.crypto.cmce", "pqc.crypto.util"]
PACKAGES = {
    "1.80": OLDER_PACKAGES,
    "1.84": OLDER_PACKAGES,
    "1.87": ["crypto.kems", "crypto.params", "crypto.util"],
}


def run(*command, **options):
    return subprocess.run(command, capture_output=True, timeout=900, **options)


def pqcrypto(name):
    return import_module(f"pqcrypto.kem.{name.replace('mceliece', 'mceliece_')}")


@cache
def keys(code):
    """A pair for all four forms: an `f` set makes the same one from a plain key's seed."""
    return pqcrypto(code).keygen()


def pair_of(name):
    return keys(name.removesuffix("f").removesuffix("pc"))


@pytest.fixture
def folders(tmp_path):
    """For each set and each dialect that can name it, a folder with pk.der and sk.der."""
    made = {}
    for name, params in PARAMETER_SETS.items():
        for dialect in (None, "iso", "botan", "bouncycastle"):
            with suppress(InputError):
                encoder = Encoder("der", params, dialect)
                made[name, dialect] = folder = tmp_path / f"{name}-{dialect}"
                folder.mkdir()
                (folder / "pk.der").write_bytes(encoder.public_key(pair_of(name)[0]))
                (folder / "sk.der").write_bytes(encoder.secret_key(pair_of(name)[1]))
    return made


def assert_holds(path, kind, name):
    found = decode(path.read_bytes(), kind)
    assert (found.data, found.params.name) == (pair_of(name)[kind is FileKind.SECRET_KEY], name)


@pytest.mark.parametrize("version", PACKAGES)
def test_bouncy_castle(version, folders, tmp_path):
    command, _ = with_bouncy_castle(version, PACKAGES[version], "KeyUser.java", tmp_path)
    ran = run(*command, *folders.values(), text=True)
    assert ran.returncode == 0, ran.stderr

    for (name, dialect), folder in folders.items():
        iso = dialect == "iso" or (dialect is None and "348864" not in name)
        public = iso if version == "1.87" else not iso and "pc" not in name
        secret = iso if version == "1.87" else dialect == "bouncycastle"
        opened = (folder / "their.pk").exists(), (folder / "their.sk").exists()
        assert opened == (public, secret), (name, dialect, ran.stdout)
        if public:
            assert_holds(folder / "their.pk", FileKind.PUBLIC_KEY, name)
        if secret:
            assert_holds(folder / "their.sk", FileKind.SECRET_KEY, name)
            assert (folder / "received").read_bytes() == (folder / "sent").read_bytes()
        if public and "pc" not in name:
            shared = pqcrypto(name).decaps(pair_of(name)[1], (folder / "ct").read_bytes())
            assert len(sent := (folder / "sent").read_bytes()) >= 16
            assert shared.startswith(sent)


def needs_botan():
    needs("botan")
    version = run("botan", "version", text=True).stdout
    if [int(number) for number in version.split(".")[:2]] < [3, 7]:
        pytest.skip("Classic McEliece came to Botan in 3.7")


def test_botan(folders):
    """Botan computes the public key anew from the secret key."""
    needs_botan()
    for (name, dialect), folder in folders.items():
        older = dialect == "botan" or (dialect is None and "348864" in name)
        public = run("botan", "fingerprint", folder / "pk.der")
        secret = run("botan", "pkcs8", "--pub-out", "--der-out", folder / "sk.der")
        opened = public.returncode == 0, secret.returncode == 0
        assert opened == (older or dialect == "bouncycastle", older), (name, dialect)
        if older:
            assert secret.stdout == (folder / "pk.der").read_bytes()


def test_a_key_of_botans_goes_back_to_it_from_raw_bytes_without_its_name(tmp_path, monkeypatch):
    needs_botan()
    monkeypatch.chdir(tmp_path)
    pem = run("botan", "keygen", "--algo=ClassicMcEliece", "--params=460896f", check=True).stdout
    Path("theirs").write_bytes(pem)
    for step in (
        "theirs --output raw --format raw",
        "raw --output ours --format pem --dialect botan",
    ):
        assert main(f"convert --sk {step}".split()) == 0
    assert Path("ours").read_bytes() == pem


@pytest.mark.parametrize("name", ["mceliece348864pc", "mceliece348864pcf"])
def test_libmceliece_agrees_on_the_smallest_pc_sets(name, connect, tmp_path):
    needs("sh", f"{name}-keypair")

    def libmceliece(line):
        run("sh", "-c", line, cwd=tmp_path, check=True)

    libmceliece(f"{name}-keypair 5>pk 9>sk && mceliece348864pc-enc >ct 7>sent 4<pk")
    pk, sk, ct, sent = ((tmp_path / file).read_bytes() for file in ("pk", "sk", "ct", "sent"))
    device = connect(name)
    assert device.decap(sk, ct).shared_secret == sent
    ours = device.keygen(name, sk[:32])
    assert (ours.public_key, ours.secret_key) == (pk, sk)
    made = device.encap(pk, name)
    (tmp_path / "ct").write_bytes(made.ciphertext)
    libmceliece("mceliece348864pc-dec 7>received <ct 8<sk")
    assert (tmp_path / "received").read_bytes() == made.shared_secret
