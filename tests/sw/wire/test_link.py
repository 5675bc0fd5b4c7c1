"""The host's link against the real firmware and serial port, with an engine that only counts."""

import math
import random
import struct
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from unittest.mock import patch

import pytest
from amaranth import Module, Mux, Signal
from amaranth.lib import wiring

from litepqc.cores.build import Build
from litepqc.cores.mceliece.contract import contract_of
from litepqc.cores.mceliece.interface import Operation
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import FAST
from litepqc.cores.mceliece.scheme import MCELIECE, memory_map
from litepqc.soc.bridge import to_verilog
from litepqc.soc.fpga.boards import BOARDS, CLOCK_HZ
from litepqc.soc.link import Buffer, FrameKind
from litepqc.soc.sim import simulator
from litepqc.soc.toolchain.cache import stored
from litepqc.sw.host import DeviceError
from litepqc.sw.host.wire.frames import Decoder, Frame
from litepqc.sw.host.wire.line import Line
from litepqc.sw.host.wire.link import Link
from tests.rigs.soc import RigLine, SocRig
from tests.sw.lines import KINDS, OVERFLOW, PATIENCE, Bursts, Noise, Terminal, proxy, pty, relay
from tests.trust import defects

LARGEST = PARAMETER_SETS["mceliece8192128"]
PROFILE = replace(FAST, port_width=32)
KEYGEN = Operation.KEYGEN.value | 1 << 6  # With a supplied seed.
EXPORT = Operation.EXPORT_KEY.value
SLOW = Operation.STIR.value


class Counter(wiring.Component):
    """Leaves memory alone, and gives the number of each command as its `attempts`."""

    def __init__(self, memory):
        super().__init__(contract_of(memory).signature)

    def elaborate(self, platform):
        m = Module()
        left, attempts = Signal(24), self.result.payload.attempts
        m.d.comb += [self.busy.eq(left != 0), self.command.ready.eq(left == 0)]
        m.d.comb += self.result.valid.eq(left == 1)
        with m.If(self.busy):
            m.d.sync += left.eq(left - 1)
        with m.Elif(self.command.valid):
            slow = self.command.payload.operation == Operation.STIR
            m.d.sync += [left.eq(Mux(slow, 2**21, 2)), attempts.eq(attempts + 1)]
        return m


@contextmanager
def counting_device():
    def verilog(memory, progress):
        return stored(f"{MCELIECE.module}.v", to_verilog(Counter(memory), MCELIECE.module))

    with ExitStack() as stack:
        with patch.object(simulator, "engine_verilog", verilog):
            running = stack.enter_context(simulator.Simulator([Build(LARGEST, PROFILE)]))
        yield running.port


@pytest.fixture(scope="module")
def port():
    with counting_device() as path:
        yield path


@contextmanager
def session(port, timeout=PATIENCE):
    with closing(Link(Line(port, 3_000_000, timeout), timeout)) as link:
        link.open()
        yield link


def number(result):
    return struct.unpack("<IIII", result)[1]


def round_trip(link, data):
    link.write(Buffer.PUBLIC_KEY, data)
    link.run(KEYGEN)  # This engine's public key is whatever is in the buffer.
    return link.read(Buffer.PUBLIC_KEY, len(data))


class Recorder(bytearray):
    def __call__(self, data):
        self.extend(data)
        return data


def test_the_largest_key_crosses_a_late_and_noisy_line_both_ways(port):
    key = random.Random(0).randbytes(LARGEST.code.public_key_bytes)
    down, up = Noise(1e-4, seed=1), Noise(1e-4, seed=2)
    with proxy(port, down, up, latency=0.016) as path, session(path) as link:
        assert round_trip(link, key) == key
        assert min(down.count, up.count, link.resends) > 100


def test_lateness_is_not_taken_for_loss(port):
    data = random.Random(1).randbytes(100_001)
    with proxy(port, latency=0.25) as path, session(path) as link:
        assert round_trip(link, data) == data
        assert link.resends < 10  # A stall of the proxy within a frame does lose it.


@pytest.mark.parametrize("kind", KINDS)
def test_data_survives_heavy_damage(port, kind):
    data = random.Random(2).randbytes(20_000)
    with proxy(port, Noise(2e-3, 3, [kind]), Noise(2e-3, 4, [kind])) as path:
        with session(path) as link:
            assert round_trip(link, data) == data


