"""No accident at the console or in a host gives a wrong secret, or loses a key, in either KEM."""

import re
from contextlib import contextmanager
from hashlib import shake_256
from pathlib import Path
from random import Random

import pytest

from litepqc.cores.build import Build
from litepqc.cores.mceliece.interface import Operation
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.sage_ref.mceliece import kem as mceliece
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host import Device, DeviceError, InputError
from litepqc.sw.host.cli import main
from litepqc.sw.host.schemes import find_set
from tests.sw.kems import KEMS, erased, flipped
from tests.sw.lines import PATIENCE, Terminal, as_export, exported
from tests.sw.samples import armoured
from tests.trust import defects

STAYS = "zeroize it first"


class Bench:
    """A device that a person and a host take turns at."""

    def __init__(self, kem, port):
        self.kem, self.port, self._terminal = kem, port, None

    def type(self, text):
        self._terminal = self._terminal or Terminal(self.port).attach()
        return self._terminal.type(text).partition("\n")[2]

    def command(self, line):
        return self.type(f"{line}\r")

    def paste(self, which, key, params=None):
        kind = "PUBLIC" if which.startswith("pk") else "SECRET"
        label = f"{(params or self.kem.params).name} {kind}"
        return self.type(f"import {which}\r{as_export(key, label)}")

    def export(self, which):
        return exported(self.command(f"export {which}"))

    def encap(self):
        """The ciphertext and the shared secret."""
        answer = self.command("encap")
        fields = dict(re.findall(r"(?m)^(ct|ss): (\w+)$", answer))
        ciphertext = bytes.fromhex(fields["ct"]) if "ct" in fields else exported(answer)
        return ciphertext, bytes.fromhex(fields["ss"])

    def encapsulates_to(self, keys, params=None):
        ciphertext, secret = self.encap()
        return self.kem.decap(params or self.kem.params, keys.secret_key, ciphertext) == secret

    def make_own_key(self):
        self.command(f"keygen {self.kem.seed(0).hex()}")

    def leave(self):
        if self._terminal:
            self._terminal.port.close()
        self._terminal = None

    @contextmanager
    def host(self):
        self.leave()
        with Device(self.port, timeout=PATIENCE) as device:
            yield device


@contextmanager
def wiped(kem, port):
    bench = Bench(kem, port)
    bench.command("zeroize")
    bench.command(f"params {kem.params.name}")
    yield bench
    bench.leave()


@pytest.fixture(scope="module", params=KEMS)
def served(request):
    with KEMS[request.param].simulator() as simulator:
        yield KEMS[request.param], simulator.port


@pytest.fixture
def kem(served):
    return served[0]


@pytest.fixture
def bench(served):
    with wiped(*served) as bench:
        yield bench


@pytest.fixture
def crowded():
    """A device with room for one public key, as the largest sets have."""
    with defects.in_edited_firmware(("key_state.h", "3 * ROOM_FOR", "9999 * ROOM_FOR")):
        kem = KEMS["mceliece"]
        with kem.simulator() as simulator, wiped(kem, simulator.port) as bench:
            yield bench


# Wrong secrets


def test_a_host_checks_a_secret_key_once_unless_told_not_to(kem, bench):
    key, sent = kem.own.secret_key, kem.sent
    with bench.host() as device:
        first, second = (device.decap(key, sent.ciphertext, kem.params) for _ in range(2))
        assert first.shared_secret == second.shared_secret == sent.shared_secret
        assert (first.check_seconds > 0, second.check_seconds) == (True, 0)
        for damaged in kem.damaged_keys().values():
            with pytest.raises(InputError, match="damaged"):
                device.decap(damaged, sent.ciphertext, kem.params)
        made = device.decap(flipped(key, -1), sent.ciphertext, kem.params, unchecked=True)
        assert made.shared_secret == kem.decap(kem.params, flipped(key, -1), sent.ciphertext)


def test_a_host_refuses_a_blank_public_key_unless_told_not_to(kem, bench):
    blank = bytes(kem.params.public_key_bytes)
    with bench.host() as device:
        with pytest.raises(InputError, match="blank"):
            device.encap(blank, kem.params)
        assert device.encap(blank, kem.params, unchecked=True).attempts


def test_the_console_checks_a_secret_key_unless_told_not_to(kem, bench):
    for damaged in kem.damaged_keys().values():
        assert "that key is damaged" in bench.paste("sk", damaged)
        assert "key: none" in bench.command("info")
    assert "imported" in bench.paste("sk", kem.own.secret_key)
    assert (bench.export("pk"), bench.export("sk")) == kem.own[:2]
    assert "imported" in bench.paste("sk unchecked", flipped(kem.own.secret_key, -1))
    assert bench.export("sk") == flipped(kem.own.secret_key, -1)
    assert "no longer on the device" in bench.command("export pk")


