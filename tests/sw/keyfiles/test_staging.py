"""Stops a real process at each step of writing a key pair. Audit events mark the steps."""

import errno
import os
import resource
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import File, Outputs

PAIR = [File("--pk", "pk"), File("--sk", "sk", secret=True)]
OLD, NEW = {"pk": b"old public", "sk": b"old secret"}, {"pk": b"public", "sk": b"secret"}
STEPS = {"open", "os.mkdir", "os.link", "os.rename", "os.remove", "os.rmdir"}
WRITTEN, REFUSED, NO_SUCH_STEP, CRASHED = range(4)

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
each_case = pytest.mark.parametrize(
    ("old", "links"), [({}, True), ({}, False), (OLD, True)], ids=["new", "no links", "force"]
)


def write_in_a_process(old, prepare):
    """The exit status, once the process and its watcher have both ended."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        status = CRASHED
        try:
            os.setsid()
            os.dup2(writer, 2)
            outputs = Outputs(PAIR, [], force=bool(old))
            reached = prepare()
            outputs.write(NEW["pk"], NEW["sk"])
            status = WRITTEN if reached() else NO_SUCH_STEP
        except (InputError, OSError):
            status = REFUSED
        finally:
            os._exit(status)
    os.close(writer)
    with os.fdopen(reader, "rb") as errors:
        assert errors.read() == b""
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@pytest.fixture
def outcomes(tmp_path, monkeypatch):
    """The status and the folder's contents after `stop(watcher)` at the first step, and so on."""

    def run(old, links, stop):
        def prepare():
            watchers, steps, popen = [], [], subprocess.Popen

            def start(*arguments, **options):
                watchers.append(popen(*arguments, **options))
                return watchers[0]

            def hook(event, arguments):
                if watchers and event in STEPS:
                    steps.append(event)
                    if len(steps) == step:
                        stop(watchers[0])
                if event == "os.link" and not links:
                    raise OSError(errno.EPERM, "Operation not permitted")

            subprocess.Popen = start
            sys.addaudithook(hook)
            return lambda: len(steps) >= step

        found = []
        for step in count(1):
            (tmp_path / str(step)).mkdir()
            monkeypatch.chdir(tmp_path / str(step))
            for name, data in old.items():
                Path(name).write_bytes(data)
            if (status := write_in_a_process(old, prepare)) == NO_SUCH_STEP:
                return found
            found.append((status, {p.name: p.is_dir() or p.read_bytes() for p in Path().iterdir()}))

    return run


def visible(files):
    return {name: data for name, data in files.items() if not name.startswith(".litepqc-")}


@each_case
def test_a_kill_leaves_the_old_pair_or_the_new_and_nothing_else(outcomes, old, links):
    found = outcomes(old, links, lambda watcher: os.killpg(os.getpid(), signal.SIGKILL))
    assert {status for status, _ in found} == {-signal.SIGKILL}
    assert all(files in (old, NEW) for _, files in found)
    assert (found[0][1], found[-1][1]) == (old, NEW)


@each_case
def test_a_full_disk_leaves_the_old_pair_or_goes_unnoticed(outcomes, old, links):
    def fail(watcher):
        raise OSError(errno.ENOSPC, "No space left on device")

    found = outcomes(old, links, fail)
    assert all(outcome in [(REFUSED, old), (WRITTEN, NEW)] for outcome in found)
    assert found[0] == (REFUSED, old)


@pytest.mark.parametrize("old", [{}, OLD], ids=["new", "force"])
def test_killing_the_watcher_too_never_parts_a_public_key_from_its_secret(outcomes, old):
    def kill_both(watcher):
        watcher.kill()
        os.kill(os.getpid(), signal.SIGKILL)

    states = [visible(files) for _, files in outcomes(old, True, kill_both)]
    assert all(files in (old, NEW) for files in states if "pk" in files)
    assert {"sk": NEW["sk"]} in states  # This is what the watcher is for.


def test_a_write_that_is_cut_short_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3, 3))
        return lambda: True

    assert write_in_a_process({}, limit) == REFUSED
    assert not list(tmp_path.iterdir())


def test_an_old_key_that_cannot_be_put_back_is_not_deleted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in OLD.items():
        Path(name).write_bytes(data)

    def block(source, target):
        Path(target).mkdir(exist_ok=True)
        return os.replace(source, target)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", block)
    with pytest.raises(OSError, match=r"\.litepqc-\w+/old"):
        Outputs(PAIR, [], force=True).write(NEW["pk"], NEW["sk"])
    assert {path.read_bytes() for path in Path().glob(".litepqc-*/old")} == {*OLD.values()}
