import os
import signal
import sys
from pathlib import Path

import pytest

from litepqc.cores.errors import BuildError
from litepqc.soc.toolchain import tools


def shell(script):
    return ["/bin/sh", "-c", script]


def test_commands_run_at_the_same_time(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    commands = [shell("cat pipe"), shell("echo heard > pipe; echo said >&2")]
    assert tools.run_together("Talk", commands, tmp_path) == ["heard\n", "said\n"]


@pytest.mark.parametrize(
    ("ending", "error"),
    [("exit 3", BuildError), (f"kill -{signal.SIGINT} $PPID; exec sleep 600", KeyboardInterrupt)],
    ids=["failure", "interruption"],
)
def test_no_command_outlives_a_failure_or_an_interruption(tmp_path, ending, error):
    os.mkfifo(tmp_path / "pipe")
    commands = [shell(f"cat pipe > pid; {ending}"), shell("echo $$ > pipe; exec sleep 600")]
    with pytest.raises(error):
        tools.run_together("The compiler", commands, tmp_path)
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()


def test_a_failure_shows_the_end_of_what_was_printed():
    script = "import os; os.write(2, b'line\\n' * 100 + b'last \\xff'); exit(3)"
    with pytest.raises(BuildError, match=r"^Tool failed with status 3:\n(line\n){19}last .$"):
        tools.run("Tool", [sys.executable, "-c", script])
