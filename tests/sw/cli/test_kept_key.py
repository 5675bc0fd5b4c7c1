"""`keygen --force` on a device that keeps a key, stopped in every way at every step."""

import errno
import os
import resource
import sys
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import count
from pathlib import Path

import pytest

from litepqc.sw.host import DeviceError, Info, KeyState, PublicKey
from litepqc.sw.host.cli import choices, main

KEYGEN = "keygen --params mceliece348864f --pk pk --device port --force"
OLD, NEW = b"old" * 87040, b"new" * 87040


class Board(AbstractContextManager):
    """Keeps a key, for which its public half stands.

    After `steps` halves of commands it raises `failure` once, or else is lost for good.
    """

    info, transport = Info("mceliece348864", "fast", "simulator", 1), "serial"
    circumstances = nullcontext

    def __init__(self, steps=-1, failure=None):
        self.key, self._steps, self._failure = OLD, steps, failure

    def __exit__(self, *exception):
        pass

    def key_state(self, params):
        self._step()
        return KeyState(kept=self.key is not None, locked=False, has_copy=True)

    def zeroize(self, params, forget_imported):
        self._step()
        self.key = None
        self._step()

    def keygen_kept(self, params, seed):
        self._step()
        self.key = NEW
        self._step()
        return PublicKey(NEW, 1, 1)

    def _step(self):
        if self._steps == 0 and self._failure is None:
            raise DeviceError("port has stopped answering")
        self._steps -= 1
        if self._steps == -1 and self._failure:
            raise self._failure


@pytest.fixture
def keygen(tmp_path, monkeypatch, capfd):
    """Runs it in a new folder with the old public key, and returns the status and the errors."""
    folders = count()

    def run(board, options=""):
        folder = tmp_path / str(next(folders))
        folder.mkdir()
        monkeypatch.chdir(folder)
        with monkeypatch.context() as patch:
            patch.setattr(choices, "Device", lambda *_, **__: board)
            Path("pk").write_bytes(OLD)
            with board.circumstances():
                status = main(f"{KEYGEN} {options}".split())
        return status, capfd.readouterr().err

    return run


def files():
    return {path.name: path.is_dir() or path.read_bytes() for path in Path().iterdir()}


def check_the_account(board, status, errors):
    found = files()
    assert found.get("pk", board.key) == board.key
    if "pk" not in found:
        [(name, data)] = found.items()
        assert (data, name in errors, "gone" in errors) == (OLD, True, True)
        assert board.key is None or "may be gone" in errors or "zeroize" in errors
    elif board.key == OLD:
        assert (status != 0, len(found), "gone" in errors) == (True, 1, False)
    else:
        assert len(found) == 1


def test_it_replaces_the_key_and_the_file(keygen):
    assert keygen(board := Board()) == (0, "")
    assert (board.key, files()) == (NEW, {"pk": NEW})


@pytest.mark.parametrize(("form", "room"), [("raw", len(NEW) - 1), ("hex", 2 * len(NEW))])
@pytest.mark.parametrize("allocates", [True, False])
def test_too_little_room_is_found_before_the_key_is_touched(
    keygen, monkeypatch, form, room, allocates
):
    @contextmanager
    def small_disk():
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        yield
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    if not allocates:
        monkeypatch.delattr(os, "posix_fallocate", raising=False)
    board = Board()
    board.circumstances = small_disk
    assert keygen(board, f"--format {form}") == (1, "litepqc: --pk pk: File too large\n")
    assert (board.key, files()) == (OLD, {"pk": OLD})


def test_the_room_is_held_while_the_key_is_made_and_then_used(keygen):
    def keygen_kept(params, seed):
        held.extend(path.stat() for path in Path().glob(".litepqc-*/new"))
        return Board.keygen_kept(board, params, seed)

    board, held = Board(), []
    board.keygen_kept = keygen_kept
    keygen(board)
    assert [(room.st_ino, 512 * room.st_blocks >= len(NEW)) for room in held] == [
        (Path("pk").stat().st_ino, True)
    ]


def test_a_disk_that_fails_all_the_same_is_owned_up_to(keygen, monkeypatch):
    def fsync(descriptor):
        if board.key == NEW:
            raise OSError(errno.EIO, "Input/output error")

    board = Board()
    monkeypatch.setattr(os, "fsync", fsync)
    status, errors = keygen(board)
    assert (status, board.key, "Input/output error" in errors) == (1, None, True)
    check_the_account(board, status, errors)


@pytest.mark.parametrize("failure", [None, KeyboardInterrupt()], ids=["lost", "Ctrl-C"])
@pytest.mark.parametrize("steps", range(5))
def test_a_device_may_be_lost_or_left_at_any_step(keygen, steps, failure):
    status, errors = keygen(board := Board(steps, failure))
    assert status == (130 if failure else 1)
    check_the_account(board, status, errors)
    if failure:
        assert board.key == (OLD if steps < 2 else None)


def test_a_signal_may_come_at_any_line(keygen):
    @contextmanager
    def signal_at_a_line():
        def trace(frame, event, argument):
            name = frame.f_code.co_name
            is_critical = name == "wipe_old_key" or (name in watched and board.key != OLD)
            if is_critical and event == "line" and next(lines) == line:
                raise KeyboardInterrupt
            return trace if "/sw/host/" in frame.f_code.co_filename else None

        sys.settrace(trace)
        yield
        sys.settrace(None)

    watched = {"make", "keygen", "write", "publish", "finish"}
    keys = []
    for line in count():  # noqa: B007 (`trace` reads it)
        board, lines = Board(), count()
        board.circumstances = signal_at_a_line
        status, errors = keygen(board)
        if status == 0:
            break
        check_the_account(board, status, errors)
        keys.append(board.key)
    assert {*keys} == {OLD, None, NEW}
