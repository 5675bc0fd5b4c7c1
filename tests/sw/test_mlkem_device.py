"""The console and the library on a toy SoC with ML-KEM, alone and beside McEliece."""

import json
import re
from hashlib import shake_256
from pathlib import Path

import pytest

from litepqc.cores.build import Build
from litepqc.cores.mlkem.params import TOY_SETS
from litepqc.cores.mlkem.profiles import FAST, SMALL
from litepqc.sage_ref.mceliece import kem as mceliece
from litepqc.sage_ref.mlkem import kem
from litepqc.soc.sim.simulator import Faults, Simulator
from litepqc.sw.host import Device, DeviceError, InputError
from litepqc.sw.host.schemes.client import Client
from tests import toys
from tests.sw.kems import flipped, unreduced
from tests.sw.lines import PATIENCE, PROMPT, Terminal, as_export, exported, toy_set

TOY, SEED = TOY_SETS["ML-KEM-256"], bytes(range(64))
KEYS = kem.keygen(TOY, SEED)
SENT = kem.encapsulate(TOY, KEYS.public_key, bytes(32))
WRONG_HASH, WRONG_S = flipped(KEYS.secret_key, -33), flipped(KEYS.secret_key, 0)


@pytest.fixture
def terminal():
    with Simulator([Build(TOY, FAST)]) as simulator, Terminal(simulator.port) as terminal:
        yield terminal.attach()


def both(**options):
    builds = [Build(toy_set("f"), toys.PROFILES["narrow"]), Build(TOY, SMALL)]
    return Simulator(builds, "ulx3s-25f", **options)


def paste(terminal, command, data, kind):
    return terminal.type(f"{command}\r{as_export(data, TOY.name, f' {kind}')}")


def secret_in(answer):
    return bytes.fromhex(re.search(r"(?m)^ss: (\w+)$", answer)[1])


def test_the_console_agrees_with_the_model(terminal):
    assert terminal.command("selftest") == "self-test: passed\n"
    assert "cycles" in terminal.fields(f"keygen {SEED.hex()}")
    assert terminal.command("export pk") == as_export(KEYS.public_key, f"{TOY.name} PUBLIC")
    assert exported(terminal.command("export sk")) == KEYS.secret_key
    assert terminal.fields("fingerprint")["fingerprint"] == shake_256(KEYS.public_key).hexdigest(32)

    other = kem.keygen(TOY, bytes(64))
    assert "imported" in paste(terminal, "import sk", other.secret_key, "SECRET KEY")
    assert exported(terminal.command("export pk")) == other.public_key
    assert "imported" in paste(terminal, "import pk", KEYS.public_key, "PUBLIC KEY")
    sent = terminal.command("encap")
    assert kem.decapsulate(TOY, KEYS.secret_key, exported(sent)) == secret_in(sent)
    for ciphertext in (kem.encapsulate(TOY, other.public_key, SEED[:32])[0], SENT.ciphertext):
        received = paste(terminal, "decap", ciphertext, "CIPHERTEXT")
        assert secret_in(received) == kem.decapsulate(TOY, other.secret_key, ciphertext)


def test_the_console_refuses_damaged_keys(terminal):
    for command, key, cause in [
        ("import sk", WRONG_S, "that key is damaged"),
        ("import sk", WRONG_HASH, "fails the check of FIPS 203"),
        ("import sk unchecked", WRONG_HASH, "fails the check of FIPS 203"),
    ]:
        assert cause in paste(terminal, command, key, "SECRET KEY")
        assert terminal.fields("info")["key"] == "none"
    paste(terminal, "import pk", unreduced(KEYS.public_key), "PUBLIC KEY")
    assert terminal.command("encap") == "error: the key fails the check of FIPS 203\n"


