"""The command line's own logic, with a stand-in for the hardware."""

import json
import os
import signal
import subprocess
import sys
from contextlib import AbstractContextManager
from importlib.metadata import version
from pathlib import Path

import pytest

from litepqc.cores.build import Build
from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS
from litepqc.cores.mceliece.profiles import PROFILES
from litepqc.soc.fpga import bitstream
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.fpga.seeds import Trial
from litepqc.soc.schemes.mceliece.fit import best_profile
from litepqc.sw.host.cli import choices, main
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.known_answers.kems import case_of
from litepqc.sw.host.results import Decapsulation, Encapsulation, KeyPair, PublicKey
from litepqc.sw.host.schemes.mceliece import kat
from litepqc.sw.host.session import Info, KeyState

LITEPQC = Path(sys.executable).with_name("litepqc")
KEYGEN = "keygen --params mceliece348864f --pk new.pk --sk new.sk"
ENCAP = "encap --pk pk --ct new.ct --ss new.ss"
DECAP = "decap --sk sk --ct ct --ss new.ss"
BUILD = "build --board ulx3s-85f --params mceliece348864f"
FILES = {
    "pk": bytes(261120),
    "sk": bytes(6492),
    "ct": bytes(96),
    "seed": bytes(range(32)),
    "random": bytes(range(256)),
    "hex": b"5a" * 256,
}

pytestmark = pytest.mark.usefixtures("made_up_keys")


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in FILES.items():
        Path(name).write_bytes(data)


@pytest.fixture(autouse=True)
def device(monkeypatch):
    class StandIn(AbstractContextManager):
        info, transport = Info("mceliece348864", "fast", "simulator", 1), "serial"

        def __init__(self, port, baudrate=None, progress=None):
            calls.append(("open", port, baudrate))

        @classmethod
        def simulate(cls, params, profile, board, progress, operations, vcd, clock_hz, sdram_rate):
            return cls((params, profile.name, board))

        def describe(self, params):
            return self.info

        def __exit__(self, *exception):
            calls.append("close")

        def keygen(self, params, seed, with_seed=False):
            calls.append(("keygen", params, seed))
            return KeyPair(b"public", b"secret", 300_000, 3)

        def encap(self, public_key, params, random, unchecked=False):
            calls.append(("encap", params, random))
            return Encapsulation(b"cipher", b"shared", 5000, 1)

        def decap(self, secret_key, ciphertext, params, unchecked=False):
            calls.append(("decap", params))
            return Decapsulation(b"shared", 4000, 90_000)

    calls = StandIn.calls = []
    monkeypatch.setattr(choices, "Device", StandIn)
    return StandIn


@pytest.fixture
def litepqc(capfd):
    """Runs a command line, checks its exit status, and returns its output and its errors."""

    def run(line, status=0):
        try:
            found = main(line.split())
        except SystemExit as stop:
            found = stop.code
        streams = capfd.readouterr()
        assert found == status, streams
        return streams

    return run


def written():
    files = {path.name: path.read_bytes() for path in Path().iterdir()}
    return {name: data for name, data in files.items() if FILES.get(name) != data}


def is_private(name):
    return Path(name).stat().st_mode & 0o777 == 0o600


def test_keygen(litepqc, device):
    output, errors = litepqc(f"{KEYGEN} --seed seed --json")
    assert json.loads(output) == {
        "params": "mceliece348864f",
        "cycles": 300_000,
        "attempts": 3,
        "transport": "serial",
    }
    assert errors == ""
    assert device.calls[1:] == [("keygen", "mceliece348864f", FILES["seed"]), "close"]
    assert written() == {"new.pk": b"public", "new.sk": b"secret"}
    assert is_private("new.sk")


def test_encap(litepqc, device):
    output, _ = litepqc(f"{ENCAP} --random random --json")
    assert json.loads(output) == {
        "params": "mceliece348864",
        "cycles": 5000,
        "attempts": 1,
        "transport": "serial",
    }
    assert device.calls[1] == ("encap", "mceliece348864", FILES["random"])
    assert written() == {"new.ct": b"cipher", "new.ss": b"shared"}
    assert is_private("new.ss")


def test_decap_tells_a_pc_form_by_its_ciphertext(litepqc):
    Path("sk").write_bytes(bytes(13608))
    Path("ct").write_bytes(bytes(156 + 32))
    output, _ = litepqc(f"{DECAP} --json")
    assert json.loads(output) == {
        "params": "mceliece460896pc",
        "cycles": 4000,
        "load_cycles": 90000,
        "check_seconds": 0.025,
        "transport": "serial",
    }
    assert Path("new.ss").read_bytes() == b"shared"
    assert is_private("new.ss")


def test_a_name_that_cannot_be_printed_is_escaped(litepqc):
    name = os.fsdecode(b"caf\xe9")
    assert "made caf\\udce9 in" in litepqc(f"{DECAP} --ss {name}").out
    assert written() == {name: b"shared"}


