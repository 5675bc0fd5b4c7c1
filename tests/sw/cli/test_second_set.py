"""A second `--params` never takes the place of the first."""

from argparse import ArgumentParser

import pytest

from litepqc.sw.host.cli import main
from litepqc.sw.host.cli.parser import COMMANDS
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import InputError

FIRST, SECOND = "mceliece348864", "mceliece348864f"
TWICE = ["--params", FIRST, f"--params={SECOND}"]
OF_SEVERAL = ["sim", "console", "build --board ulx3s-85f", "build --target radiona_ulx3s"]


def takes_one_set(command):
    parser = ArgumentParser()
    for add in command.options:
        add(parser)
    return "--params" in parser.format_usage() and parser.get_default("sets") is None


@pytest.mark.parametrize("name", [each.run.__name__ for each in filter(takes_one_set, COMMANDS)])
def test_a_command_of_one_set_refuses_another(name, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([name, *TWICE, "--help"])
    assert f"give one set, and not both {FIRST} and {SECOND}" in capsys.readouterr().err


@pytest.mark.parametrize("line", OF_SEVERAL)
def test_a_command_of_several_refuses_two_of_one_scheme(line, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main([*line.split(), *TWICE, "--profile", "absent"]) == 1
    assert f"cannot have both {FIRST} and {SECOND}" in capsys.readouterr().err


def test_so_does_the_library():
    with pytest.raises(InputError, match=f"cannot have both {FIRST} and {SECOND}"):
        Device.simulate([FIRST, SECOND])
