"""The library and the commands on a simulator's network, which is on loopback."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

from litepqc.cores.build import Build
from litepqc.cores.frodo import params as frodo_params
from litepqc.cores.frodo import profiles as frodo_profiles
from litepqc.cores.xmss import params as xmss_params
from litepqc.cores.xmss import profiles as xmss_profiles
from litepqc.soc.sim.simulator import Simulator, Wire
from litepqc.sw.host import Device, DeviceError, InputError
from litepqc.sw.host.profiles import find_profile
from litepqc.sw.host.schemes import find_set
from litepqc.sw.host.wire import datagrams, network_link
from tests.sw.lines import PATIENCE, Terminal
from tests.sw.wire.faulty import FAULTS, FaultySocket

SET = "mceliece348864f"
BUILD = Build(find_set(SET), find_profile("fast", find_set(SET)))
SEED, RANDOM = bytes(range(32)), Random(0).randbytes(8192)
PROGRAM = Path(sys.executable).with_name("litepqc")

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def port():
    with Simulator([BUILD], ethernet=True) as simulator:
        yield simulator.port


@pytest.fixture(scope="module")
def expected(serve):
    """What a SoC without a network gives."""
    with Device(serve(SET), timeout=PATIENCE) as device:
        assert device.transport == "serial"
        return exchange(device)


def exchange(device):
    keys = device.keygen(SET, SEED)
    device._service._public_key = None  # Or it would not have to travel back.
    sent = device.encap(keys.public_key, SET, RANDOM)
    received = device.decap(keys.secret_key, sent.ciphertext, SET)
    assert received.shared_secret == sent.shared_secret
    return keys.public_key, keys.secret_key, sent.ciphertext, sent.shared_secret


def is_a_pair(device, keys):
    sent = device.encap(keys.public_key, SET)
    return device.decap(keys.secret_key, sent.ciphertext, SET).shared_secret == sent.shared_secret


@contextmanager
def through(change):
    """Sessions that begin in here have their socket changed so. It gives a list of them."""

    def channel(address):
        made = datagrams.Channel(address)
        sockets.append(change(made._socket))
        made._socket = sockets[-1]
        return made

    sockets = []
    with patch.object(network_link, "Channel", channel):
        yield sockets


def test_a_key_exchange_takes_the_network_and_gives_the_same_bytes(port, expected):
    with Device(port, timeout=PATIENCE) as device:
        before = device._link.carried
        assert exchange(device) == expected
        assert (device.transport, device._link.carried) == ("ethernet", before)


@pytest.mark.parametrize(
    "faults", [FAULTS, *(pytest.param([f], marks=pytest.mark.slow) for f in FAULTS)], ids="+".join
)
def test_every_byte_is_exact_when_one_datagram_in_twenty_is_at_fault(port, expected, faults):
    with through(lambda end: FaultySocket(end, Random(1), faults=faults)) as sockets:
        with Device(port, timeout=60) as device:
            assert exchange(device) == expected
            assert all(is_a_pair(device, keys) for keys in [*device.key_pairs(SET, 3)][1:2])
            assert device.transport == "ethernet"
    assert min(sockets[0].seen[fault] for fault in faults) > 5


class Cut:
    """A socket whose network fails after so many datagrams, or only for the long ones."""

    def __init__(self, end, after, longest=0):
        self._end, self._left, self._longest = end, after, longest

    def cut(self):
        self._left = 0

    def _passes(self, datagram):
        self._left -= 1
        return self._left >= 0 or len(datagram) <= self._longest

    def send(self, datagram):
        if self._passes(datagram):
            self._end.send(datagram)

    def recv(self, *arguments):
        return datagram if self._passes(datagram := self._end.recv(*arguments)) else b""

    def __getattr__(self, name):
        return getattr(self._end, name)


@pytest.mark.parametrize(
    "after", [5, 8, 300, *(pytest.param(k, marks=pytest.mark.slow) for k in (3, 4, 6, 7, 100, 420))]
)
def test_a_call_goes_on_over_the_cable_if_the_network_is_lost(port, expected, after):
    with through(lambda end: Cut(end, after)), Device(port, timeout=3) as device:
        device._link.timeout = PATIENCE  # The cable's alone.
        with pytest.warns(RuntimeWarning, match="serial line.*127.0.0.1: it has stopped answering"):
            assert exchange(device) == expected
        assert device.transport == "serial"


def test_so_it_does_if_only_short_datagrams_pass(port, expected):
    with through(lambda end: Cut(end, 0, longest=200)), Device(port, timeout=PATIENCE) as device:
        with pytest.warns(RuntimeWarning, match="loses nearly all long datagrams"):
            assert device.encap(expected[0], SET, RANDOM).ciphertext == expected[2]


def test_a_network_that_does_not_answer_is_named_and_the_cable_is_used(command_line):
    near, far = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with near, far, socket.socket(type=socket.SOCK_DGRAM) as deaf:
        deaf.bind(("127.0.0.1", 0))
        with Simulator([BUILD], ethernet=Wire(near.fileno(), *deaf.getsockname())) as simulator:
            line = [PROGRAM, "lock", "--device", simulator.port, "--json"]
            done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["transport"] == "serial"
    assert done.stderr.startswith("litepqc: using the serial line, and not Ethernet at 127.0.0.1")


def test_what_follows_a_refused_command_is_not_run(port):
    with Device(port, timeout=PATIENCE) as device:
        device.keygen_kept(SET, SEED)
        try:
            with patch.object(device._link, "abandon"), pytest.raises(DeviceError, match="keeps"):
                device.keygen(SET)
            *_, read = waiting = [*device._link.exchange._open.values()]
            device._link.exchange.wait(read, lambda _: None)
            assert {(each.is_done, each.confirmed) for each in waiting} == {(True, 0)}
        finally:
            device.zeroize()
        assert (device.key_state().kept, device.transport) == (False, "ethernet")


def test_keys_in_a_row_are_all_different_pairs_whatever_comes_between(port):
    with Device(port, timeout=PATIENCE) as device:
        row = device.key_pairs(SET)
        pairs = [next(row), next(row), next(row)]
        assert device._service.coming
        assert is_a_pair(device, pairs[1])
        pairs.append(next(row))
        row.close()
        assert not device._service.coming
        assert device._service.run(device._service.operations.EXPORT_KEY).status.name == "NO_KEY"
        assert all(is_a_pair(device, pairs[k]) for k in (0, 2, 3))
        assert len({keys.public_key for keys in pairs}) == 4
        assert [*device.key_pairs(SET, 0)] == []
        with pytest.raises(InputError, match="the count must be"):
            device.key_pairs(SET, -1)


def test_the_command_numbers_its_pairs_and_tells_its_transport(port, command_line):
    line = f"keygen --params {SET} --device {port} --count 3 --pk k{{}}.pk --sk k{{}}.sk --json"
    assert "k2.sk: exists" in command_line(line, 1, **{"k2.sk": "mine"})
    assert [path.name for path in Path().iterdir()] == ["k2.sk"]
    printed = json.loads(command_line(f"{line} --force"))
    assert (printed["count"], printed["transport"]) == (3, "ethernet")
    command_line(f"encap --device {port} --pk k2.pk --ct ct --ss sent")
    command_line(f"decap --device {port} --sk k2.sk --ct ct --ss received")
    assert Path("sent").read_bytes() == Path("received").read_bytes()
    assert len({Path(f"k{k}.pk").read_bytes() for k in (1, 2, 3)}) == 3


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_leaves_only_whole_pairs(port, tmp_path, number):
    line = f"keygen --params {SET} --device {port} --count 1000000 --pk {{}}.pk --sk {{}}.sk"
    with subprocess.Popen([PROGRAM, *line.split()], cwd=tmp_path, stderr=subprocess.PIPE) as maker:
        while not (tmp_path / "2.sk").exists():
            assert maker.poll() is None
            time.sleep(0.001)
        maker.send_signal(number)
        assert "Traceback" not in maker.stderr.read().decode()  # Its watcher has ended too.
    sizes = {path.name: path.stat().st_size for path in tmp_path.iterdir()}
    pairs = range(1, len(sizes) // 2 + 1)
    assert sizes == {f"{k}.{end}": n for k in pairs for end, n in (("pk", 261120), ("sk", 6492))}
    assert sizes
    with Terminal(port) as console:
        assert console.attach().fields("info")["key"] == "none"


def test_pieces_that_the_network_has_lost_go_to_their_own_places(port, expected):
    """The device is told to read them back, which only a key that it has made allows."""
    with through(lambda end: Cut(end, 10**6)) as sockets, Device(port, timeout=3) as device:
        device._link.timeout = PATIENCE
        device._service.keygen(BUILD.params, SEED)
        sockets[0].cut()
        with pytest.warns(RuntimeWarning, match="stopped answering"):
            device._link.scatter(0, {64: b"a" * 64, 192: b"b" * 64})
        found = device._link.read(0, 256)
    assert found == expected[0][:64] + b"a" * 64 + expected[0][128:192] + b"b" * 64


@pytest.mark.slow
def test_each_scheme_of_a_soc_has_the_network(tmp_path):
    frodo, xmss = (
        frodo_params.TOY_SETS["FrodoKEM-32-SHAKE"],
        xmss_params.TOY_SETS["XMSSMT-SHA2_4/2_256"],
    )
    builds = [Build(frodo, frodo_profiles.SMALL), Build(xmss, xmss_profiles.PROFILES["small"])]
    with (
        Simulator(builds, ethernet=True) as simulator,
        Device(simulator.port, timeout=PATIENCE) as device,
    ):
        signer = device.keygen(xmss)
        (tmp_path / "key").write_bytes(signer.secret_key)
        before = device._link.carried
        signed = device.sign(tmp_path / "key", RANDOM * 5, xmss)
        assert device.verify(signer.public_key, RANDOM * 5, signed.signature, xmss)
        assert not device.verify(signer.public_key, RANDOM, signed.signature, xmss)
        assert device._link.carried == before
        for keys in [*device.key_pairs(frodo, 3)]:
            sent = device.encap(keys.public_key, frodo)
            received = device.decap(keys.secret_key, sent.ciphertext, frodo)
            assert received.shared_secret == sent.shared_secret
        assert device.transport == "ethernet"


@pytest.mark.slow
@pytest.mark.ci
def test_a_key_exchange_passes_through_linuxs_own_stack(port, expected):
    """Its ARP, IP and UDP judge our frames, in a namespace that has nothing but a TAP device."""
    alone = ["unshare", "--user", "--map-root-user", "--net"]
    trial = ["sh", "-c", "ip tuntap add mode tap && test -w /dev/net/tun"]
    if subprocess.run(["env", *alone, *trial], capture_output=True).returncode:
        pytest.skip("this computer lets nobody make a TAP device in a namespace")
    script = [sys.executable, "-W", "error::RuntimeWarning", "-m", "tests.sw.wire.on_tap"]
    root = Path(__file__).parents[3]
    done = subprocess.run([*alone, *script], cwd=root, stdout=subprocess.PIPE, check=True)
    found = json.loads(done.stdout)
    assert [*map(bytes.fromhex, found["exchange"])] == [*expected]
    assert found["transport"] == "ethernet"
    assert "lladdr 02:00:c0:00:02:32" in found["neighbours"]
