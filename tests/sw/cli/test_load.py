"""`litepqc load`, with a script in place of openFPGALoader."""

import json
import re
from pathlib import Path

import pytest

from litepqc.sw.host.cli import main

PART = b"\xff\0Part: LFE5U-25F-6CABGA381\0"
CLOCK = b"engine: 62500000 Hz\0"


@pytest.fixture(autouse=True)
def loader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    script = Path("openFPGALoader")
    script.touch(0o700)
    script.write_text('#!/bin/sh\nprintf "%s|" "$@"\n')
    return script


def make_build(folder, label=b"litepqc: colorlight-i5 at 115200 baud\0", board="ulx3s-25f"):
    """A build folder whose sources are those of `board`."""
    Path(folder, "generated").mkdir(parents=True)
    Path(folder, "generated", "soc.h").write_text(f'#define MCELIECE_BOARD "{board}"\n')
    Path(folder, "litepqc.bit").write_bytes(PART + label + CLOCK + b"\xff\xff\xff\xbd\xb3")


def test_the_bitstream_names_its_board_whatever_lies_beside_it(capfd):
    make_build("-my build")
    assert main(["load", "--flash", "--json", "./-my build"]) == 0
    output, said = capfd.readouterr()
    assert said == "--board|colorlight-i5|--write-flash|./-my build/litepqc.bit|"
    assert json.loads(output)["terminal"].endswith("--speed 115200 /dev/ttyACM0")


def test_a_ulx3ss_bootloader_is_lost_only_at_the_users_word(capfd):
    def load(*options):
        return main(["load", "build", *options]), capfd.readouterr().err

    make_build("build", b"litepqc: ulx3s-25f at 115200 baud\0")
    status, said = load("--flash")
    assert (status, "--write-flash" in said) == (1, False)
    keep, erase = (advice.split() for advice in re.findall("`(.*?)`", said))
    line = "--board|ulx3s|--write-flash|{}|build/litepqc.bit|"
    assert load("--flash", *keep) == (0, line.format("--offset|0x200000"))
    assert load("--flash", *erase) == (0, line.format("--unprotect-flash"))
    assert "only for --flash on a ULX3S" in load(*erase)[1]


def test_the_bitstream_names_its_engines_clock(capfd):
    make_build("build")
    assert main(["load", "--json", "build"]) == 0
    assert json.loads(capfd.readouterr().out)["clock_hz"] == 62_500_000


def test_a_bitstream_without_a_label_is_not_guessed_at(capfd):
    make_build("other", label=b"")
    assert main(["load", "other"]) == 1
    assert "nothing tells which board" in capfd.readouterr().err


def test_a_bitstream_is_not_loaded_and_then_refused_for_half_a_label(capfd):
    make_build("build")
    path = Path("build/litepqc.bit")
    path.write_bytes(path.read_bytes().replace(CLOCK, b""))
    assert main(["load", "build"]) == 1
    assert "--board|" not in capfd.readouterr().err


def test_what_cannot_be_loaded_says_why(capfd, loader):
    def refusal(folder):
        assert main(["load", folder]) == 1
        return capfd.readouterr().err

    make_build("good")
    assert "missing is not a finished build" in refusal("missing")
    assert "is not a finished build" in refusal("good/generated/soc.h")
    assert main(["load", "good/litepqc.bit"]) == 0
    loader.write_text("#!/bin/sh\nexit 1\n")
    assert "this failed: openFPGALoader --board colorlight-i5" in refusal("good")
    loader.unlink()
    assert "needs openFPGALoader" in refusal("good")


def test_a_revision_with_another_cable_is_loaded_by_its_own_name(capfd):
    make_build("build", b"litepqc: ecpix5-85f at 3000000 baud\0")
    for options, name in [([], "ecpix5"), (["--loader-board", "ecpix5_r03"], "ecpix5_r03")]:
        assert main(["load", "build", *options]) == 0
        output, said = capfd.readouterr()
        assert said == f"--board|{name}|build/litepqc.bit|"
        assert output.endswith("--speed 3000000 /dev/ttyUSB1\n")
