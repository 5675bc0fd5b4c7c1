"""seal, open and age's plugin. X25519 needs no simulator, so it serves where any key will do."""

import base64
import hashlib
import hmac
import io
import json
import os
import re
import resource
import shlex
import subprocess
import sys
import tomllib
import tracemalloc
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pqcrypto.kem import mceliece_348864f, ml_kem_512, ml_kem_768

from litepqc.sw.host import InputError
from litepqc.sw.host.cli import age_plugin, choices, main
from litepqc.sw.host.schemes import find_set, kem_of
from litepqc.sw.host.sealing import age, stanza
from tests.programs import folder_of
from tests.sw.kems import erased, flipped
from tests.sw.sealed import pair, write_keys
from tests.test_docs import INSTALLED, ROOT, examples

CHUNK = age.CHUNK_BYTES
LETTER = Random(0).randbytes(2 * CHUNK + 5)
FILES = "--input letter --output sealed"
OPEN = "open --input sealed --output opened"


@pytest.fixture
def seal(command_line):
    """Seals for the named keys, and returns the sealed file."""

    def run(*names, contents=LETTER, options=""):
        write_keys(*names)
        keys = " ".join(f"--pk {name}.pk" for name in names)
        command_line(f"seal {keys} {FILES} --force {options}", letter=contents)
        return Path("sealed").read_bytes()

    return run


@pytest.fixture
def no_simulator(monkeypatch):
    monkeypatch.setattr(choices.Device, "simulate", lambda *_, **__: pytest.fail("it started"))


@pytest.fixture
def refusal(command_line):
    """The error of a command, which must leave the folder as it was."""

    def run(line, **contents):
        before = {*Path().iterdir(), *map(Path, contents)}
        error = command_line(line, 1, **contents)
        assert set(Path().iterdir()) == before
        return error

    return run


@pytest.mark.parametrize("size", [0, 1, CHUNK, CHUNK + 1, 2 * CHUNK])
def test_a_file_of_any_size_comes_back(size, seal, command_line):
    seal("curve", contents=LETTER[:size])
    assert json.loads(command_line(f"{OPEN} --sk curve.sk --json"))["bytes"] == size
    assert Path("opened").read_bytes() == LETTER[:size]
    assert Path("opened").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "saved",
    [
        lambda pem: pem.replace("\n", "\r\n").encode("utf-16"),
        lambda pem: "".join(f"> {line}\n" for line in pem.splitlines()).encode(),
        lambda pem: "Here is my key. " * 200 + f"\n{pem}{pem}",
        lambda pem: base64.b64decode("".join(pem.splitlines()[1:-1])),
    ],
    ids=["UTF-16", "quoted", "twice in a mail", "DER"],
)
def test_keys_of_x25519_are_read_as_people_save_them(saved, command_line):
    pk, sk = (saved(half.decode()) for half in pair("curve"))
    command_line(f"seal --pk pk {FILES}", pk=pk, letter=LETTER)
    command_line(f"{OPEN} --sk sk", sk=sk)
    assert Path("opened").read_bytes() == LETTER


def test_the_file_key_is_the_one_that_the_reference_describes(seal, no_simulator):
    def framed(*fields):
        return b"".join(len(field).to_bytes(4, "big") + field for field in fields)

    def hkdf(secret, info, size):
        return hmac.digest(hmac.digest(b"", secret, "sha256"), info + b"\1", "sha256")[:size]

    signed, rest = seal("lattice", "curve", "code").split(b"\n--- ", 1)
    version, line, *lines = signed.split(b"\n")
    assert version == b"age-encryption.org/v1"
    assert line == b"-> litepqc/v1 ML-KEM-768 X25519 mceliece348864"
    whole = base64.b64decode(b"".join(lines) + b"==")
    curve, body, bound = load_pem_private_key(pair("curve")[1], None), io.BytesIO(whole), b""
    keys = [
        (pair("lattice")[0], 1088, lambda ct: ml_kem_768.decaps(pair("lattice")[1], ct)),
        (
            curve.public_key().public_bytes_raw(),
            32,
            lambda ct: curve.exchange(X25519PublicKey.from_public_bytes(ct)),
        ),
        (pair("code")[0], 96, lambda ct: mceliece_348864f.decaps(pair("code")[1], ct)),
    ]
    for name, (public_key, size, decapsulate) in zip(line.split()[2:], keys, strict=True):
        fingerprint, ciphertext = body.read(32), body.read(size)
        assert fingerprint == hashlib.shake_256(public_key).digest(32)
        own = framed(name, fingerprint, ciphertext, decapsulate(ciphertext))
        assert body.read(16) == hkdf(own, b"litepqc/v1 confirmation", 16)
        bound += own
    assert body.read(8) == len(LETTER).to_bytes(8, "big")
    assert body.read() == hashlib.sha256(framed(line[3:], whole[:-16])).digest()[:16]
    mac_key = hkdf(hkdf(bound, b"litepqc/v1 file key", 16), b"header", 32)
    assert base64.b64decode(rest[:43] + b"=") == hmac.digest(mac_key, signed + b"\n---", "sha256")