def test_force_overwrites(litepqc):
    output, _ = litepqc(f"{KEYGEN} --sk sk --force")
    assert output == "mceliece348864f: made new.pk and sk in 300,000 cycles, 3 attempts\n"
    assert written() == {"new.pk": b"public", "sk": b"secret"}


@pytest.mark.parametrize(
    ("options", "opened"),
    [
        ("", (("mceliece348864f", "fast", None), None)),
        ("--profile small", (("mceliece348864f", "small", None), None)),
        ("--board ulx3s-85f --profile small", (("mceliece348864f", "small", "ulx3s-85f"), None)),
        ("--device port", ("port", 3_000_000)),
        ("--device port --baud 115200 --profile fast", ("port", 115200)),
    ],
)
def test_options_choose_the_hardware(litepqc, device, options, opened):
    litepqc(f"{KEYGEN} {options}")
    assert device.calls[:2] == [("open", *opened), ("keygen", "mceliece348864f", None)]


def test_a_board_gets_its_best_profile(litepqc, device):
    litepqc(f"{KEYGEN} --board colorlight-i9")
    best = best_profile(BOARDS["colorlight-i9"], CODES["mceliece348864"])
    assert device.calls[0][1] == ("mceliece348864f", best.name, "colorlight-i9")


@pytest.mark.parametrize("options", ["--clock 60", "--board ulx3s-85f --device p --sdram-rate 1:1"])
def test_only_a_simulated_board_has_rates_to_choose(litepqc, options):
    assert "need a --board, and no --device" in litepqc(f"{KEYGEN} {options}", 2).err


def test_a_terminal_sees_the_wait_for_a_device(litepqc, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Connecting to port" in litepqc(f"{KEYGEN} --device port").err


def test_a_device_must_be_what_the_options_say(litepqc, device):
    assert "is fast, not small" in litepqc(f"{KEYGEN} --device port --profile small", 1).err
    assert "not colorlight-i9" in litepqc(f"{KEYGEN} --device port --board colorlight-i9", 1).err
    assert device.calls[-2:] == [("open", "port", BOARDS["colorlight-i9"].baudrate), "close"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{KEYGEN} --sk sk", "--sk sk: exists; use --force"),
        (f"{KEYGEN} --sk ./new.pk", "is the same file as"),
        (f"{KEYGEN} --sk nowhere/sk", "nowhere does not exist"),
        (f"{KEYGEN} --seed ct", "--seed ct: the seed has 96 bytes; expected 32"),
        (f"{KEYGEN} --seed hex", "read as hex, the seed has 256 bytes"),
        (f"{KEYGEN} --seed=", "--seed '': No such file"),
        (f"{KEYGEN} --seed seed --sk seed --force", "would overwrite the input"),
        (KEYGEN.replace("mceliece348864f", "348864"), "did you mean mceliece348864?"),
        (f"{KEYGEN} --profile speedy", "the profiles are fast, balanced, small"),
        (f"{KEYGEN} --board arty", "ulx3s-85f"),
        (f"{ENCAP} --pk sk", "--pk sk: the public key has 6492 bytes; expected 261120"),
        (f"{ENCAP} --params mceliece460896", "has 261120 bytes; expected 524160"),
        (f"{ENCAP} --params nothing", "litepqc: unknown parameter set"),
        (f"{ENCAP} --random seed", "has 32 bytes; expected 256"),
        (f"{ENCAP} --random random --ss random --force", "would overwrite the input"),
        (f"{DECAP} --sk pk", "--sk pk: the secret key has 261120 bytes; expected 6492"),
        (f"{DECAP} --ct seed", "--ct seed: the ciphertext has 32 bytes; expected 96"),
        (f"{DECAP} --ss -", "--ss -: cannot be standard output"),
        (f"{DECAP} --ss sk --force", "would overwrite the input --sk sk"),
        ("decap --ct missing --ss new.ss --device port", "--ct missing: No such file"),
        ("decrypt --ct missing --error new.e --device port", "--ct missing: No such file"),
        ("console --params mceliece348864", "needs a terminal"),
        (f"{BUILD} --sdram ddr5", "no SDRAM called ddr5"),
        ("build --board colorlight-i5 --params mceliece8192128", "colorlight-i5"),
    ],
)
def test_mistakes_are_found_before_any_hardware_starts(litepqc, device, monkeypatch, line, message):
    monkeypatch.setattr(bitstream, "build", lambda *_, **__: pytest.fail("the build began"))
    output, errors = litepqc(line, 1)
    assert message in errors
    assert (output, errors.count("\n"), device.calls, written()) == ("", 1, [], {})