def test_a_lock_waits_for_a_sound_key(kem, bench):
    bench.command("lock")
    assert "damaged" in bench.paste("sk", flipped(kem.own.secret_key, -1))
    assert "key: none, locked" in bench.command("info")
    assert "imported" in bench.paste("sk", kem.own.secret_key)
    assert "is locked" in bench.command("export sk")


def test_a_build_that_cannot_check_a_key_says_what_to_do(tmp_path):
    params = find_set("m=6,t=4,n=56")
    keys, key, pasted = mceliece.keygen(params, bytes(32)), tmp_path / "sk", tmp_path / "pasted"
    key.write_bytes(keys.secret_key)
    convert = f"convert --params {params.name} --sk {key} --output {pasted} --format console"
    assert main(convert.split()) == 0
    with (
        Simulator([Build(params, SMALL, (Operation.DECAP,))]) as simulator,
        Terminal(simulator.port) as terminal,
    ):
        assert "import sk unchecked" in terminal.attach().type(f"import sk\r{pasted.read_text()}")
        terminal.type(f"import sk unchecked\r{pasted.read_text()}")
        sent = mceliece.encap(params, keys.public_key, Random(0).randbytes(1000))
        assert terminal.fields(f"decap {sent.ciphertext.hex()}")["ss"] == sent.shared_secret.hex()


@pytest.mark.parametrize("filling", [0, 0xFF])
def test_the_console_refuses_a_blank_public_key(kem, bench, filling):
    bench.paste("pk", kem.peer.public_key)
    assert "blank" in bench.paste("pk", erased(kem.own.public_key, filling))
    assert bench.encapsulates_to(kem.peer)


@pytest.mark.parametrize(("which", "label"), [("pk", "PUBLIC KEY"), ("sk", "PRIVATE KEY")])
def test_the_console_names_pem(bench, which, label):
    answer = bench.type(f"import {which}\r{armoured(label, bytes(range(200)))}")
    assert "that is PEM; paste what litepqc convert --format console makes" in answer


@pytest.mark.parametrize("maker", ["host", "console"])
def test_a_kept_key_takes_a_shorter_forms_ciphertext_only_by_name(kem, bench, maker):
    short, long = sorted([kem.params, kem.other_form], key=lambda each: each.ciphertext_bytes)
    keys = kem.keygen(long, seed := kem.seed(0, long))
    sent = kem.encap(keys.public_key, Random(0).randbytes(1000), short)
    if maker == "console":
        bench.command(f"params {long.name}")
        bench.command(f"keygen {seed.hex()}")
    else:
        with bench.host() as device:
            device.keygen_kept(long, seed)
    bench.paste("pk", kem.peer.public_key, short)
    assert f"params: {long.name}\n" in bench.command("info")
    with bench.host() as device:
        device._simulated = [short]  # No name finds a test's own code.
        with pytest.raises(InputError, match=f"made for {long.name}.* name the set {short.name}"):
            device.decap_kept(sent.ciphertext)
        assert device.decap_kept(sent.ciphertext, short).shared_secret == sent.shared_secret


# Lost keys


def test_a_key_that_only_the_device_has_stays_until_zeroize(kem, bench):
    assert "note: only this device has the key, until" in bench.command("keygen")
    public_key = bench.export("pk")
    assert STAYS in bench.command("keygen")
    assert STAYS in bench.command(f"keygen {kem.seed(0).hex()}")
    assert STAYS in bench.paste("sk", kem.own.secret_key)
    with bench.host() as device:
        for replace in (
            lambda: device.keygen(kem.params),
            lambda: device.keygen_kept(kem.params),
            lambda: device.decap(kem.own.secret_key, kem.sent.ciphertext, kem.params),
            device.selftest,
        ):
            with pytest.raises(DeviceError, match=STAYS):
                replace()
        sent = device.encap(public_key, kem.params)
        assert device.decap_kept(sent.ciphertext, kem.params).shared_secret == sent.shared_secret
    bench.command("zeroize")
    assert "cycles" in bench.command("keygen")


