import errno
import os
from pathlib import Path

import pytest

from litepqc.sw.host import files, staging
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.files import File, Outputs, read

PAIR = [File("--pk", "pk"), File("--sk", "sk", secret=True)]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    previous = os.umask(0o022)
    yield
    os.umask(previous)


@pytest.fixture(params=["hard links", "no hard links"])
def _any_file_system(request, monkeypatch):
    def refuse(source, target):
        Path(source).stat()
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", refuse)


def listing():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.usefixtures("_any_file_system")
@pytest.mark.parametrize("force", [False, True])
def test_secrets_are_private_even_where_they_replace_a_public_file(force):
    if force:
        Path("sk").write_bytes(b"old")
    Outputs(PAIR, [], force=force).write(b"public", b"secret")
    assert listing() == {"pk": b"public", "sk": b"secret"}
    assert [Path(name).stat().st_mode & 0o777 for name in ("pk", "sk")] == [0o644, 0o600]


@pytest.mark.usefixtures("_any_file_system")
def test_a_file_that_appears_at_the_last_moment_is_kept(monkeypatch):
    link = staging._link

    def race(source, target):
        Path("sk").write_bytes(b"theirs")
        link(source, target)

    monkeypatch.setattr(staging, "_link", race)
    with pytest.raises(InputError, match=r"--sk sk: .*exists"):
        Outputs(PAIR, [], force=False).write(b"public", b"secret")
    assert listing() == {"sk": b"theirs"}


@pytest.mark.usefixtures("_any_file_system")
@pytest.mark.parametrize("old", [{}, {"pk": b"old public", "sk": b"old secret"}])
@pytest.mark.parametrize("failure", [OSError(errno.EIO, "I/O error"), KeyboardInterrupt()])
def test_a_failure_on_the_second_file_restores_the_first(monkeypatch, old, failure):
    for name, data in old.items():
        Path(name).write_bytes(data)
    replace = Path.replace

    def fail(source, target):
        if (source.name, Path(target).name) == ("new", "pk"):
            raise failure
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises((InputError, KeyboardInterrupt)):
        Outputs(PAIR, [], force=True).write(b"public", b"secret")
    assert listing() == old


def test_a_full_disk_leaves_nothing(monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="--sk sk: No space left"):
        Outputs(PAIR, [], force=False).write(b"public", b"secret")
    assert listing() == {}


def test_force_writes_through_a_symbolic_link():
    Path("sk").symlink_to("elsewhere")
    with pytest.raises(InputError, match="--sk sk: exists; use --force"):
        Outputs(PAIR, [], force=False)
    Outputs(PAIR, [], force=True).write(b"public", b"secret")
    assert Path("sk").is_symlink()
    assert Path("elsewhere").read_bytes() == b"secret"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing/sk", "the folder .*missing does not exist"),
        ("input/sk", "Not a directory"),
        ("folder", "is a folder"),
        ("new/", "needs the name of a file"),
        ("", "needs the name of a file"),
        ("pipe", "is a pipe"),
        ("loop", "Too many levels"),
        ("x" * 300, "name too long"),
        ("folder/../pk", "is the same file as"),
        ("input", "would overwrite the input --seed input"),
        ("symbolic", "would overwrite the input"),
        ("hard", "would overwrite the input"),
    ],
)
def test_unusable_outputs_are_refused_even_with_force(name, message):
    Path("folder").mkdir()
    Path("input").touch()
    Path("symbolic").symlink_to("input")
    Path("hard").hardlink_to("input")
    Path("loop").symlink_to("loop")
    os.mkfifo("pipe")
    with pytest.raises(InputError, match=message):
        Outputs([PAIR[0], File("--sk", name)], [File("--seed", "input")], force=True)


@pytest.mark.skipif(os.geteuid() == 0, reason="root ignores permissions")
def test_permissions_are_checked_at_once():
    Path("locked").mkdir(0o500)
    with pytest.raises(InputError, match="Permission denied"):
        Outputs([File("--pk", "locked/pk")], [], force=False)
    Path("seed").touch(0)
    with pytest.raises(InputError, match="Permission denied"):
        read(File("--seed", "seed"))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing", "--seed missing: No such file"),
        ("", "--seed '': No such file"),
        (".", "is a folder"),
        ("/dev/zero", "is a device"),
        ("huge", f"is too large: it has {2**32} bytes"),
    ],
)
def test_unusable_inputs_are_refused_unread(monkeypatch, name, message):
    monkeypatch.setattr(os, "fdopen", lambda *_: pytest.fail("the file was opened"))
    Path("huge").touch()
    os.truncate("huge", 2**32)
    with pytest.raises(InputError, match=message):
        read(File("--seed", name))


def test_a_pipe_that_nothing_writes_to_is_empty():
    os.mkfifo("pipe")
    assert read(File("--seed", "pipe")) == b""


def test_a_long_pipe_is_never_cut_short_in_silence(monkeypatch):
    monkeypatch.setattr(files, "READ_LIMIT", 31)
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"), os.fdopen(writer, "wb", buffering=0) as stream:
        stream.write(bytes(32))
        with pytest.raises(InputError, match="is too large"):
            read(File("--random", f"/dev/fd/{reader}"))


def test_a_pipe_can_be_an_input():
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"):
        with os.fdopen(writer, "wb") as stream:
            stream.write(bytes(range(32)))
        assert read(File("--seed", f"/dev/fd/{reader}")) == bytes(range(32))