def test_a_hybrid_opens_with_its_keys_in_any_order_and_among_others(seal, command_line):
    seal("code", "seed", "curve")
    write_keys("curve2", "lattice")
    command_line(f"{OPEN} --sk curve2.sk --sk curve.sk --sk lattice.sk --sk seed.sk --sk code.sk")
    assert Path("opened").read_bytes() == LETTER


def test_a_missing_key_is_named_before_any_simulator_starts(seal, refusal, no_simulator):
    seal("code", "lattice", "curve")
    write_keys("lattice2", "curve2")
    digits = hashlib.shake_256(pair("lattice")[0]).hexdigest(32)
    for keys, lack in [
        ("code curve", f"ML-KEM-768 with the fingerprint {digits}. All of its 3 keys"),
        ("code curve lattice2", "ML-KEM-768"),
        ("code curve2 lattice", "X25519"),
        ("curve lattice", "mceliece348864"),
    ]:
        error = refusal(OPEN + "".join(f" --sk {name}.sk" for name in keys.split()))
        assert f"--input sealed: is for other keys: it needs the secret key of {lack}" in error


def test_another_key_of_mceliece_is_found_out_by_its_secret(seal, refusal):
    seal("code", options="--alone")
    write_keys("code2")
    assert "is for other keys" in refusal(f"{OPEN} --sk code2.sk")


def test_a_bad_secret_key_is_blamed_and_not_the_file(seal, refusal, no_simulator):
    seal("lattice", "code", "curve")
    for key, cause in [
        (flipped(pair("lattice")[1], 1500), "the secret key is damaged"),
        (flipped(pair("code")[1], 1500), "the secret key is damaged"),
        (pair("lattice")[1][:-1], "has 2399 bytes"),
        (pair("curve")[0], "holds a public key of X25519"),
    ]:
        assert re.search(f"--sk bad: .*{cause}", refusal(f"{OPEN} --sk bad", bad=key))


def test_every_cut_and_every_changed_byte_is_told_for_what_it_is(seal):
    sealed = seal("curve", contents=b"short")
    [share], _ = stanza.decode(age.read_header(io.BytesIO(sealed)).stanzas[0])
    curve = load_pem_private_key(pair("curve")[1], None)
    secret = curve.exchange(X25519PublicKey.from_public_bytes(share.ciphertext))
    key = stanza.file_key([share], [secret])

    def read(data):
        header = age.read_header(stream := io.BytesIO(data))
        _, size = stanza.decode(stanza.find(header.stanzas))
        header.check(key)
        return [*age.decrypted(stream, key, size)]

    assert read(sealed) == [(b"short", 5)]
    for place in range(len(sealed)):
        with pytest.raises(InputError, match=r"^is cut short"):
            read(sealed[:place])
        for bit in range(8):
            with pytest.raises(InputError, match="is damaged"):
                read(flipped(sealed, place, 1 << bit))


