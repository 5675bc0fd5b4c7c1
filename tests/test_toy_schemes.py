"""Schemes from outside the package, each known by its description alone, in one simulated SoC."""

from unittest.mock import patch

import pytest

from litepqc.cores.build import Build
from litepqc.cores.scheme import Research
from litepqc.cores.schemes import SCHEMES, add_scheme
from litepqc.soc.sim.simulator import Simulator
from litepqc.soc.toolchain.cache import silent
from litepqc.soc.toolchain.firmware import build_firmware
from litepqc.sw.host import Device, DeviceError, InputError
from litepqc.sw.host.cli import main
from litepqc.sw.host.schemes import conventions_for, matching
from tests import toys
from tests.sw.lines import PATIENCE, Terminal, as_export, exported, toy_set
from tests.toy_schemes.hashed_keys import PROFILES, hashed
from tests.toy_schemes.kem import TOY_KEM
from tests.toy_schemes.signer import TOY_SIGNER

[KEM], [SIGNER] = TOY_KEM.sets.values(), TOY_SIGNER.sets.values()
SEED = bytes(range(32))
PUBLIC_KEY = hashed(SEED)


@pytest.fixture(scope="module")
def port():
    """That of a SoC with three engines, each of which has passed its self-test at boot."""
    with patch.dict(SCHEMES):
        add_scheme(TOY_KEM)
        add_scheme(TOY_SIGNER)
        builds = [Build(toy_set(), toys.PROFILES["wide"])]
        builds += [Build(params, PROFILES["fast"]) for params in (KEM, SIGNER)]
        with Simulator(builds, self_test=True) as simulator:
            yield simulator.port


@pytest.fixture
def device(port):
    with Device(port, timeout=PATIENCE) as device:
        yield device
        for params in (KEM, SIGNER):
            device.zeroize(params)


@pytest.fixture
def terminal(port):
    with Terminal(port) as terminal:
        yield terminal.attach()
        terminal.command("zeroize")


def test_the_device_has_all_three_engines(device):
    assert device.info.codes == ("m7", KEM.name, SIGNER.name)
    assert len(device.keygen(toy_set()).public_key) == toy_set().public_key_bytes


def test_the_library_exchanges_a_secret(device):
    keys, random = device.keygen(KEM.name, SEED), bytes(range(32, 64))
    assert (keys.public_key, keys.secret_key) == (PUBLIC_KEY, SEED + PUBLIC_KEY)
    sent = device.encap(keys.public_key, KEM, random)
    assert (sent.ciphertext, sent.shared_secret) == (random, hashed(PUBLIC_KEY, random))
    assert device.decap(keys.secret_key, random, KEM).shared_secret == sent.shared_secret


def test_the_library_signs_without_an_index(device):
    keys = device.keygen(SIGNER.name, SEED)
    for _ in range(2):
        signature = device.sign(keys.secret_key, b"text", SIGNER).signature
        assert signature == hashed(PUBLIC_KEY, b"text")
    assert device.verify(PUBLIC_KEY, b"text", signature, SIGNER)
    assert not device.verify(PUBLIC_KEY, b"next", signature, SIGNER)


def test_a_kept_key_signs_and_keeps_its_place(device):
    public_key = device.keygen_kept(SIGNER).public_key
    assert device.sign_kept(b"text", SIGNER).signature == hashed(public_key, b"text")
    with pytest.raises(DeviceError, match="would overwrite"):
        device.keygen(SIGNER)


