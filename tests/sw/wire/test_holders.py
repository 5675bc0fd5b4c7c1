"""A port that another program has open."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from litepqc.sw.host import Device, DeviceError
from litepqc.sw.host.wire.line import Line
from tests.sw.lines import litex_term, pty

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists open files")


@contextmanager
def program(path, *descriptors):
    """A Python script that does nothing but hold these."""
    path.write_text("print(flush=True); input()")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, path], pass_fds=descriptors, **pipes) as process:
        process.stdout.readline()
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def held_port():
    with pty() as (far, port), os.fdopen(os.open(port, os.O_NOCTTY), "rb") as near:
        yield far, near.fileno(), port


def test_litex_term_is_named_before_anything_is_sent(tmp_path):
    with pty() as (far, port), litex_term(port) as screen:
        (tmp_path / "by-id").symlink_to(port)
        while not select.select([far], [], [], 0.2)[0]:  # It drops what is typed before it starts.
            screen.type("x")
        for path in (port, tmp_path / "by-id"):
            with pytest.raises(DeviceError, match=r"still open in litex_term \(process \d+\)"):
                Device(path, timeout=0.2)
        assert not select.select([far], [], [], 0)[0] or b"\xff" not in os.read(far, 4096)


def test_another_program_is_named_only_if_the_line_fails(tmp_path):
    with held_port() as (_, near, port), program(tmp_path / "logger.py", near) as process:
        Line(port, 9600, 1).close()
        with pytest.raises(DeviceError, match=rf"no answer.* logger \(process {process.pid}\)"):
            Device(port, timeout=0.2)


def test_the_program_behind_a_pseudo_terminal_is_not_blamed(tmp_path):
    with held_port() as (far, near, port), program(tmp_path / "screen", far, near):
        with pytest.raises(DeviceError, match=r"no answer.*bitstream loaded\?$"):
            Device(port, timeout=0.2)


def test_a_suspended_terminal_is_no_obstacle(tmp_path):
    with held_port() as (_, near, port), program(tmp_path / "litex_term", near) as process:
        with pytest.raises(DeviceError, match="another program is using it"):
            Line(port, 9600, 1)
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        Line(port, 9600, 1).close()
