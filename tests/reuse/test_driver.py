"""The C driver's interface for KEMs, in a program that takes the firmware's place, on toy sets."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
import serial

from litepqc.soc.toolchain import firmware
from litepqc.soc.toolchain.cache import package_folder
from tests.sw.kems import KEMS, erased, flipped
from tests.sw.lines import PATIENCE

KEY_IN_THE_WAY, KEY_IS_DAMAGED = 16, 18
KEYGEN_FROM_INPUT, LOCK, ZEROIZE, NOTHING = 0x41, 8, 9, 0
HAS_KEY, LOCKED = 2, 4
COUNTING = bytes(range(256)) * 8


class Program:
    def __init__(self, line, params):
        self._line, self._params = line, params

    def keypair(self):
        return self._call(b"k", self._params.public_key_bytes, self._params.secret_key_bytes)

    def enc(self, key):
        params = self._params
        return self._call(b"e" + key, params.ciphertext_bytes, params.shared_secret_bytes)

    def dec(self, key, ciphertext):
        return self._call(b"d" + key + ciphertext, self._params.shared_secret_bytes)

    def run(self, command):
        """Whether the engine then has a key, and is locked."""
        return self._call(bytes([ord("r"), command]))[0] & (HAS_KEY | LOCKED)

    def start_of_public_key(self):
        return self._call(b"p", 4)[1]

    def _call(self, request, *sizes):
        self._line.write(request)
        return self._line.read(1)[0], *map(self._line.read, sizes)


@contextmanager
def running(kem, folder, preface=""):
    source = shutil.copytree(package_folder("litepqc.sw") / "firmware", folder / "firmware")
    shutil.copy(Path(__file__).with_name("driver_user.c"), source / "main.c")
    for unit in [source / "main.c", *source.glob("driver/*api.c")]:
        unit.write_text(preface + unit.read_text())
    with (
        patch.object(firmware, "package_folder", lambda _: folder),
        kem.simulator() as simulator,
        serial.Serial(simulator.port, timeout=PATIENCE) as line,
    ):
        yield Program(line, kem.params)


@pytest.fixture(scope="module", params=KEMS)
def kem(request):
    return KEMS[request.param]


@pytest.fixture
def program(kem, tmp_path):
    with running(kem, tmp_path) as program:
        yield program


def test_an_exchange_gives_the_models_bytes(kem, program):
    seed_bytes = kem.params.seed_bytes
    keys = kem.keygen(kem.params, COUNTING[:seed_bytes])
    sent = kem.encap(keys.public_key, COUNTING[seed_bytes:])
    assert program.keypair() == (0, *keys[:2])
    assert program.enc(keys.public_key) == (0, *sent[:2])
    assert program.dec(keys.secret_key, sent.ciphertext) == (0, sent.shared_secret)
    assert program.run(NOTHING) == 0


def test_an_unsound_secret_key_is_refused(kem, program):
    sent, no_secret = kem.sent, bytes(kem.params.shared_secret_bytes)
    assert program.dec(kem.own.secret_key, sent.ciphertext) == (0, sent.shared_secret)
    for key in kem.damaged_keys().values():
        assert program.dec(key, sent.ciphertext) == (KEY_IS_DAMAGED, no_secret)
        assert program.run(NOTHING) == 0


def test_a_secret_key_is_checked_only_once(kem, program):
    """A check leaves the key's public half in the buffer."""
    for expected in (kem.own, kem.peer):
        program.enc(kem.peer.public_key)
        assert program.dec(kem.own.secret_key, kem.sent.ciphertext) == (0, kem.sent.shared_secret)
        assert program.start_of_public_key() == expected.public_key[:4]


@pytest.mark.parametrize("filling", [0, 0xFF])
def test_a_blank_public_key_is_refused(kem, program, filling):
    status, *outputs = program.enc(erased(kem.own.public_key, filling))
    assert (status, any(b"".join(outputs))) == (KEY_IS_DAMAGED, False)


def test_a_key_that_the_program_keeps_in_the_engine_stays(kem, program):
    assert program.run(KEYGEN_FROM_INPUT) == HAS_KEY
    assert program.keypair()[0] == KEY_IN_THE_WAY
    assert program.dec(kem.own.secret_key, kem.sent.ciphertext)[0] == KEY_IN_THE_WAY
    own = program.start_of_public_key()
    status, ciphertext, secret = program.enc(kem.peer.public_key)
    assert (status, kem.decap(kem.params, kem.peer.secret_key, ciphertext)) == (0, secret)
    assert (program.run(NOTHING), program.start_of_public_key()) == (HAS_KEY, own)
    assert program.run(ZEROIZE) == 0
    assert program.keypair()[0] == 0


def test_a_lock_outlasts_a_check_and_takes_only_a_sound_key(kem, program):
    program.run(LOCK)
    damaged = flipped(kem.own.secret_key, -1)
    assert program.dec(damaged, kem.sent.ciphertext)[0] == KEY_IS_DAMAGED
    assert program.run(NOTHING) == LOCKED
    assert program.dec(kem.own.secret_key, kem.sent.ciphertext) == (0, kem.sent.shared_secret)
    assert program.run(NOTHING) == HAS_KEY | LOCKED


def test_the_checks_can_be_left_out(kem, tmp_path):
    damaged = flipped(kem.own.secret_key, -1)
    expected = kem.decap(kem.params, damaged, kem.sent.ciphertext)
    with running(kem, tmp_path, "#define CRYPTO_UNCHECKED\n") as program:
        assert program.dec(damaged, kem.sent.ciphertext) == (0, expected)
        assert program.enc(bytes(kem.params.public_key_bytes))[0] == 0