def test_a_bad_file_leaves_no_output_and_spares_an_old_one(seal, refusal):
    sealed = seal("curve")
    header = age.read_header(stream := io.BytesIO(sealed))
    [share], size = stanza.decode(header.stanzas[0])

    def with_stanza(new):
        return age.header(new, bytes(16)) + sealed[stream.tell() :]

    for data, cause in [
        (sealed[:-21], "is cut short: its last 21 bytes are missing"),
        (flipped(sealed, -1), "is damaged: its chunk 3 of 3"),
        (sealed[:1000] + sealed[1001:], "is damaged: its chunk 1 of 3"),
        (sealed + b"\n", "is damaged: more bytes follow"),
        (with_stanza(stanza.encode([share], size - 5)), "is damaged: its header is not"),
        (with_stanza(stanza.encode([], size)), "is damaged: its stanza does not fit"),
        (with_stanza(stanza.encode([replace(share, name="m7")], 1)), "is for a key of m7"),
        (with_stanza(stanza.encode([replace(share, ciphertext=bytes(32))], 1)), "is for other"),
        (with_stanza(age.Stanza(["litepqc/v2"])), "has the format litepqc/v2"),
        (with_stanza(age.Stanza(["X25519", "a"])), "is for other keys: litepqc has not"),
        (sealed[:22] + bytes(2**20), "is damaged: its header has no end"),
        (LETTER, "is no sealed file"),
    ]:
        error = refusal(f"{OPEN} --sk curve.sk --force", sealed=data, opened="old")
        assert error.startswith(f"litepqc: --input sealed: {cause}")
        assert Path("opened").read_text() == "old"


def test_a_full_disk_is_blamed_on_the_output(seal, refusal):
    seal("curve")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (CHUNK, before[1]))
    try:
        assert "--output opened: File too large" in refusal(f"{OPEN} --sk curve.sk")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_pipes_pass_in_little_memory(command_line):
    write_keys("curve")
    size = 40 * 2**20
    tracemalloc.start()
    try:
        for source, line in [
            (f"head -c {size} /dev/zero", "seal --pk curve.pk --output sealed"),
            ("cat sealed", "open --sk curve.sk --output opened"),
        ]:
            with subprocess.Popen(source.split(), stdout=subprocess.PIPE) as writer:
                command_line(f"{line} --input /dev/fd/{writer.stdout.fileno()}")
        assert tracemalloc.get_traced_memory()[1] < size
    finally:
        tracemalloc.stop()
    assert Path("opened").stat().st_size == size


