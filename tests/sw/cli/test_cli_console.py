"""`litepqc console --device --log`."""

import sys
from pathlib import Path

import pytest

from tests.sw.cli.test_cli_simulated import press_ctrl_c_twice
from tests.sw.lines import PROMPT, exported, in_terminal, toy_simulator

LITEPQC = Path(sys.executable).with_name("litepqc")


def console(*options):
    return in_terminal(LITEPQC, "console", *options)


def test_the_log_is_private_and_has_a_key_as_soon_as_the_screen_does(tmp_path):
    log = tmp_path / "session.log"
    with toy_simulator() as simulator:
        with console("--device", simulator.port, "--log", log) as (process, screen):
            screen.read_until(PROMPT)
            screen.command("keygen")
            key = exported(screen.command("export sk"))
            assert exported(log.read_bytes().decode().replace("\r", "")) == key
            assert press_ctrl_c_twice(process) == 0
    assert log.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--device absent --log earlier", "--log earlier: File exists"),
        ("--device absent --log new", "cannot open absent: No such file"),
        ("--device absent --params mceliece348864", "has its own --params"),
        ("--log new", "--params or --device is required"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    Path("earlier").write_text("a key")
    with console(*options.split()) as (process, screen):
        assert cause in screen.read_until(cause, "Traceback")
        assert process.wait()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"earlier": "a key"}
