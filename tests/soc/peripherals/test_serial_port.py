import random
import zlib
from types import SimpleNamespace

import pytest
from litex.gen import LiteXModule
from litex.soc.interconnect import csr_bus, stream, wishbone
from migen import passive, run_simulation

from litepqc.soc.peripherals.serial_port import SerialPort

PAUSE = 40
RECEIVE, SEND, RESTART = 1 << 16, 1 << 17, 1 << 18
FIRST, VALID, PAUSED = 1 << 8, 1 << 9, 1 << 10
FULL, BUSY, CUT = 1, 2, 4


class Bench(LiteXModule):
    """A serial port between a RAM and a line that stalls at random."""

    def __init__(self):
        self.phy = SimpleNamespace(
            sink=stream.Endpoint([("data", 8)]), source=stream.Endpoint([("data", 8)])
        )
        self.port = SerialPort(self.phy, PAUSE)
        self.ram = wishbone.SRAM(256, bus=self.port.bus)
        self.bank = csr_bus.CSRBank(self.port.get_csrs(), bus=csr_bus.Interface(data_width=32))
        self.names = [register.name for register in self.port.get_csrs()]
        self.rng, self.sent = random.Random(0), bytearray()

    def write(self, name, value):
        yield from self.bank.bus.write(self.names.index(name), value)
        yield
        yield

    def read(self, name):
        return (yield getattr(self.port, name).status)

    def arrive(self, data):
        for byte in data:
            yield self.phy.source.data.eq(byte)
            yield self.phy.source.valid.eq(1)
            yield
            yield self.phy.source.valid.eq(0)
            yield from wait(self.rng.randrange(3))
        yield from wait(3)

    def transfer(self, address, length, mode):
        yield from self.write("address", address)
        yield from self.write("transfer", length | mode)
        for _ in range(20 * length + 2 * PAUSE):
            if not (status := (yield from self.read("status"))) & BUSY:
                return status
            yield
        pytest.fail("the transfer never ended")

    @passive
    def listen(self):
        sink = self.phy.sink
        while True:
            yield sink.ready.eq(self.rng.random() < 0.3)
            yield
            if (yield sink.valid) and (yield sink.ready):
                self.sent.append((yield sink.data))

    def run(self, script):
        run_simulation(self, [script, self.listen()])


def wait(cycles):
    for _ in range(cycles):
        yield


@pytest.mark.parametrize("length", [0, 1, 4, 7, 50])
def test_blocks_go_to_memory_and_back_with_their_crc(length):
    bench, data = Bench(), random.Random(length).randbytes(length)

    def script():
        yield from bench.arrive(data + b"!")
        assert not (yield from bench.transfer(16, length, RECEIVE | RESTART)) & CUT
        assert (yield from bench.read("crc")) == zlib.crc32(data)
        assert (yield from bench.read("rx")) == VALID | ord("!")
        assert (yield bench.ram.mem[3]) == (yield bench.ram.mem[4 + (length + 3) // 4]) == 0

        yield from bench.transfer(16, length, 0)
        assert (yield from bench.read("crc")) == zlib.crc32(data + data)
        yield from bench.write("tx", ord(">"))
        yield from bench.transfer(16, length, SEND | RESTART)
        assert (yield from bench.read("crc")) == zlib.crc32(data)
        yield from wait(120)

    bench.run(script())
    assert bench.sent == b">" + data


@pytest.mark.parametrize("later", [b"", b"cdef"])
def test_a_pause_cuts_a_transfer_and_marks_the_next_byte(later):
    bench = Bench()

    def script():
        yield from bench.arrive(b"ab")
        yield from wait(PAUSE)
        yield from bench.arrive(later)
        assert (yield from bench.transfer(0, 4, RECEIVE)) & CUT
        if later:
            assert (yield from bench.read("rx")) == VALID | FIRST | ord("c")
            yield from bench.write("skip", 1)
            assert (yield from bench.read("rx")) == VALID | ord("d")
            assert not (yield from bench.transfer(0, 3, RECEIVE)) & CUT
        else:
            assert (yield from bench.read("rx")) & (VALID | PAUSED) == PAUSED

    bench.run(script())