def test_the_engine_makes_the_standards_checks_and_the_host_the_others():
    with Device.simulate(TOY.name) as device:
        with pytest.raises(InputError, match="the public key is damaged: it fails the check"):
            device.encap(unreduced(KEYS.public_key, 381), unchecked=True)
        with pytest.raises(InputError, match="the secret key is damaged: it fails the check"):
            device.decap(WRONG_HASH, SENT.ciphertext, unchecked=True)
        with pytest.raises(InputError, match="does not belong"):
            device.decap(WRONG_S, SENT.ciphertext)
        for key in (WRONG_S, unreduced(KEYS.secret_key)):
            received = device.decap(key, SENT.ciphertext, unchecked=True)
            assert received.shared_secret == kem.decapsulate(TOY, key, SENT.ciphertext)


def test_a_seed_serves_as_a_key_and_leaves_none_behind(command_line):
    with Device.simulate(TOY.name) as device:
        drawn = device.keygen(TOY, with_seed=True)
        assert (drawn.public_key, drawn.secret_key) == kem.keygen(TOY, drawn.seed)
        assert device.keygen(TOY, SEED).seed is None
        assert device.decap(SEED, SENT.ciphertext).shared_secret == SENT.shared_secret
        with pytest.raises(DeviceError, match="keeps no secret key"):
            device.decap_kept(SENT.ciphertext)
        device.keygen_kept(TOY)
        with pytest.raises(DeviceError, match="zeroize it first"):
            device.decap(SEED, SENT.ciphertext)
    command_line(f"convert --params {TOY.name} --sk seed --output sk --format raw", seed=SEED)
    assert Path("sk").read_bytes() == KEYS.secret_key
    said = command_line(f"decap --params {TOY.name} --sk seed --ct ct --ss ss", ct=SENT.ciphertext)
    assert said.endswith("to make the key from its seed\n")
    assert Path("ss").read_bytes() == SENT.shared_secret


def has_fresh_seeds(device):
    return len({keys.seed for keys in device.key_pairs(TOY, 2, with_seed=True)}) == 2


def test_a_drawn_seed_takes_the_devices_noise(monkeypatch):
    monkeypatch.setattr(Client, "stir", lambda _: None)
    with Device.simulate(TOY.name) as device:
        assert has_fresh_seeds(device)


@pytest.mark.slow
def test_a_drawn_seed_takes_the_hosts_bytes():
    with (
        both(faults=Faults(stuck_noise=True)) as board,
        Device(board.port, timeout=PATIENCE) as device,
    ):
        assert has_fresh_seeds(device)


@pytest.mark.slow
def test_bench_checks_the_engine_and_compares_only_a_boards_time(command_line):
    for board, compared in [("", set()), ("--board ulx3s-85f", {"encap", "decap"})]:
        report = json.loads(command_line(f"bench --params ML-KEM-768 --json {board}"))
        assert "implicit rejection" in report["checks"]
        assert set(report["ratios"][0]["time"]) == compared


@pytest.mark.slow
def test_it_shares_a_board_with_mceliece():
    code = toy_set("f")
    with both(self_test=True) as board:
        with Terminal(board.port) as terminal:
            banner = terminal.read_until(PROMPT)
            assert f"litepqc: m7f and {TOY.name} on ulx3s-25f" in banner
            assert "error" not in banner
            terminal.command(f"keygen {SEED[:32].hex()}")
            assert terminal.fields(f"params {TOY.name}")["key"] == "none"
            assert "imported" in paste(terminal, "import sk", KEYS.secret_key, "SECRET KEY")

        with Device(board.port, timeout=PATIENCE) as device:
            for params, keys in [(TOY, KEYS), (code, mceliece.keygen(code, SEED[:32]))] * 2:
                sent = device.encap(keys.public_key, params)
                assert (
                    device.decap_kept(sent.ciphertext, params).shared_secret == sent.shared_secret
                )
            device.zeroize(TOY)
            assert [device.key_state(each).kept for each in (code, TOY)] == [True, False]