@pytest.fixture
def run(port, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line, params: main([*line.split(), "--params", params.name, "--device", port])


def test_the_commands_exchange_a_secret(run, tmp_path):
    assert run("keygen --pk pk --sk sk", KEM) == 0
    assert run("encap --pk pk --ct ct --ss sent", KEM) == 0
    assert run("decap --sk sk --ct ct --ss received", KEM) == 0
    pk, ct, sent, received = ((tmp_path / n).read_bytes() for n in ("pk", "ct", "sent", "received"))
    assert sent == received == hashed(pk, ct)


def test_the_commands_sign_and_verify(run, tmp_path):
    (tmp_path / "text").write_bytes(b"text")
    (tmp_path / "other").write_bytes(b"next")
    assert run("keygen --pk pk --sk sk", SIGNER) == 0
    assert run("sign --sk sk --message text --signature sig", SIGNER) == 0
    assert (tmp_path / "sig").read_bytes() == hashed((tmp_path / "pk").read_bytes(), b"text")
    assert run("verify --pk pk --message text --signature sig", SIGNER) == 0
    assert run("verify --pk pk --message other --signature sig", SIGNER) != 0


def test_the_console_exchanges_a_secret(terminal):
    terminal.command(f"params {KEM.name}")
    assert terminal.command("selftest") == "self-test: passed\n"
    terminal.command(f"keygen {SEED.hex()}")
    assert exported(terminal.command("export pk")) == PUBLIC_KEY
    sent = terminal.fields("encap")
    assert sent["ss"] == hashed(PUBLIC_KEY, bytes.fromhex(sent["ct"])).hex()
    assert terminal.fields(f"decap {sent['ct']}")["ss"] == sent["ss"]


def test_the_console_signs_with_a_key_that_may_be_copied(terminal):
    terminal.command(f"params {SIGNER.name}")
    assert "index" not in terminal.command("help")
    assert terminal.command("selftest") == "self-test: passed\n"
    assert "warning" not in terminal.fields(f"keygen {SEED.hex()}")
    assert exported(terminal.command("export sk")) == SEED + PUBLIC_KEY
    signature = exported(terminal.command("sign 61"))
    assert signature == hashed(PUBLIC_KEY, b"a")
    pasted = as_export(signature, SIGNER.name, " SIGNATURE")
    assert "is valid" in terminal.type(f"verify 61\r{pasted}")
    assert "does not match" in terminal.type(f"verify 62\r{pasted}")


def test_the_firmware_needs_none_of_our_own_schemes():
    with patch.dict(SCHEMES, {TOY_KEM.name: TOY_KEM}):
        headers = Simulator([Build(KEM, PROFILES["fast"])]).sources()
        assert KEM.name.encode() in (build_firmware(headers, silent) / "firmware.bin").read_bytes()


@pytest.fixture
def research(monkeypatch):
    """The KEM is broken, and the signer is only no standard."""
    monkeypatch.setattr(TOY_KEM, "research", Research("it is broken", on_every_use=True))
    monkeypatch.setattr(TOY_SIGNER, "research", Research("it is no standard"))


def test_a_research_scheme_gives_its_notice_when_it_is_due(research, run, capfd, tmp_path):
    def notices(line, params):
        assert run(f"{line} --force", params) == 0
        return capfd.readouterr().err

    assert notices("keygen --pk pk --sk sk", SIGNER) == "litepqc: it is no standard\n"
    assert notices("sign --sk sk --message pk --signature sig", SIGNER) == ""
    for line in ("keygen --pk pk --sk sk", "encap --pk pk --ct ct --ss ss"):
        assert notices(line, KEM) == "litepqc: it is broken\n"


def test_no_file_selects_a_research_scheme(research, port, monkeypatch, tmp_path, capfd):
    monkeypatch.setattr(conventions_for(TOY_KEM), "told_by_sizes", [KEM])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pk").write_bytes(PUBLIC_KEY)
    (tmp_path / "sk").write_bytes(SEED + PUBLIC_KEY)
    (tmp_path / "export").write_text(as_export(PUBLIC_KEY, KEM.name, " PUBLIC KEY"))
    for line in (
        "encap --pk pk --ct ct --ss ss",
        "encap --pk export --ct ct --ss ss",
        "decap --sk sk --ct pk --ss ss",
        "sign --sk sk --message pk --signature sig",
        "sign --message pk --signature sig",
        "verify --pk pk --message pk --signature pk",
    ):
        assert main([*line.split(), "--device", port]) == 1
        assert "name its set with --params" in capfd.readouterr().err, line


def test_no_device_selects_a_research_scheme(research, device, monkeypatch):
    monkeypatch.setattr(matching, "served_by", lambda codes: [KEM])
    for params in (KEM, SIGNER):
        device.keygen_kept(params, SEED)
    with pytest.raises(InputError, match="research scheme"):
        device.decap_kept(SEED)
    with pytest.raises(InputError, match="research scheme"):
        device.sign(SEED + PUBLIC_KEY, b"text")
    assert device.decap_kept(SEED, KEM).shared_secret == hashed(PUBLIC_KEY, SEED)
    assert device.verify(PUBLIC_KEY, b"text", device.sign_kept(b"text", SIGNER).signature, SIGNER)


def test_a_research_scheme_cannot_seal(research, run, monkeypatch, tmp_path, capfd):
    monkeypatch.setattr(conventions_for(TOY_KEM), "seals", True)
    (tmp_path / "pk").write_bytes(PUBLIC_KEY)
    assert run("seal --input pk --output sealed --pk pk", KEM) == 1
    assert "only for study" in capfd.readouterr().err


def test_the_firmware_of_a_research_scheme_has_its_notice(research):
    with patch.dict(SCHEMES, {TOY_KEM.name: TOY_KEM}):
        headers = Simulator([Build(KEM, PROFILES["fast"])]).sources()
        firmware = (build_firmware(headers, silent) / "firmware.bin").read_bytes()
    assert b"warning: it is broken\n" in firmware


def test_a_name_or_a_number_cannot_be_taken_twice():
    with pytest.raises(ValueError, match="needs another name and number"):
        add_scheme(SCHEMES["frodo"])
