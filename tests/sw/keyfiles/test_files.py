import errno
import os
import signal
import threading
from pathlib import Path

import pytest

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import files, staging
from litepqc.sw.host.keyfiles.files import File, Outputs, read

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
@pytest.mark.parametrize("theirs", [b"theirs", b""])
def test_a_file_that_appears_at_the_last_moment_is_kept(monkeypatch, theirs):
    link = staging._link

    def race(source, target):
        Path("sk").write_bytes(theirs)
        return link(source, target)

    monkeypatch.setattr(staging, "_link", race)
    with pytest.raises(InputError, match=r"--sk sk: .*exists"):
        Outputs(PAIR, [], force=False).write(b"public", b"secret")
    assert listing() == {"sk": theirs}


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


@pytest.mark.parametrize("how", ["replaced", "written over"])
@pytest.mark.parametrize("old", [{}, {"pk": b"old public", "sk": b"old secret"}])
def test_a_rollback_spares_what_another_program_has_just_made(monkeypatch, old, how):
    for name, data in old.items():
        Path(name).write_bytes(data)
    replace = Path.replace

    def fail(source, target):
        if (source.name, Path(target).name) != ("new", "pk"):
            return replace(source, target)
        if how == "replaced":
            Path("sk").unlink()
        Path("sk").write_bytes(b"their secret")
        raise OSError(errno.EIO, "I/O error")

    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises((InputError, OSError)):
        Outputs(PAIR, [], force=True).write(b"public", b"secret")
    assert (Path("sk").read_bytes(), Path("pk").exists()) == (b"their secret", False)
    assert {path.read_bytes() for path in Path().glob(".litepqc-*/old")} == {*old.values()}


def test_a_rollback_spares_a_file_that_comes_as_it_removes_its_own(monkeypatch):
    rename, link = Path.rename, os.link

    def race(source, target):
        source.unlink()
        source.write_bytes(b"their secret")
        return rename(source, target)

    def fail(source, target):
        if target.name == "pk":
            raise OSError(errno.EIO, "I/O error")
        link(source, target)

    monkeypatch.setattr(Path, "rename", race)
    monkeypatch.setattr(os, "link", fail)
    with pytest.raises(InputError):
        Outputs(PAIR, [], force=False).write(b"public", b"secret")
    assert listing() == {"sk": b"their secret"}


def test_a_second_writer_waits_until_the_first_pair_is_whole(monkeypatch):
    second = Outputs(PAIR[::-1], [], force=True)
    rival = threading.Thread(target=second.write, args=(b"secret 2", b"public 2"))
    replace = Path.replace

    def let_the_rival_in(source, target):
        if Path(target).name == "pk" and not rival.ident:
            rival.start()
            rival.join(1)
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", let_the_rival_in)
    Outputs(PAIR, [], force=True).write(b"public 1", b"secret 1")
    rival.join()
    assert listing() == {"pk": b"public 2", "sk": b"secret 2"}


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


@pytest.mark.parametrize("data", [b"", b"late"])
def test_a_named_pipes_writer_is_waited_for(data):
    os.mkfifo("pipe")
    writer = threading.Timer(0.2, Path("pipe").write_bytes, [data])
    writer.daemon = True
    writer.start()
    assert read(File("--seed", "pipe")) == data


def test_ctrl_c_ends_the_wait_for_a_writer():
    os.mkfifo("pipe")
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            read(File("--seed", "pipe"))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_a_named_pipe_whose_writer_has_come_and_gone_is_read():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as redirected:
        Path("pipe").write_bytes(b"early")
        assert read(File("--seed", f"/dev/fd/{redirected.fileno()}")) == b"early"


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