def test_seal_refuses_unfit_keys(refusal, command_line, no_simulator):
    write_keys("code", "code2", "curve", "lattice")
    low_order = bytes.fromhex("302a300506032b656e032100") + bytes(32)
    toy = Random(1).randbytes(find_set("m=6,t=4,n=56").public_key_bytes)
    for keys, bad, cause in [
        ("code.pk", b"", "Classic McEliece should not protect a file alone"),
        ("code.pk --pk code2.pk", b"", "or say --alone"),
        ("curve.pk --pk bad", pair("curve")[0], "--pk bad: holds the same key as --pk curve.pk"),
        ("bad", pair("curve")[0] + pair("curve2")[0], "holds several keys of X25519"),
        ("bad", pair("curve")[0] + pair("seed")[0], "give each key a file"),
        ("curve.sk", b"", "`openssl pkey -pubout"),
        ("curve.pk --params ML-KEM-768", b"", "holds a key for X25519"),
        ("bad", low_order, "--pk bad: the public key is damaged"),
        ("bad", erased(pair("lattice")[0], 0), "--pk bad: the public key is damaged"),
        ("bad --params m=6,t=4,n=56 --alone", toy, "only for study"),
        ("bad --params XMSS-SHA2_10_256", bytes(68), "is not a KEM"),
        ("curve.pk" + " --pk curve.pk" * 16, b"", "at most 16 keys"),
    ]:
        assert cause in refusal(f"seal --pk {keys} {FILES}", letter="", bad=bad)
    line = "seal --pk curve.pk --input letter --output curve.pk --force"
    assert "would overwrite the input" in refusal(line)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"seal --params ML-KEM-768 --pk a {FILES}", "after the --pk"),
        (f"seal --pk a --params ML-KEM-768 --params ML-KEM-512 {FILES}", "only once"),
        (f"seal --pk a --baud 9600 {FILES}", "--baud needs --device"),
        (OPEN, "give --sk, or --device"),
        ("encap --pk a --ct b --ss c --software --device d", "--device is for the cores"),
    ],
)
def test_options_that_do_not_go_together(line, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(line.split())
    assert cause in capsys.readouterr().err


def test_software_is_named_and_agrees_with_the_receiver(command_line, no_simulator):
    for theirs, (public_key, secret_key), library in [
        (ml_kem_512, ml_kem_512.keygen(), "pqcrypto 1."),
        (ml_kem_768, pair("lattice"), "cryptography 51."),
        (mceliece_348864f, pair("code"), "pqcrypto 1."),
    ]:
        line = "encap --software --pk pk --ct ct --ss ss --force"
        assert library in command_line(line, pk=public_key)
        assert theirs.decaps(secret_key, Path("ct").read_bytes()) == Path("ss").read_bytes()
        assert library in command_line(f"seal --pk pk {FILES} --alone --force", letter="")


def test_only_frodokem_and_the_pc_forms_lack_a_library():
    for name, params in stanza.sealing_sets().items():
        assert (kem_of(params).library(params) is None) == ("Frodo" in name or "pc" in name)


def test_a_set_without_a_library_gets_advice_that_works(command_line, refusal, serve):
    write_keys("code", "lattice")
    key = "--pk code.pk --params mceliece348864pcf"
    assert "leave out --software" in refusal(f"encap {key} --ct ct --ss ss --software")
    line = f"seal {key} --pk lattice.pk {FILES}"
    [name] = re.findall(r"`litepqc sim --params (\w+)` prints", refusal(line, letter=LETTER))
    sent = json.loads(command_line(f"{line} --device {serve(name)} --json"))
    assert [key["by"].split()[0] for key in sent["keys"]] == ["the", "cryptography"]
    command_line(f"{OPEN} --sk code.sk --sk lattice.sk --device {serve(name)}")
    assert Path("opened").read_bytes() == LETTER
    line = f"seal --pk lattice.pk {FILES} --force --device {serve(name)}"
    assert "`litepqc sim --params ML-KEM-768` gives that set" in refusal(line)


def test_open_uses_the_kept_key_and_never_replaces_it(seal, command_line, refusal, serve):
    seal("lattice", "curve")
    write_keys("lattice2")
    device = f"--device {serve('ML-KEM-768')}"
    line = f"{OPEN} --sk curve.sk --force {device}"
    assert "`litepqc restore`" in refusal(line)
    command_line(f"restore --sk lattice2.sk {device}")
    assert "keeps another key" in refusal(line)
    command_line(f"{line} --sk lattice.sk")
    seal("lattice2", "curve", contents=b"second")
    command_line(line)
    assert Path("opened").read_bytes() == b"second"
    command_line(f"zeroize {device}")


@pytest.fixture
def with_age(tmp_path):
    """An environment with the real age, and with the plugin that pyproject.toml names."""
    script = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    module, function = script["age-plugin-litepqc"].split(":")
    call = shlex.join([sys.executable, "-c", f"import {module} as m; exit(m.{function}())"])
    (plugin := tmp_path / "age-plugin-litepqc").write_text(f'#!/bin/sh\nexec {call} "$@"\n')
    plugin.chmod(0o755)
    folders = [str(tmp_path), str(folder_of("age", "age")), INSTALLED["PATH"]]
    return os.environ | {"PATH": os.pathsep.join(folders)}


@pytest.mark.slow
def test_the_guide_can_be_followed(with_age, tmp_path):
    (tmp_path / "letter.txt").write_bytes(LETTER)
    line = ["sh", "-ec", examples("guides/seal.md", "sh")]
    subprocess.run(line, cwd=tmp_path, env=with_age, check=True)
    assert {(tmp_path / name).read_bytes() for name in ("opened.txt", "by-age.txt")} == {LETTER}


def test_the_real_age_opens_a_file_through_the_plugin(seal, capfd, with_age):
    def decrypt(*identities):
        for keys in identities:
            assert age_plugin.main([f"--sk={name}.sk" for name in keys.split()]) == 0
        Path("identity").write_text(capfd.readouterr().out)
        line = ["age", "-d", "-i", "identity", "sealed"]
        return subprocess.run(line, capture_output=True, env=with_age, timeout=3600)

    sealed = seal("lattice", "curve")
    assert decrypt("curve", "curve lattice").stdout == LETTER
    lacking = decrypt("curve")
    assert (lacking.returncode, lacking.stdout) == (1, b"")
    assert b"the file is for other keys" in lacking.stderr
    Path("sealed").write_bytes(sealed.replace(b"768", b"512", 1))
    assert b"the file is damaged" in decrypt("curve lattice").stderr
    for size in (0, CHUNK):
        seal("curve", contents=LETTER[:size])
        opened = decrypt("curve")
        assert (opened.returncode, opened.stdout) == (0, LETTER[:size])
