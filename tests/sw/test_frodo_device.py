"""`Device` and the commands on toy sizes of FrodoKEM, alone and beside Classic McEliece."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from litepqc.cores.build import Build
from litepqc.cores.frodo.interface import Operation
from litepqc.cores.frodo.params import TOY_SETS
from litepqc.cores.frodo.profiles import SMALL
from litepqc.sage_ref.frodo import kem
from litepqc.soc.sim.simulator import Faults, Simulator
from litepqc.sw.host import Device, DeviceError, Info, InputError, KeyState
from litepqc.sw.host.cli import main
from tests import toys
from tests.sw.lines import PATIENCE, toy_set, toy_simulator

NAME = "FrodoKEM-32-SHAKE"
TOY, EPHEMERAL, MCELIECE = TOY_SETS[NAME], TOY_SETS[f"e{NAME}"], toy_set()
WIDE = toys.PROFILES["wide"]
SEED = Random(0).randbytes(TOY.seed_bytes)
KEYS = kem.keygen(TOY, SEED)
SENT = kem.encapsulate(TOY, KEYS.public_key, bytes(TOY.random_bytes))
EMPTY, KEPT, LOCKED = KeyState(False, False), KeyState(True, False), KeyState(True, True)


@pytest.fixture(scope="module")
def device():
    with Device.simulate(NAME.lower(), "small") as device:
        yield device


@pytest.fixture(scope="module")
def hybrid_port():
    with Simulator([Build(MCELIECE, WIDE), Build(TOY, SMALL)]) as simulator:
        yield simulator.port


@pytest.fixture
def port(hybrid_port):
    with Device(hybrid_port, timeout=PATIENCE) as device:
        device.zeroize()
    return hybrid_port


@pytest.fixture
def hybrid(port):
    with Device(port, timeout=PATIENCE) as device:
        yield device


@pytest.fixture
def litepqc(port, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        found, streams = main([*line.split(), "--device", port]), capfd.readouterr()
        assert found == status, streams
        return streams

    return run


def check_against_the_model(device, params):
    seed, random = map(Random(1).randbytes, (params.seed_bytes, params.random_bytes))
    keys = device.keygen(params, seed)
    assert (keys.public_key, keys.secret_key) == kem.keygen(params, seed)
    sent = device.encap(keys.public_key, params, random)
    assert (sent.ciphertext, sent.shared_secret) == kem.encapsulate(params, keys.public_key, random)
    for ciphertext in (sent.ciphertext, sent.ciphertext[::-1]):
        received = device.decap(keys.secret_key, ciphertext, params)
        assert received.shared_secret == kem.decapsulate(params, keys.secret_key, ciphertext)


@pytest.mark.parametrize("params", [TOY, EPHEMERAL])
def test_both_forms_agree_with_the_model(device, params):
    assert (device.info, device.info.codes) == (Info(NAME, "small", "simulator", 1), (NAME,))
    check_against_the_model(device, params)


def test_results_are_fresh_and_the_set_is_the_simulators(device):
    first, second = device.keygen(NAME), device.keygen(NAME)
    assert first.secret_key != second.secret_key
    sent = [device.encap(first.public_key) for _ in range(2)]
    assert sent[0].shared_secret != sent[1].shared_secret
    for one in sent:
        assert device.decap(first.secret_key, one.ciphertext).shared_secret == one.shared_secret


def with_large_entry(secret_key):
    start = TOY.lattice.secret_key_fields["secret"].start
    return secret_key[:start] + b"\x00\x01" + secret_key[start + 2 :]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: d.keygen(TOY, SEED[:32]), "seed has 32 bytes; expected 64"),
        (lambda d: d.keygen(EPHEMERAL, SEED), "seed has 64 bytes; expected 48"),
        (lambda d: d.encap(KEYS.public_key, TOY, bytes(49)), "has 49 bytes; expected 48"),
        (lambda d: d.encap(KEYS.public_key[1:]), "public key has 495 bytes; expected 496"),
        (lambda d: d.decap(KEYS.secret_key, SENT.ciphertext[:-32]), f"name the set e{NAME}"),
        (lambda d: d.decap(with_large_entry(KEYS.secret_key), SENT.ciphertext), "key is damaged"),
        (lambda d: d.encrypt(KEYS.public_key, b""), "only Classic McEliece"),
        (lambda d: d.decrypt(None, SENT.ciphertext), "only Classic McEliece"),
        (lambda d: Device.simulate(TOY, WIDE), "needs a profile of FrodoKEM"),
        (lambda d: Device.simulate(TOY, replace(SMALL, multipliers=24)), "multipliers must be"),
        (lambda d: Device.simulate(TOY, operations=(Operation.LOCK,)), "operations must be"),
        (lambda d: Device.simulate([TOY, EPHEMERAL]), "one engine for"),
        (lambda d: Device.simulate([TOY, MCELIECE], ["small"] * 3), "one for each set"),
    ],
)
def test_bad_input_is_named_and_does_no_harm(device, call, message):
    with pytest.raises(InputError, match=message):
        call(device)
    assert device.decap(KEYS.secret_key, SENT.ciphertext).shared_secret == SENT.shared_secret


def test_a_device_without_the_engine_says_what_it_has(device):
    for other in ("FrodoKEM-32-AES", "mceliece348864"):
        with pytest.raises(DeviceError, match=f"built for {NAME}, not for {other}"):
            device.keygen(other)
    device.selftest()
    with toy_simulator() as simulator, Device(simulator.port, timeout=PATIENCE) as mceliece:
        mceliece.keygen_kept(MCELIECE)
        for call in (mceliece.keygen, mceliece.zeroize):
            with pytest.raises(DeviceError, match=f"built for m7, not for {NAME}"):
                call(NAME)
        assert mceliece.key_state() == KEPT


def test_one_simulator_may_have_both_schemes():
    with Device.simulate([MCELIECE, NAME], [WIDE, "small"]) as device:
        assert (device.info.code, device.info.codes) == ("m7", ("m7", NAME))
        assert device.describe(NAME).profile == "small"
        pairs = [device.keygen(params) for params in (MCELIECE, NAME)]
        for keys in pairs:
            sent = device.encap(keys.public_key)
            received = device.decap(keys.secret_key, sent.ciphertext)
            assert received.shared_secret == sent.shared_secret
        assert device.info == Info("m7", "wide", "simulator", 1)


def test_each_engine_has_its_own_key_and_lock(hybrid):
    hybrid.keygen_kept(TOY, SEED)
    hybrid.lock(TOY)
    assert (hybrid.key_state(), hybrid.key_state(TOY)) == (EMPTY, LOCKED)
    hybrid.selftest()
    hybrid.keygen(MCELIECE)
    hybrid.zeroize(MCELIECE)
    for overwrite in (hybrid.keygen, hybrid.selftest):
        with pytest.raises(DeviceError, match="would overwrite"):
            overwrite(TOY)
    assert hybrid.decap_kept(SENT.ciphertext, TOY).shared_secret == SENT.shared_secret


def test_lock_and_zeroize_reach_every_engine(hybrid):
    for params in (MCELIECE, TOY):
        hybrid.keygen_kept(params)
    hybrid.lock()
    assert hybrid.key_state() == hybrid.key_state(TOY) == LOCKED
    hybrid.zeroize()
    assert hybrid.key_state() == hybrid.key_state(TOY) == EMPTY


def test_replacing_a_kept_key_leaves_that_of_the_other_engine(litepqc, port):
    with Device(port, timeout=PATIENCE) as device:
        device.keygen_kept(MCELIECE)
    Path("seed").write_bytes(SEED)
    Path("ct").write_bytes(SENT.ciphertext)
    Path("first").write_bytes(bytes(len(SEED)))
    litepqc(f"keygen --params {NAME} --pk pk --seed first --profile small")
    assert "use --force" in litepqc(f"keygen --params {NAME} --pk other", 1).err
    litepqc(f"keygen --params {NAME} --pk pk --seed seed --force")
    litepqc(f"decap --params {NAME} --ct ct --ss ss")
    assert Path("pk").read_bytes() == KEYS.public_key
    assert Path("ss").read_bytes() == SENT.shared_secret
    with Device(port, timeout=PATIENCE) as device:
        assert device.key_state() == KEPT


def test_the_commands_on_a_devices_state_speak_of_each_engine(litepqc):
    assert litepqc("selftest").out == f"m7: the self-test passed\n{NAME}: the self-test passed\n"
    litepqc(f"keygen --params {NAME} --pk pk")
    assert f"{NAME}: not tested" in litepqc("selftest").out
    assert f"{NAME}: the key is locked" in litepqc("lock").out
    assert json.loads(litepqc("lock --json").out) == {
        "kept": True,
        "locked": True,
        "transport": "serial",
    }
    assert "locked secret key" in litepqc(f"keygen --params {NAME} --pk pk --force", 1).err
    assert "is small, not fast" in litepqc(f"zeroize --params {NAME} --profile fast", 1).err
    assert "every engine is wiped" in litepqc("zeroize").out
    litepqc(f"selftest --params {NAME}")


def test_the_stages_of_a_benchmark_add_up_to_the_engines_counter(capfd):
    assert main(["bench", "--params", NAME, "--profile", "small", "--json"]) == 0
    found = json.loads(capfd.readouterr().out)
    assert found["checks"] == ["round trips", "implicit rejection"]
    assert found["keys"]["percentile_99"] == found["operations"]["keygen"]["cycles"]
    for operation in found["operations"].values():
        stages = operation["stages"].values()
        assert sum(stage["charged"] for stage in stages) == operation["cycles"]
    assert {"product", "decrypt"} < found["operations"]["decap"]["stages"].keys()


@pytest.mark.slow
def test_the_hosts_entropy_gives_a_masked_engine_its_masks_if_the_noise_fails():
    masked, faults = replace(SMALL, name="masked", masked=True), Faults(stuck_noise=True)
    with Simulator([Build(TOY, masked)], "ulx3s-25f", faults=faults) as board:
        with Device(board.port, timeout=PATIENCE) as device:
            for _ in range(2):
                received = device.decap(KEYS.secret_key, SENT.ciphertext, TOY)
                assert received.shared_secret == SENT.shared_secret
