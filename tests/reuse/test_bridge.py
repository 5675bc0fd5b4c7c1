"""`Device.remote`, through the real litex_server, on a simulated SoC that has no CPU."""

import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple, replace
from functools import partial

import pytest
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.cores.uart import RS232PHYModel, UARTBone
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCMini

from litepqc.cores.build import Build
from litepqc.cores.frodo import profiles as frodo_profiles
from litepqc.cores.frodo.params import TOY_SETS
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.interface import OPTIONAL
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.sage_ref.frodo import kem as frodo
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.engine import add_engine
from litepqc.soc.schemes.mceliece.peripheral import add_mceliece
from litepqc.soc.sim.simulated_soc import expose_engine, harness_pins, write_verilog
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host.bridged import BridgedLink
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.session import KeyState
from litepqc.sw.host.wire.bridge import Bridge
from tests.sw.lines import PATIENCE

TOY = find_set("m=6,t=4,n=56f")
LOOPBACK = "127.0.0.1"
CLOCK = 10**9  # The bridge gives up on a request after 100 ms of this.


class BridgedSoc(SoCMini):
    def __init__(self, beside):
        platform = SimPlatform("bridged", [])
        pins = harness_pins(platform)
        super().__init__(platform, CLOCK, bus_timeout=100)
        self.crg = CRG(pins["clk"])
        self.add_bridge(RS232PHYModel(pins["serial"]))
        add_mceliece(self, TOY, SMALL, operations=OPTIONAL, instantiate=False)
        for build in beside:
            add_engine(self, build, instantiate=False)
        expose_engine(self, pins)

    def add_bridge(self, line):
        self.uartbone = UARTBone(line, CLOCK)
        self.bus.add_master("uartbone", self.uartbone.wishbone)

    def build(self, *arguments, **options):
        """The simulator does that."""


class BridgedSimulator(Simulator):
    def __init__(self, folder, beside, design=BridgedSoc):
        super().__init__([Build(TOY, SMALL, OPTIONAL), *beside])
        self._folder, soc = folder, design(beside)
        Builder(soc, str(folder)).build()
        write_verilog(soc, folder)

    def sources(self):
        return self._folder

    def _rom(self, sources):
        return sources


def free_port():
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("bridged")) as arguments:
        yield arguments


@contextmanager
def served(folder, *beside):
    """The arguments of `Device.remote`."""
    with BridgedSimulator(folder, beside) as simulator:
        uart = ["-m", "litex.tools.litex_server", "--uart", "--uart-port", simulator.port]
        with litex_server(*uart) as port:
            yield folder / "csr.csv", LOOPBACK, port