@pytest.mark.parametrize("seed", range(3))
def test_data_survives_runs_of_lost_bytes(port, seed):
    rng = random.Random(seed)
    data = rng.randbytes(60_000)
    down, up = (Bursts.random(rng, 15_000, 50_000, OVERFLOW, ends_in_a_lull=True) for _ in range(2))
    with proxy(port, down, up) as path, session(path) as link:
        assert round_trip(link, data) == data
    assert min(down.count, up.count) > 0


def test_a_block_does_not_land_in_the_place_of_the_one_before(port):
    data = random.Random(4).randbytes(4096)
    with session(port) as link:
        write, sizes = link.line._port.write, []

        def lose_from_header_to_header(frame):
            sizes.append(len(frame))
            write({1: frame[:24], 2: frame[24:]}.get(len(sizes), frame))

        link.line._port.write = lose_from_header_to_header
        assert round_trip(link, data) == data
        assert sizes[0] == sizes[1] > 2048


def test_without_its_checksum_it_does_not():
    data = random.Random(2).randbytes(20_000)
    with defects.in_firmware("no check of a payload"), counting_device() as port:
        with proxy(port, Noise(2e-3, 3, ["flip"])) as path, session(path) as link:
            assert round_trip(link, data) != data


def shares_of_the_line(size):
    """Those that are data, in each direction, on a ULX3S whose replies come 16 ms late.

    They are in simulated time, so they do not depend on this computer.
    """
    board = BOARDS["ulx3s-85f"]
    engine = to_verilog(
        Counter(memory_map(LARGEST.code, PROFILE, board.port_width)), MCELIECE.module
    )
    pace, data = math.ceil(10 * CLOCK_HZ / board.baudrate), random.Random(3).randbytes(size)
    with SocRig(LARGEST, PROFILE, board.name, engine) as rig:
        rig.until_prompt()
        rig.ask("line", pace, CLOCK_HZ * 16 // 1000)
        link = Link(RigLine(rig), PATIENCE)
        link.open()
        link.run(KEYGEN)
        start = rig.report().cycle
        link.write(Buffer.PUBLIC_KEY, data)
        middle = rig.report().cycle
        assert link.read(Buffer.PUBLIC_KEY, size) == data
        return [size * pace / cycles for cycles in (middle - start, rig.report().cycle - middle)]


@pytest.mark.slow
def test_a_late_line_stays_full(monkeypatch):
    assert min(shares_of_the_line(65536)) > 0.8
    monkeypatch.setattr("litepqc.sw.host.wire.link._WINDOW_BYTES", 2048)
    assert max(shares_of_the_line(8192)) < 0.4


def test_no_command_runs_twice(port):
    with proxy(port, Noise(5e-3, 5), Noise(1e-2, 6)) as path, session(path) as link:
        numbers = [number(link.run(KEYGEN)) for _ in range(30)]
        assert link.resends > 3
    assert numbers == list(range(numbers[0], numbers[0] + 30))


def test_damaged_frames_never_reach_the_console(port):
    data, heard = b"\rinfo\r\xff\r" * 2000 + b"\rinfo\r" * 2000, Recorder()
    with proxy(port, Noise(3e-3, 7), heard) as path, session(path) as link:
        link.write(Buffer.PUBLIC_KEY, data)
        assert link.resends > 20
    decoder = Decoder()
    decoder.feed(heard)
    replies = b"".join(reply.encode() for reply in iter(decoder.take, None))
    assert heard[heard.index(replies[:24]) :].startswith(replies)


def test_a_busy_device_is_known_to_be_alive(port):
    signs = []
    with session(port) as link:
        link.run(SLOW, waiting=signs.append)
    assert signs


def vanish(port, *frames, cut=0):
    """Opens a session, sends `frames` but for the last `cut` bytes, and leaves without a word."""
    line = Line(port, 3_000_000, PATIENCE)
    frames = [replace(frame, session=9) for frame in (Frame(FrameKind.OPEN), *frames)]
    data = b"".join(frame.encode() for frame in frames)
    line._port.write(data[: len(data) - cut])
    assert line.receive(PATIENCE)
    line.close()


VANISHINGS = {
    "idle": lambda port: vanish(port),
    "writing": lambda port: vanish(
        port, Frame(FrameKind.WRITE, 1, 2048, payload=bytes(2048)), cut=2000
    ),
    "running": lambda port: vanish(port, Frame(FrameKind.RUN, SLOW, offset=1)),
    "reading": lambda port: vanish(
        port, Frame(FrameKind.RUN, KEYGEN, offset=1), *[Frame(FrameKind.READ, 0, 2048)] * 60
    ),
}


@pytest.mark.parametrize("state", VANISHINGS)
def test_a_host_can_follow_one_that_vanished(port, state):
    VANISHINGS[state](port)
    with session(port) as link:
        assert round_trip(link, b"the next host") == b"the next host"


@pytest.mark.parametrize("state", VANISHINGS)
def test_a_person_can_follow_a_host_that_vanished(port, state):
    VANISHINGS[state](port)
    with Terminal(port) as terminal:
        assert terminal.attach().fields("info")["key"] == "none"


def test_the_console_needs_no_enter_after_a_host_that_closed(port):
    with session(port):
        pass
    with Terminal(port) as terminal:
        assert "params: mceliece8192128" in terminal.type("info\r")


def test_a_host_can_interrupt_an_export(port):
    with Terminal(port) as terminal:
        terminal.attach().command(f"keygen {bytes(32).hex()}")
        terminal.port.write(b"export pk\r")
        terminal.read_until("BEGIN")
    with session(port) as link:
        assert round_trip(link, b"mine") == b"mine"


def test_a_person_can_interrupt_an_export(port):
    with Terminal(port) as terminal:
        terminal.attach().command(f"keygen {bytes(32).hex()}")
        terminal.port.write(b"export pk\r\n")
        terminal.read_until("BEGIN")
        assert terminal.type("\r\x03").endswith("\nerror: the export was interrupted\n")


@pytest.mark.parametrize(
    "overstep",
    [
        lambda link: link.read(Buffer.PUBLIC_KEY, 4),
        lambda link: link.read(Buffer.OUTPUT, 4),
        lambda link: (link.write(Buffer.INPUT, b"seed"), link.read(Buffer.INPUT, 4)),
        lambda link: link.read(3, 4),
        lambda link: link.write(Buffer.OUTPUT, b"data"),
        lambda link: link.write(Buffer.INPUT, bytes(16385)),
        lambda link: link.run(Operation.LOAD_KEY.value, 4),
        lambda link: (link.run(KEYGEN), link.run(EXPORT), link.read(Buffer.OUTPUT, 14121)),
        lambda link: (link.run(KEYGEN), link.run(EXPORT), link.run(0), link.read(Buffer.OUTPUT, 4)),
    ],
)
def test_only_what_the_session_has_made_can_be_read(port, overstep):
    with session(port) as link, pytest.raises(DeviceError, match="refused"):
        overstep(link)


def test_a_host_notices_that_its_session_is_gone(port):
    with session(port) as link:
        link.line.send(Frame(FrameKind.OPEN, session=1))
        with pytest.raises(DeviceError, match="was reset, or another program"):
            link.run(KEYGEN)


def test_a_line_that_never_carries_data_is_an_error(port):
    with proxy(port, lambda data: data.replace(b"\x11" * 8, b"\x13" * 8)) as path:
        with session(path) as link, pytest.raises(DeviceError, match="too noisy"):
            link.write(Buffer.PUBLIC_KEY, b"\x11" * 100_000)


def test_a_device_that_falls_silent_is_an_error(port):
    cut = []
    with proxy(port, to_host=lambda data: b"" if cut else data) as path, session(path) as link:
        cut.append(True)
        link.timeout = 0.3
        with pytest.raises(DeviceError, match="stopped answering"):
            link.run(KEYGEN)


def later_version(data):
    decoder = Decoder()
    decoder.feed(data)
    requests = iter(decoder.take, None)
    return b"".join(replace(frame, kind=FrameKind.DONE, target=2).encode() for frame in requests)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda _: b"", "no answer"),
        (lambda _: b"login: ", "not a litepqc"),
        (lambda data: data, "not a litepqc"),
        (later_version, "version 2 of the link"),
    ],
    ids=["dead", "other", "echo", "version"],
)
def test_something_else_on_the_port_is_an_error(answer, message):
    with pty() as (far, path), relay((far, answer, far)):
        with pytest.raises(DeviceError, match=message), session(path, timeout=2):
            pass
