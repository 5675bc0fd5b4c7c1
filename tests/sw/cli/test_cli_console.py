"""`litepqc console --device --log`."""

import re
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from litepqc.sw.host.cli import main
from litepqc.sw.host.keyfiles.redaction import TITLE
from tests.sw.cli.test_cli_simulated import press_ctrl_c_twice
from tests.sw.lines import PROMPT, exported, in_terminal, toy_simulator

LITEPQC = Path(sys.executable).with_name("litepqc")


def console(*options):
    return in_terminal(LITEPQC, "console", *options)


@pytest.fixture
def port(serve, name):
    port = serve(name, "small")
    yield port
    assert main(["zeroize", "--device", port]) == 0


@contextmanager
def session(port, *options):
    """Runs each line that it is given, and returns what the screen then shows."""
    with console("--device", port, *options) as (process, screen):
        screen.read_until("Ctrl-C twice")
        screen.attach()
        yield screen.command
        assert press_ctrl_c_twice(process) == 0


def test_the_log_is_private_and_has_a_key_as_soon_as_the_screen_does(tmp_path):
    log = tmp_path / "session.log"
    with toy_simulator() as simulator:
        with console("--device", simulator.port, "--log", log) as (process, screen):
            screen.read_until(PROMPT)
            screen.command("keygen")
            key = exported(screen.command("export pk"))
            assert exported(log.read_text()) == key
            assert press_ctrl_c_twice(process) == 0
    assert log.stat().st_mode & 0o777 == 0o600


def test_the_log_has_all_that_the_firmware_prints_but_the_secrets(tmp_path):
    log, seed = tmp_path / "session.log", bytes(range(32)).hex()
    lines = ["help", "info", "selftest", f"entropy {seed}", f"keygen {seed}", "zeroize", "keygen"]
    lines += ["keygen", "export pk", "fingerprint", "encap", "params other", "lock", "export sk"]
    with toy_simulator() as simulator:
        with console("--device", simulator.port, "--log", log) as (process, screen):
            start = screen.read_until(PROMPT)
            shown = start.partition("to leave.\n")[2] + "".join(map(screen.command, lines))
            assert press_ctrl_c_twice(process) == 0
    assert "the log leaves out secret keys" in start
    public = re.sub(f"{seed}|(?<=\nss: ).*", "[left out]", shown)
    assert log.read_text().startswith(f"{TITLE}\n{public}")


@pytest.mark.parametrize("name", ["FrodoKEM-32-SHAKE"])
def test_both_ways_that_are_advised_give_the_secret_key_that_a_log_lacks(port, command_line):
    def litepqc(line, status=0):
        return command_line(f"{line} --device {port} --force", status)

    with session(port, "--log", "public.log") as command:
        command("keygen")
        command("export pk")
        shown = command("export sk")
    assert re.search(r"crc32: \w+\nlitepqc: the log did NOT get this secret key", shown)
    assert shown.splitlines()[2] not in Path("public.log").read_text()
    Path("copied").write_text(shown)
    with session(port, "--log", "secret.log", "--log-secrets") as command:
        assert "did NOT get" not in command("export sk")

    litepqc("encap --pk public.log --ct ct --ss sent")
    assert "leaves out secret keys" in litepqc("decap --sk public.log --ct ct --ss got", 1)
    for name in ("copied", "secret.log"):
        litepqc(f"decap --sk {name} --ct ct --ss got")
        assert Path("got").read_bytes() == Path("sent").read_bytes()


@pytest.mark.parametrize("name", ["XMSSMT-SHA2_4/2_256"])
def test_a_signers_log_has_all_but_the_message(port, command_line):
    with session(port, "--log", "log") as command:
        shown = "".join(map(command, ["help", "keygen", "export pk", "index 2", "sign 4f4b"]))
    assert shown.replace("sign 4f4b", "sign [left out]") in Path("log").read_text()
    verify = f"verify --pk log --signature log --message text --device {port}"
    assert "is valid" in command_line(verify, text="OK")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--device absent --log earlier", "--log earlier: File exists"),
        ("--device absent --log new", "cannot open absent: No such file"),
        ("--device absent --params mceliece348864", "has its own --params"),
        ("--device absent --log-secrets", "--log-secrets needs --log"),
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
