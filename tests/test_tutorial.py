"""Follows docs/tutorial.md, with the commands as that page gives them."""

import re
import shlex
import shutil
import subprocess
from itertools import takewhile

import pytest

from litepqc.sw.host.cli.parser import parse
from tests.sw.cli.test_cli_simulated import press_ctrl_c_twice, running
from tests.sw.lines import PROMPT, exported, in_terminal
from tests.test_docs import DOCS, INSTALLED, PAGES

STEPS = re.split(r"(?m)^## \d\. .*", (DOCS / "tutorial.md").read_text())


def script(step):
    [found] = re.findall(r"(?ms)^```sh\n(.*?)^```", STEPS[step])
    return found


def shell(lines, folder, **variables):
    line = ["sh", "-ec", lines]
    return subprocess.check_output(line, cwd=folder, env=INSTALLED | variables, text=True)


def follow(step, folder):
    return shell(script(step), folder)


def test_the_alias_gives_its_arguments_to_the_launcher(tmp_path):
    """The launcher here only echoes. test_versions.py has the real one install a clone."""
    (clone := tmp_path / "my clone" / "sw").mkdir(parents=True)
    (clone / "run.py").write_text("import sys; print(*sys.argv[1:])")
    assert follow(1, clone.parent) == "litepqc --version\n"


def test_a_core_gives_a_waveform(tmp_path):
    assert re.search(r"(?m)^ +ok ", follow(2, tmp_path))
    assert {path.name for path in tmp_path.iterdir()} == {"fft.vcd", "fft.gtkw"}


@pytest.mark.slow
@pytest.mark.ci
def test_the_console_makes_a_key_and_agrees_on_a_secret():
    keygen, export, encap, decap = re.findall(f"(?m)^{PROMPT}(.*)", STEPS[3])
    with in_terminal(*shlex.split(script(3)), env=INSTALLED) as (process, screen):
        screen.read_until(PROMPT)
        screen.command(keygen)
        assert exported(screen.command(export))
        sent = dict(re.findall(r"(?m)^(\w+): (\w+)", screen.command(encap)))
        assert f"ss: {sent['ss']}" in screen.command(decap.replace("CT", sent["ct"]))
        assert press_ctrl_c_twice(process) == 0


@pytest.mark.slow
@pytest.mark.ci
def test_the_exchange_in_files_agrees_on_a_secret(tmp_path):
    follow(4, tmp_path)
    sent, received = (path.read_bytes() for path in tmp_path.glob("*.ss"))
    assert sent == received


@pytest.mark.slow
def test_the_build_gives_a_bitstream(tmp_path):
    assert "litex_term" in follow(5, tmp_path)
    assert (tmp_path / "build/toy/litepqc.bit").stat().st_size


@pytest.mark.slow
@pytest.mark.ci
def test_a_key_from_the_console_is_restored_and_opens_a_friends_letter(tmp_path):
    console, convert, friend, sim, receive = re.findall(r"(?ms)^```sh\n(.*?)^```", STEPS[7])
    mine, laptop = tmp_path / "mine", tmp_path / "laptop"
    for folder in (mine, laptop):
        folder.mkdir()

    with in_terminal(*shlex.split(console), env=INSTALLED, cwd=mine) as (process, screen):
        screen.read_until(PROMPT)
        *_, last = map(screen.command, re.findall(f"(?m)^{PROMPT}(.*)", STEPS[7]))
        assert press_ctrl_c_twice(process) == 0
    [fingerprint] = re.findall(r"fingerprint: \w+\n", last)
    shell(convert, mine)

    shutil.copy(mine / "mine.pk", laptop)
    assert fingerprint in shell(friend, laptop, LITEPQC_CACHE=str(laptop / "cache"))
    assert not (laptop / "cache").exists()
    shutil.copy(laptop / "letter.age", mine)

    with running(shlex.split(sim), env=INSTALLED, stdout=subprocess.PIPE, text=True) as device:
        printed = shell(receive.replace("/dev/pts/5", device.stdout.readline().strip()), mine)
    assert printed.count(fingerprint) == 2
    assert printed.endswith((laptop / "letter.txt").read_text())


def test_the_parser_takes_every_command_line_of_the_manual():
    """That includes the tutorial's sixth step, whose real set would take hours."""
    manual = "".join(page.read_text() for page in PAGES)
    scripts = "".join(re.findall(r"(?ms)^ *```sh\n(.*?)^ *```", manual))
    lines = re.findall(r"(?m)^ *litepqc (\w.*)", scripts)
    assert lines
    for line in lines:
        words = takewhile(lambda word: word not in (">", "|"), shlex.split(line, comments=True))
        assert parse([*words]).command == line.split()[0]