@pytest.mark.parametrize(
    "line",
    [
        *("", "keygen", f"{KEYGEN} --baud 9600", f"{KEYGEN} --device port --baud 0"),
        *(KEYGEN.removesuffix(" --sk new.sk"), "decap --ct ct --ss new.ss"),
        *("lock", "zeroize", "selftest"),
    ],
)
def test_bad_usage(litepqc, line):
    assert litepqc(line, 2).err.startswith("usage: litepqc")


@pytest.mark.parametrize("locked", [False, True])
def test_a_key_is_not_kept_without_its_public_half(litepqc, device, locked):
    def keygen_kept(*arguments):
        Path("new.pk").mkdir()
        return PublicKey(b"public", 1, 1)

    device.keygen_kept, device.key_state = keygen_kept, lambda *_: KeyState(False, locked)
    device.zeroize = lambda *_, **__: device.calls.append("zeroize")
    device.lock = lambda *_: device.calls.append("lock")
    assert "is a folder" in litepqc(KEYGEN.replace("--sk new.sk", "--device port"), 1).err
    assert device.calls[1:] == ["zeroize", *["lock"] * locked, "close"]


def test_a_failing_device_leaves_no_file(litepqc, device):
    def fail(*arguments, **options):
        raise DeviceError("no answer")

    device.keygen = fail
    assert litepqc(f"{KEYGEN} --json", 1) == ("", "litepqc: no answer\n")
    assert written() == {}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_the_device_and_leaves_no_file(litepqc, device, number):
    previous = signal.signal(number, signal.default_int_handler)
    device.keygen = lambda *arguments, **options: signal.raise_signal(number)
    assert litepqc(KEYGEN, 128 + number) == ("", "litepqc: interrupted\n")
    assert (device.calls[-1], written()) == ("close", {})
    signal.signal(number, previous)


def test_kat_fails_on_wrong_answers(litepqc):
    output, errors = litepqc("kat --params mceliece6688128pc --json", 1)
    result = json.loads(output)
    assert not any(
        [result["passed"], result["checks"]["digest"], result["checks"]["shared_secret"]]
    )
    assert "does not give the known answer" in errors


def test_kat_says_what_it_cannot_check_and_needs_decapsulation_to_agree(
    litepqc, device, monkeypatch
):
    name = "mceliece460896"
    record = case_of(
        PARAMETER_SETS[name], lambda _: (b"public", b"secret"), lambda *_: (b"cipher", b"shared")
    )
    monkeypatch.setitem(kat.PUBLISHED, name, record.digest)
    assert "not checked: the shared secret" in litepqc(f"kat --params {name}pc").out
    device.decap = lambda *arguments: Decapsulation(b"other", 1, 1)
    assert "FAILED: decapsulation" in litepqc(f"kat --params {name}", 1).out


def test_boards(litepqc):
    listed = json.loads(litepqc("boards --json").out)["boards"]
    assert listed.keys() == BOARDS.keys()
    assert listed["ulx3s-85f"]["sets"].keys() == CODES.keys()
    assert "colorlight-i9" in litepqc("boards").out


def test_build_reports_and_loads(litepqc, monkeypatch, tmp_path):
    def build(board, builds, output, progress, **others):
        assert (board.name, builds) == ("ulx3s-85f", [Build(wanted, PROFILES["small"])])
        path = output / f"{board.sdram}.bit"
        figures = 12345, 6789, 50, 55.55, 60, path, 52_500_000, 0
        return bitstream.BuildReport(*figures, 2, [Trial(2, 60, 55.55)], False, 60, "digest")

    wanted = PARAMETER_SETS["mceliece348864f"]
    monkeypatch.setattr(bitstream, "build", build)
    monkeypatch.setenv("PATH", str(tmp_path))
    line = f"{BUILD} --profile small --sdram AS4C32M16 --output out"
    output, _ = litepqc(line)
    assert "12,345 of 83,640" in output
    assert "\n  openFPGALoader --board ulx3s out/AS4C32M16.bit\n" in output
    assert output.endswith("litex_term --speed 3000000 /dev/ttyUSB0\n")

    assert "needs openFPGALoader" in litepqc(f"{line} --load", 1).err
    loader = Path("openFPGALoader")
    loader.touch(0o700)
    loader.write_text('#!/bin/sh\necho "$@"\n')
    output, errors = litepqc(f"{line} --load --json")
    assert (json.loads(output)["luts"], errors) == (12345, "--board ulx3s out/AS4C32M16.bit\n")
    loader.write_text("#!/bin/sh\nexit 1\n")
    assert "is built, but this failed" in litepqc(f"{line} --load", 1).err


def test_help_and_version_do_not_wait_for_litex():
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    for option, text in [("--help", "keygen"), ("--version", version("litepqc"))]:
        result = subprocess.run([LITEPQC, option], capture_output=True, text=True, env=environment)
        assert text in result.stdout
        assert "argparse" in result.stderr
        assert "migen" not in result.stderr


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([LITEPQC, "boards"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (128 + signal.SIGPIPE, b"")
