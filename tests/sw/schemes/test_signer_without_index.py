"""The host's side of a signer that has only a description, with a stand-in for its engine."""

import json
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

import pytest

from litepqc.cores.scheme import Signer
from litepqc.cores.schemes import SCHEMES
from litepqc.cores.xmss.interface import Operation, Status
from litepqc.cores.xmss.profiles import PROFILES
from litepqc.sw.host import Device, InputError, connection
from litepqc.sw.host.session import RESULT, Buffer
from litepqc.sw.host.wire.requests import OneAtATime
from tests.sw.xmss.conftest import TOY, fresh_key

SECRET = bytes(range(128, 152))


@dataclass(frozen=True)
class Set:
    name: str
    seed_bytes = public_key_bytes = 24
    signature_bytes = 32
    code_name = property(lambda self: self.name)
    plain = property(lambda self: self)


ONE = Set("Stamp-1")


class Stamp(Signer):
    name, title, number = "stamp", "Stamp", 9
    sets, profiles = {ONE.name: ONE}, PROFILES
    operation_type, status_type, memory_type = Operation, Status, SimpleNamespace
    engine = new_memory = contract = buffers = None

    def secret_key_bytes(self, params):
        return len(SECRET)


class Link(OneAtATime):
    """Both halves of its key are the same bytes, and a signature is a hash."""

    name, transport = "stand-in", "serial"

    def __init__(self):
        self.buffers, self.key = {}, None

    def open(self, target):
        sizes = {"rows": "1", "row_bytes": "24", "row_stride": "24", "input_bytes": "64"}
        own = {"code": ONE.name, "profile": "fast", **sizes} if target == Stamp.number else {}
        return {"board": "simulator", "codes": ONE.name, **own}

    def write(self, buffer, data, *_):
        self.buffers[buffer] = data

    def read(self, buffer, length, *_):
        return self.buffers[buffer][:length]

    def run(self, command, *_):
        buffers, status, number = self.buffers, Status.OK, command & 15
        if number == 0:
            self.key = None
        elif number == Operation.KEYGEN.value:
            self.key = buffers[Buffer.PUBLIC_KEY] = buffers[Buffer.OUTPUT] = SECRET
        elif number == Operation.LOAD_KEY.value:
            self.key = buffers[Buffer.INPUT]
        elif number == Operation.SIGN.value:
            buffers[Buffer.OUTPUT] = sha256(self.key + buffers[Buffer.INPUT]).digest()
        elif number == Operation.VERIFY.value:
            right = sha256(buffers[Buffer.PUBLIC_KEY] + buffers[Buffer.INPUT]).digest()
            status = Status.OK if buffers[Buffer.OUTPUT] == right else Status.BAD_SIGNATURE
        return RESULT.pack(status.value, 1, 100, 0)

    def abandon(self):
        pass

    close = abandon


@pytest.fixture(autouse=True)
def link(monkeypatch):
    monkeypatch.setitem(SCHEMES, Stamp.name, Stamp())
    monkeypatch.setattr(connection, "Line", lambda *_: None)
    monkeypatch.setattr(connection, "NetworkLink", lambda *_: made)
    made = Link()
    return made


def test_its_key_file_is_plain_bytes_that_signing_leaves_alone(command_line):
    command_line("keygen --params stamp-1 --pk pk --sk sk --format hex --device port")
    line = "--message text --signature sig --device port"
    assert json.loads(command_line(f"sign --sk sk {line} --json", text="text"))["index"] is None
    assert Path("sk").read_text() == f"{SECRET.hex()}\n"
    assert "sig is valid" in command_line(f"verify --pk pk {line}")
    assert "does not match" in command_line(f"verify --pk pk {line}", 1, text="other")
    assert "has no index" in command_line(f"sign --sk sk {line} --force --skip-to 1", 1)


def test_the_library_takes_its_bytes_and_has_the_engine_wipe_them(link):
    signed = Device("port").sign(SECRET, b"text")
    assert (signed.signature, link.key) == (sha256(SECRET + b"text").digest(), None)


def test_a_key_file_with_a_state_is_still_told_from_its_key(command_line):
    line = "sign --sk sk --message sk --signature sig --device port"
    assert f"not for {TOY.name}" in command_line(line, 1, sk=fresh_key())


def test_sets_of_the_same_sizes_must_be_named(monkeypatch, command_line):
    monkeypatch.setattr(Stamp, "toys", {"Stamp-2": replace(ONE, name="Stamp-2")})
    monkeypatch.setitem(SCHEMES, Stamp.name, Stamp())
    for line in ("sign --sk key --signature new", "verify --pk key --signature sig"):
        error = command_line(f"{line} --message key --device port", 1, key=SECRET, sig=bytes(32))
        assert "whether it is for Stamp-1 or Stamp-2" in error


def test_a_signer_with_an_index_cannot_sign_without_a_client_that_records_it(monkeypatch):
    monkeypatch.setattr(Stamp, "indices", lambda self, params: 4)
    with pytest.raises(InputError, match="records its spent indices"):
        Device("port").sign_kept(b"text")