@contextmanager
def litex_server(*arguments, **options):
    """The port of the server that Python starts with these arguments."""
    port = free_port()
    command = [sys.executable, *arguments, "--bind-ip", LOOPBACK, "--bind-port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            wait_for(port)
            yield port
        finally:
            process.kill()


def wait_for(port):
    for _ in range(10 * PATIENCE):
        with suppress(ConnectionRefusedError), socket.create_connection((LOOPBACK, port)) as probe:
            probe.recv(128)
            return
        time.sleep(0.1)
    raise TimeoutError("litex_server did not start")


@pytest.fixture
def device(server):
    with Device.remote(*server, timeout=PATIENCE) as device:
        device.zeroize()
        yield device


def leftovers(server, scheme="mceliece", region="buffers"):
    """Whether the engine has a key, and whether its input or its output is not wiped."""
    bridge = Bridge(str(server[0]), *server[1:], PATIENCE)
    bridge.connect()
    base = bridge.region(region)[0]
    scratch = (bridge.read(base + bridge.get(f"{scheme}_{x}"), 512) for x in ("input", "output"))
    found = bool(bridge.get(f"{scheme}_status") & 2), any(b"".join(scratch))
    bridge.close()
    return found


def test_the_kem_gives_the_models_answers_and_leaves_nothing(device, server):
    assert (device.info.code, device.info.clock_hz) == (TOY.code_name, CLOCK)
    keys, expected = device.keygen(TOY, bytes(32)), kem.keygen(TOY, bytes(32))
    assert (keys.public_key, keys.secret_key) == (expected.public_key, expected.secret_key)
    assert leftovers(server) == (False, False)
    first, second = device.encap(keys.public_key), device.encap(keys.public_key)
    assert first.shared_secret == kem.decap(TOY, keys.secret_key, first.ciphertext)
    assert device.decap(keys.secret_key, second.ciphertext).shared_secret == second.shared_secret
    assert leftovers(server) == (False, False)
    error = (0b1111).to_bytes(7, "little")
    assert (
        device.decrypt(keys.secret_key, device.encrypt(keys.public_key, error).ciphertext).error
        == error
    )


def test_another_program_cannot_change_whom_a_secret_is_for(device, server):
    ours, theirs = (kem.keygen(TOY, bytes([k] * 32)) for k in range(2))
    device.encap(ours.public_key)
    with Device.remote(*server, timeout=PATIENCE) as other:
        other.encap(theirs.public_key)
    sent = device.encap(ours.public_key)
    assert kem.decap(TOY, ours.secret_key, sent.ciphertext) == sent.shared_secret


@pytest.fixture(scope="module", params=["firmware", "bridge"])
def connect(request, server):
    """Opens the same engine again and again, behind the firmware or behind a bridge."""
    if request.param == "bridge":
        yield partial(Device.remote, *server, timeout=PATIENCE)
        return
    with Simulator([Build(TOY, SMALL, OPTIONAL)]) as simulator:
        yield partial(Device, simulator.port, timeout=PATIENCE)


class TestKeyPolicy:
    """The library keeps a key behind a bridge by the same rules as the firmware does."""

    @pytest.fixture(autouse=True)
    def _wiped(self, connect):
        with connect() as device:
            device.zeroize()

    @pytest.mark.parametrize("seed", [None, bytes(32)], ids=["random", "seeded"])
    def test_a_kept_key_outlasts_the_connection_and_stays_until_zeroize(self, connect, seed):
        other = kem.keygen(TOY, bytes(range(32)))
        with connect() as device:
            public_key = device.keygen_kept(TOY, seed).public_key
        with pytest.raises(DeviceError, match="has been closed"):
            device.key_state()
        with connect() as device:
            assert astuple(device.key_state()) == (True, False, seed is not None)
            for replacing in (device.keygen, device.keygen_kept):
                with pytest.raises(DeviceError, match="would overwrite"):
                    replacing(TOY)
            with pytest.raises(DeviceError, match="would overwrite"):
                device.decap(other.secret_key, bytes(3), TOY)
            sent = device.encap(public_key)
            assert device.decap_kept(sent.ciphertext, TOY).shared_secret == sent.shared_secret
            device.zeroize()
            assert astuple(device.key_state()) == (False, False, False)

    def test_a_key_that_is_not_kept_is_gone_after_its_call(self, connect):
        with connect() as device:
            device.keygen(TOY, bytes(32))
            with pytest.raises(DeviceError, match="keeps no secret key"):
                device.decap_kept(bytes(3), TOY)

    def test_a_lock_outlasts_a_key_that_it_has_kept_from_leaving(self, connect):
        with connect() as device:
            device.lock()
            with pytest.raises(DeviceError, match="is locked"):
                device.keygen(TOY)
            assert device.key_state() == KeyState(kept=False, locked=True)
            device.keygen_kept(TOY)
        with connect() as device:
            assert device.key_state() == KeyState(kept=True, locked=True)

    def test_a_kept_pc_key_takes_a_plain_ciphertext_only_by_name(self, connect):
        with connect() as device:
            sent = device.encap(device.keygen_kept("m=6,t=4,n=56pc").public_key, TOY)
        with connect() as device:
            with pytest.raises(InputError, match="made for m=6,t=4,n=56pc"):
                device.decap_kept(sent.ciphertext)
            assert device.decap_kept(sent.ciphertext, TOY).shared_secret == sent.shared_secret


@pytest.mark.parametrize("has_index", [False, True])
def test_a_killed_hosts_key_is_dropped_only_if_it_has_an_index(
    device, server, monkeypatch, has_index
):
    monkeypatch.setattr(BridgedLink, "_has_index", has_index)
    with device._session(TOY) as client:
        client.keygen(TOY, bytes(32))
    device._link._bridge.close()
    with Device.remote(*server, timeout=PATIENCE) as again:
        assert again.key_state().kept is not has_index


def test_there_is_no_self_test(device):
    with pytest.raises(DeviceError, match="self-test is the firmware's"):
        device.selftest()


def test_an_interruption_wipes_the_sessions_key(device, server):
    def interrupt(step, done, total):
        if step == "Decapsulating":
            assert leftovers(server)[0]
            raise KeyboardInterrupt

    with Device.remote(*server, progress=interrupt, timeout=PATIENCE) as other:
        with pytest.raises(KeyboardInterrupt):
            other.decap(kem.keygen(TOY, bytes(32)).secret_key, bytes(3), TOY)
        assert leftovers(server) == (False, False)


@pytest.mark.slow
def test_a_masked_engine_for_frodokem_serves_beside_the_other(tmp_path):
    params, masked = TOY_SETS["FrodoKEM-32-SHAKE"], replace(frodo_profiles.SMALL, masked=True)
    seed = bytes(range(params.seed_bytes))
    with served(tmp_path, Build(params, masked)) as server:
        with Device.remote(*server, timeout=PATIENCE) as device:
            assert device.info.codes == (TOY.code_name, params.name)
            device.keygen_kept(TOY)
            keys = device.keygen(params, seed)
            assert (keys.public_key, keys.secret_key) == frodo.keygen(params, seed)
            sent = device.encap(keys.public_key, params)
            received = device.decap(keys.secret_key, sent.ciphertext, params)
            assert received.shared_secret == sent.shared_secret
            assert leftovers(server, "frodo", "frodo_buffers") == (False, False)
            device.keygen_kept(params)
            assert device.key_state().kept
            device.zeroize()
            assert leftovers(server)[0] is leftovers(server, "frodo", "frodo_buffers")[0] is False


def test_a_memory_that_is_silent_gives_an_error_and_not_ones(server):
    with closing(Bridge(str(server[0]), *server[1:], PATIENCE)) as bridge:
        bridge.connect()
        nowhere = sum(bridge.region("buffers"))
        with pytest.raises(DeviceError, match=r"the bus behind .* timed out"):
            bridge.read(nowhere, 4)
        with pytest.raises(DeviceError, match=r"the bus behind .* timed out"):
            bridge.write(nowhere, b"\xff" * 4)


def test_a_uart_takes_long_bursts(server):
    with closing(Bridge(str(server[0]), *server[1:], PATIENCE)) as bridge:
        bridge.connect()
        bridge.write(bridge.region("buffers")[0], bytes(1001), (steps := []).append)
    assert steps == [512, 1001]


@contextmanager
def mute_server():
    """It greets as litex_server does, and then answers nothing."""
    with socket.create_server((LOOPBACK, 0)) as listener:

        def serve():
            with listener.accept()[0] as client:
                client.sendall(b"CommUART")
                while client.recv(4096):
                    pass

        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield listener.getsockname()[1]
        thread.join()


def test_silence_is_an_error_and_not_zeros(server):
    with mute_server() as port, pytest.raises(DeviceError, match="no reply came"):
        Device.remote(server[0], LOOPBACK, port, timeout=0.2)
    with pytest.raises(DeviceError, match="Connection refused"):
        Device.remote(server[0], LOOPBACK, free_port())


def test_a_wrong_file_or_argument_is_named(server, tmp_path):
    csr_csv, other = server[0].read_text(), tmp_path / "csr.csv"
    with pytest.raises(InputError, match=r"cannot read .* No such file"):
        Device.remote(other, *server[1:])
    for text, cause in [
        ("<html>", "is not the csr.csv"),
        (csr_csv.replace("mceliece", "other"), "has no engine"),
        (csr_csv.replace("mceliece_enable", "other"), "lacks the register mceliece_enable"),
        (csr_csv.replace("mceliece_scratch", "other"), "lacks the constant mceliece_scratch_bytes"),
    ]:
        other.write_text(text)
        with pytest.raises(DeviceError, match=cause):
            Device.remote(other, *server[1:])
    with pytest.raises(InputError, match="from 1 to 65535"):
        Device.remote(server[0], LOOPBACK, "1234")
