"""No accident repeats an index, or loses the key."""

import errno
import fcntl
import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from litepqc.sage_ref.xmss import signatures
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.schemes.xmss.signing_key import SigningKey
from litepqc.sw.host.wire.line import Line
from litepqc.sw.host.wire.link import Link
from tests.sw.xmss import signers
from tests.sw.xmss.conftest import PUBLIC_KEY, SEED, TOY, fresh_key, next_index

SIGN = "sign --sk sk --message text --signature sig --force"
AT_A_BORDER = SigningKey.decode(fresh_key()).at(4).encode()
"""Its next signature builds a tree, and so has every step that any has."""


def run_signers(*arguments):
    command = [sys.executable, "-m", signers.__name__, *map(str, arguments)]
    folders = [str(Path(__file__).parents[3]), *sys.path]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(folders)}
    ran = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=900)
    assert "Traceback" not in ran.stderr, ran.stderr
    return [int(status) for status in ran.stdout.splitlines()[-1].split()]


def asked():
    return [int(word) for word in Path("asked").read_text().split()]


def begin(key):
    shutil.rmtree(Path(os.environ["XDG_STATE_HOME"], "litepqc"), ignore_errors=True)
    key.write_bytes(AT_A_BORDER)
    Path("asked").write_text("")
    Path("sig0").unlink(missing_ok=True)


def check_that_the_key_goes_on(litepqc):
    """Whether its file has been restored or not."""
    earlier = asked()
    assert next_index(Path("sk")) not in earlier
    Path("sk").write_bytes(AT_A_BORDER)
    index = litepqc(SIGN)["index"]
    assert index in (4, 5)
    assert index not in earlier
    assert Path("sig").read_bytes() == signatures.sign(TOY, SEED, index, b"text")
    assert all(path.suffix == ".lock" for path in Path().glob(".*")), "a copy may be left"
    return index


@pytest.mark.parametrize("stride", [9, pytest.param(1, marks=pytest.mark.slow)])
def test_a_kill_at_every_step(litepqc, key, port, stride):
    indices = set()
    for step in count(0, stride):
        begin(key)
        [status] = run_signers(port, 1, step)
        if Path("sig0").exists():
            assert Path("sig0").read_bytes() == signatures.sign(TOY, SEED, 4, b"text")
        indices.add(check_that_the_key_goes_on(litepqc))
        if status == 0:
            break
    assert indices == {4, 5}


def failing(function, first, error):
    calls = count()

    def call(*arguments):
        if next(calls) >= first:
            raise error
        return function(*arguments)

    return call


@pytest.mark.parametrize(
    ("owner", "name", "error", "places"),
    [
        (os, "fsync", OSError(errno.ENOSPC, "No space left on device"), [0, 2, 3, 4, 5, 6, 9]),
        (fcntl, "flock", OSError(errno.ENOLCK, "No locks available"), [0, 1]),
        (Line, "send", DeviceError("the line is cut"), [0, 2, 5, 7, 8, 9, 10, 12]),
    ],
    ids=["a full disk", "no locks", "a cut cable"],
)
def test_a_failure_at_every_step(litepqc, key, monkeypatch, owner, name, error, places):
    for place in places:
        begin(key)
        with monkeypatch.context() as patch:
            patch.setattr(Line, "send", signers.note_indices())
            patch.setattr(owner, name, failing(getattr(owner, name), place, error))
            assert str(error).split("] ")[-1] in litepqc(SIGN, fail=True)
        check_that_the_key_goes_on(litepqc)


def test_both_files_and_their_folders_are_synced_before_the_device_is_asked(
    litepqc, key, monkeypatch, state_folder
):
    fsync, synced = os.fsync, []

    def noting(descriptor):
        fsync(descriptor)
        if not Path("asked").exists():
            synced.append((os.fstat(descriptor).st_ino, next_index(key)))

    monkeypatch.setattr(Line, "send", signers.note_indices())
    monkeypatch.setattr(os, "fsync", noting)
    litepqc(SIGN)
    assert synced[-2:] == [(key.stat().st_ino, 0), (key.parent.stat().st_ino, 1)]
    [record] = state_folder.glob("litepqc/xmss/*")
    assert {path.stat().st_ino for path in (record, *record.parents[:3])} <= dict(synced).keys()
    assert asked() == [0]


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_file_that_is_moved_meanwhile_signs_nothing(litepqc, key, monkeypatch, is_replaced):
    def moving(*arguments):
        key.rename("moved")
        if is_replaced:
            key.write_bytes(b"another key")
        scatter(*arguments)

    scatter = Link.scatter
    monkeypatch.setattr(Link, "scatter", moving)
    assert "was moved or changed" in litepqc(SIGN, fail=True)
    assert Path("moved").read_bytes() == fresh_key()
    assert key.read_bytes() == b"another key" if is_replaced else not key.exists()


def test_a_link_that_moves_on_during_the_wait_for_the_lock_harms_no_key(litepqc, key, monkeypatch):
    def moving(*arguments):
        Path("link").unlink()
        Path("link").symlink_to("other")
        flock(*arguments)

    flock, other = fcntl.flock, fresh_key(seed=bytes(96))
    Path("other").write_bytes(other)
    Path("link").symlink_to(key)
    monkeypatch.setattr(fcntl, "flock", moving)
    litepqc(SIGN.replace("--sk sk", "--sk link"))
    assert Path("sig").read_bytes() == signatures.sign(TOY, SEED, 0, b"text")
    assert (next_index(key), Path("other").read_bytes()) == (1, other)


def test_twenty_commands_at_once_on_three_copies_share_out_the_sixteen_indices(key, port):
    for name in signers.COPIES:
        Path(name).write_bytes(fresh_key())
    assert sorted(run_signers(port, 20)) == [0] * 16 + [1] * 4
    assert asked() == list(range(16))
    made = [path.read_bytes() for path in key.parent.glob("sig*")]
    assert sorted(signature[0] for signature in made) == list(range(16))
    assert all(signatures.verify(TOY, PUBLIC_KEY, b"text", signature) for signature in made)