@pytest.mark.parametrize("copy", ["exported", "imported", "seed"])
def test_a_key_of_the_consoles_that_has_a_copy_gives_way(kem, bench, copy):
    if copy == "exported":
        bench.command("keygen")
        bench.export("sk")
    elif copy == "imported":
        bench.paste("sk", kem.own.secret_key)
    else:
        assert "note" not in bench.command(f"keygen {kem.seed(0).hex()}")
    assert "cycles" in bench.command("keygen")
    assert STAYS in bench.command("keygen")


def test_force_replaces_only_a_key_that_has_a_copy(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    kem = KEMS["frodo"]
    Path("seed").write_bytes(kem.seed(0))
    with kem.simulator() as simulator:
        device = f"--params {kem.params.name} --device {simulator.port}"
        assert main(f"keygen {device} --pk pk".split()) == 0
        assert "until it is reset or loses power" in capsys.readouterr().out
        before = Path("pk").read_bytes()
        assert main(f"keygen {device} --pk pk --force".split()) == 1
        assert "exists nowhere else" in capsys.readouterr().err
        assert main(f"kat {device}".split()) == 1
        assert Path("pk").read_bytes() == before
        assert main(f"encap {device} --pk pk --ct ct --ss sent".split()) == 0
        assert main(f"decap {device} --ct ct --ss received".split()) == 0
        assert Path("sent").read_bytes() == Path("received").read_bytes()

        assert main(f"zeroize {device}".split()) == 0
        for _ in range(2):
            assert main(f"keygen {device} --pk pk --seed seed --force".split()) == 0
        assert Path("pk").read_bytes() == kem.own.public_key


def test_an_imported_key_is_never_exported_as_ones_own(kem, bench):
    bench.paste("pk", kem.peer.public_key)
    assert "there is no key" in bench.command("export pk")
    bench.make_own_key()
    assert bench.export("pk") == kem.own.public_key
    assert bench.encapsulates_to(kem.peer)
    own, peer = (shake_256(keys.public_key).hexdigest(32) for keys in (kem.own, kem.peer))
    assert bench.command("fingerprint") == f"fingerprint: {own}\nimported fingerprint: {peer}\n"
    bench.command("zeroize")
    bench.make_own_key()
    assert bench.encapsulates_to(kem.own)


def test_an_imported_key_keeps_its_own_form(kem, bench):
    bench.make_own_key()
    bench.paste("pk", kem.peer.public_key, kem.other_form)
    assert bench.encapsulates_to(kem.peer, kem.other_form)
    assert f"BEGIN {kem.params.name} PUBLIC" in bench.command("export pk")


def test_a_hosts_encap_leaves_both_of_the_consoles_public_keys(kem, bench):
    bench.make_own_key()
    bench.paste("pk", kem.peer.public_key)
    third = kem.keygen(kem.params, kem.seed(3))
    with bench.host() as device:
        sent = device.encap(third.public_key, kem.params)
    assert kem.decap(kem.params, third.secret_key, sent.ciphertext) == sent.shared_secret
    assert bench.export("pk") == kem.own.public_key
    assert bench.encapsulates_to(kem.peer)


def test_replacing_the_key_from_a_host_leaves_the_imported_one(tmp_path):
    kem = KEMS["frodo"]
    with kem.simulator() as simulator, wiped(kem, simulator.port) as bench:
        bench.make_own_key()
        bench.paste("pk", kem.peer.public_key)
        bench.leave()
        device = f"--params {kem.params.name} --device {simulator.port}"
        assert main(f"keygen {device} --pk {tmp_path / 'pk'} --force".split()) == 0
        assert bench.encapsulates_to(kem.peer)


def test_with_room_for_one_key_its_only_public_half_stays(crowded):
    kem = crowded.kem
    crowded.command("keygen")
    assert "export pk first" in crowded.command("import pk")
    with crowded.host() as device, pytest.raises(DeviceError, match="`export pk` in its console"):
        device.encap(kem.peer.public_key, kem.params)
    own = crowded.export("pk")
    with crowded.host() as device:
        device.encap(kem.peer.public_key, kem.params)
    assert crowded.export("pk") == own
    assert STAYS in crowded.command("keygen")


def test_with_room_for_one_key_neither_passes_for_the_other(crowded):
    kem = crowded.kem
    crowded.make_own_key()
    crowded.paste("pk replace", kem.peer.public_key)
    assert crowded.encapsulates_to(kem.peer)
    assert crowded.export("pk") == kem.own.public_key
    assert "import it again" in crowded.command("encap")
    crowded.command("lock")
    crowded.paste("pk", kem.peer.public_key)
    assert "no longer on the device" in crowded.command("export pk")
    assert crowded.encapsulates_to(kem.peer)
