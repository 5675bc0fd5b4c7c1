"""The ends and the middle of a serial line, for tests of the firmware and the link."""

import base64
import math
import os
import random
import re
import select
import signal
import subprocess
import sys
import threading
import time
import tty
import zlib
from collections import deque
from contextlib import contextmanager, suppress

import serial

from litepqc.cores.build import Build
from litepqc.cores.mceliece.params import ParameterSet
from litepqc.soc.sim.simulator import Simulator
from tests import toys

PROMPT = "litepqc> "
KINDS = ("flip", "drop", "repeat", "insert")
OVERFLOW = b"<DAPLink:Overflow>\n"
PATIENCE = 300  # Seconds. Only a failing test waits so long.


def toy_set(form=""):
    """A form of the toy code whose rows and ciphertexts are padded."""
    return ParameterSet("m7" + form, toys.CODES["m7"], form.endswith("f"), form.startswith("pc"))


def toy_simulator(form=""):
    return Simulator([Build(toy_set(form), toys.PROFILES["wide"])])


def toy_board(**options):
    return Simulator(
        [Build(toy_set(), toys.PROFILES["narrow"])], "ulx3s-25f", bit_level_uart=True, **options
    )


class Terminal:
    """A person at the console."""

    def __init__(self, port):
        self.port = serial.Serial(port, timeout=PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.port.close()

    def read_until(self, end):
        text = self.port.read_until(end.encode()).decode(errors="replace")
        assert text.endswith(end)
        return text.replace("\r\n", "\n")

    def type(self, keys):
        """Everything up to the next prompt."""
        self.port.write(keys if isinstance(keys, bytes) else keys.encode())
        return self.read_until(PROMPT).removesuffix(PROMPT)

    def command(self, line):
        echo, _, answer = self.type(line + "\r").partition("\n")
        assert echo == line
        return answer

    def fields(self, line):
        return dict(re.findall(r"(?m)^([\w ]+): (.*)$", self.command(line)))

    def attach(self):
        """Presses Enter until there is a prompt, and skips whatever came before."""
        self.port.timeout = 2
        for _ in range(PATIENCE // 2):
            self.port.write(b"\r")
            if self.port.read_until(PROMPT.encode()).endswith(PROMPT.encode()):
                break
        self.port.timeout = PATIENCE
        self.port.write(b"hello\r")
        self.read_until("try help\r\n" + PROMPT)
        return self


def exported(text):
    """The key in the output of `export`, after checking its length and its checksum."""
    pattern = r"-----BEGIN (.+)-----\n([^-]+)-----END \1-----\nbytes: (\d+)\ncrc32: (\w{8})\n"
    _, body, length, crc = re.search(pattern, text).groups()
    key = base64.b64decode(body)
    assert body == re.sub(r"(.{1,64})", "\\1\n", base64.b64encode(key).decode())
    assert (len(key), zlib.crc32(key)) == (int(length), int(crc, 16))
    return key


def as_export(key, label, noun=" KEY"):
    """What `export` prints for it."""
    body = re.sub(r"(.{1,64})", "\\1\n", base64.b64encode(key).decode())
    sums = f"bytes: {len(key)}\ncrc32: {zlib.crc32(key):08x}\n"
    return f"-----BEGIN {label}{noun}-----\n{body}-----END {label}{noun}-----\n{sums}"


class Noise:
    """Flips, drops, repeats or adds a byte at about `rate` of the places in a stream."""

    def __init__(self, rate, seed, kinds=KINDS):
        self.rate, self.rng, self.kinds, self.count = rate, random.Random(seed), kinds, 0
        self.distance = self._draw()

    def _draw(self):
        return math.ceil(self.rng.expovariate(self.rate))

    def __call__(self, data):
        result = bytearray()
        while self.distance < len(data):
            result += data[: self.distance]
            byte, data = data[self.distance], data[self.distance + 1 :]
            result += {
                "flip": bytes([byte ^ 1 << self.rng.randrange(8)]),
                "drop": b"",
                "repeat": bytes([byte, byte]),
                "insert": bytes([self.rng.randrange(256), byte]),
            }[self.rng.choice(self.kinds)]
            self.count += 1
            self.distance = self._draw()
        self.distance -= len(data)
        return bytes(result + data)


class Bursts:
    """Passes and loses bytes by turns, as each pair in `runs` says, with `mark` for each loss.

    If `ends_in_a_lull`, so does a loss, as when a serial chip's reader has caught up.
    """

    def __init__(self, runs, mark=b"", ends_in_a_lull=False):
        self._runs, self._mark, self._ends_in_a_lull = iter(runs), mark, ends_in_a_lull
        self.count = self._last = 0
        self._next_run()

    @classmethod
    def random(cls, rng, mean_gap, longest, mark=b"", **options):
        def runs():
            while True:
                yield 200 + int(rng.expovariate(1 / mean_gap)), round(longest ** rng.random())

        return cls(runs(), mark, **options)

    def _next_run(self):
        self._good, self._bad = next(self._runs, (sys.maxsize, 0))
        self._losing = False

    def __call__(self, data):
        if self._losing and self._ends_in_a_lull and time.monotonic() - self._last > 0.09:
            self._next_run()
        self._last, result = time.monotonic(), b""
        while len(data) > self._good:
            result += data[: self._good]
            if not self._losing:
                self._losing, self.count, result = True, self.count + 1, result + self._mark
            lost = min(self._bad, len(data) - self._good)
            data, self._good, self._bad = data[self._good + lost :], 0, self._bad - lost
            if not self._bad:
                self._next_run()
        self._good -= len(data)
        return result + data


@contextmanager
def pty():
    """The far end of a new serial port, and the port's path."""
    far, near = os.openpty()
    tty.setraw(near)
    try:
        yield far, os.ttyname(near)
    finally:
        os.close(near)
        os.close(far)


@contextmanager
def relay(*routes, latency=0.0):
    """Copies bytes along each (source, change, destination) of file descriptors, late."""
    stop = threading.Event()

    def carry(source, change, destination):
        queue = deque()
        while not stop.is_set():
            due = queue and queue[0][0] <= time.monotonic()
            readable, writable, _ = select.select([source], [destination] * bool(due), [], 0.002)
            with suppress(BlockingIOError):
                if readable:
                    queue.append([time.monotonic() + latency, change(os.read(source, 65536))])
                if writable:
                    queue[0][1] = queue[0][1][os.write(destination, queue[0][1]) :]
                    if not queue[0][1]:
                        queue.popleft()

    for _, _, destination in routes:
        os.set_blocking(destination, False)
    threads = [threading.Thread(target=carry, args=route) for route in routes]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


@contextmanager
def proxy(port, to_device=bytes, to_host=bytes, latency=0.0):
    """A serial port that leads to `port`, through a function in each direction."""
    with serial.Serial(port) as device, pty() as (host, path):
        routes = (host, to_device, device.fd), (device.fd, to_host, host)
        with relay(*routes, latency=latency):
            yield path


class Screen:
    """The user's end of a terminal."""

    def __init__(self, keyboard):
        self._keyboard = keyboard

    def read_until(self, *endings):
        screen = bytearray()
        while not any(ending.encode() in screen for ending in endings):
            assert select.select([self._keyboard], [], [], 3 * PATIENCE)[0], screen[-2000:]
            screen += os.read(self._keyboard, 65536)
        return screen.decode(errors="replace").replace("\r", "")

    def type(self, keys):
        os.write(self._keyboard, keys.encode())

    def command(self, line):
        """Types a line, and returns what appears up to the next prompt."""
        self.type(line + "\r")
        return self.read_until(PROMPT)

    def attach(self):
        """Presses Enter until the device answers, and skips whatever came before."""
        for _ in range(PATIENCE):
            self.type("\r")
            if select.select([self._keyboard], [], [], 1)[0]:
                break
        self.type("hello\r")
        self.read_until("try help\r\n" + PROMPT)


@contextmanager
def in_terminal(*command, **options):
    """Its process and its `Screen`. It leads a process group, which is killed at the end."""
    with pty() as (keyboard, path):
        terminal = os.open(path, os.O_RDWR | os.O_NOCTTY)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
        with subprocess.Popen(command, process_group=0, **streams, **options) as process:
            os.close(terminal)
            try:
                yield process, Screen(keyboard)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def litex_term(*arguments):
    """The `Screen` of an unmodified litex_term."""
    with in_terminal(sys.executable, "-m", "litex.tools.litex_term", *arguments) as (_, screen):
        yield screen
