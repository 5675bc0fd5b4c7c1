"""The installed command, as a user runs it, on the simulator."""

import json
import os
import select
import signal
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from pqcrypto.kem import mceliece_348864f as reference

from tests.sw.lines import PROMPT

LITEPQC = Path(sys.executable).with_name("litepqc")
PARAMS = ["--params", "mceliece348864f"]
PATIENCE = 3600  # The simulator may have to be built first.


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def litepqc(*words):
    return subprocess.run([LITEPQC, *words], capture_output=True, text=True, timeout=PATIENCE)


def result_of(*words):
    result = litepqc(*words, "--json")
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)


@contextmanager
def running(command, **streams):
    with subprocess.Popen(command, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_board_gives_its_clock_and_the_plain_simulator_none():
    toy = ["--params", "m=6,t=4,n=56f", "--profile", "small"]
    board = [*toy, "--board", "ulx3s-25f", "--clock", "62.5"]
    assert result_of("keygen", *board, "--pk", "pk", "--sk", "sk")["clock_hz"] == 62_500_000
    with running([LITEPQC, "sim", *board], stdout=subprocess.PIPE, text=True) as sim:
        port = sim.stdout.readline().strip()
        assert result_of("zeroize", "--device", port)["clock_hz"] == 62_500_000
    assert "clock_hz" not in result_of("encap", *toy, "--pk", "pk", "--ct", "ct", "--ss", "ss")


def test_a_key_exchange_on_a_private_and_on_a_served_simulator():
    assert result_of("keygen", *PARAMS, "--pk", "pk", "--sk", "sk")["cycles"] > 0
    with running([LITEPQC, "sim", *PARAMS], stdout=subprocess.PIPE, text=True) as sim:
        port = sim.stdout.readline().strip()
        encap = result_of("encap", "--pk", "pk", "--ct", "ct", "--ss", "sent", "--device", port)
        decap = result_of("decap", "--sk", "sk", "--ct", "ct", "--ss", "got", "--device", port)
        wrong = litepqc("kat", "--params", "mceliece460896", "--device", port)
        sim.terminate()
        assert sim.wait(PATIENCE) == 0

    assert min(encap["cycles"], encap["attempts"], decap["cycles"], decap["load_cycles"]) > 0
    sk, ct, sent, got = (Path(name).read_bytes() for name in ("sk", "ct", "sent", "got"))
    assert sent == got == reference.decaps(sk, ct)
    assert wrong.returncode == 1
    assert "built for mceliece348864" in wrong.stderr


def test_a_key_that_stays_in_the_device():
    Path("seed").write_bytes(bytes(range(32)))
    with running([LITEPQC, "sim", *PARAMS], stdout=subprocess.PIPE, text=True) as sim:
        device = ["--device", sim.stdout.readline().strip()]
        keygen = ["keygen", *PARAMS, "--seed", "seed", *device, "--pk"]
        decap = ["decap", "--ct", "ct", *device, "--ss"]
        assert result_of("selftest", *device) == {
            "code": "mceliece348864",
            "passed": True,
            "transport": "serial",
        }
        result_of(*keygen, "pk")
        assert "use --force" in litepqc(*keygen, "other").stderr
        wrong = litepqc("keygen", "--params", "mceliece460896", *device, "--pk", "other", "--force")
        assert "built for mceliece348864" in wrong.stderr
        assert "use --force" in litepqc(*keygen, "other").stderr
        result_of(*keygen, "pk", "--force")
        assert result_of("lock", *device) == {"kept": True, "locked": True, "transport": "serial"}
        assert "zeroize" in litepqc(*keygen, "other", "--force").stderr
        result_of("encap", "--pk", "pk", "--ct", "ct", "--ss", "sent", *device)
        result_of(*decap, "got")
        result_of("zeroize", *device)
        assert "keeps no secret key" in litepqc(*decap, "other").stderr
        result_of(*keygen, "pk", "--force")
        result_of(*decap, "restored")
    assert len({Path(name).read_bytes() for name in ("sent", "got", "restored")}) == 1
    assert not Path("other").exists()


def test_a_missing_port_is_one_line():
    result = litepqc("keygen", *PARAMS, "--pk", "pk", "--sk", "sk", "--device", "no-such-port")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "no-such-port" in result.stderr
    assert not list(Path().iterdir())


def press_ctrl_c_twice(console):
    """litex_term wants both within half a second, which a busy computer may not manage at first."""
    for _ in range(10):
        os.killpg(console.pid, signal.SIGINT)
        time.sleep(0.1)
        os.killpg(console.pid, signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            return console.wait(30)
    return None


def simulator_of(console):
    """The child that has a session of its own."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            _, parent, _, session, *_ = path.read_bytes().rpartition(b")")[2].split()
            if (int(parent), int(session)) == (console.pid, int(path.parent.name)):
                return int(session)
    raise LookupError("the console has no simulator")


@pytest.mark.parametrize("ending", ["Ctrl-C", "SIGTERM", "crash"])
def test_the_console_answers_and_gives_the_terminal_back(ending):
    keyboard, terminal = os.openpty()
    settings = termios.tcgetattr(terminal)
    screen = bytearray()

    def read_until(text):
        screen.clear()
        while text.encode() not in screen:
            assert select.select([keyboard], [], [], PATIENCE)[0], screen
            screen.extend(os.read(keyboard, 4096))
            failed = b"litepqc: " in screen and console.poll() is not None
            assert text.encode() in screen or not failed, screen

    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with running([LITEPQC, "console", *PARAMS], **streams, process_group=0) as console:
        read_until(PROMPT)
        os.write(keyboard, b"info\r")
        read_until("mceliece348864f")
        if ending == "SIGTERM":
            console.terminate()
            assert console.wait(PATIENCE) == 128 + signal.SIGTERM
        elif ending == "crash":
            os.kill(simulator_of(console), signal.SIGKILL)
            assert console.wait(300) == 1
            read_until("the simulator stopped")
        else:
            assert press_ctrl_c_twice(console) == 0
    assert termios.tcgetattr(terminal) == settings
    os.close(keyboard)
    os.close(terminal)
