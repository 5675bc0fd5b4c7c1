"""The USB serial port at its pins, against a host that follows chapters 7 and 8 of USB 2.0."""

import re
from types import SimpleNamespace

import migen
import pytest
from amaranth import ClockDomain, ClockSignal, Module
from amaranth.sim import Simulator
from litex.gen import LiteXModule
from litex.soc.interconnect.stream import Endpoint

from litepqc.soc.targets import usb_serial
from litepqc.soc.targets.usb_serial import UsbSerial, usb_verilog

J, K, SE0 = 0b01, 0b10, 0b00  # D+ is the lower bit.
OUT, IN, DATA0, ACK, NAK = 0x1, 0x9, 0x3, 0x2, 0xA
SYNC = [0] * 7 + [1]
ENDPOINT = 4


def bits(value, count):
    return [value >> k & 1 for k in range(count)]


def with_crc(field, polynomial, width):
    rest = 2**width - 1
    for bit in field:
        rest = (rest << 1 ^ polynomial * (bit ^ rest >> width - 1)) % 2**width
    return field + bits(~rest, width)[::-1]


def packet(pid, field=()):
    return [*SYNC, *bits(pid | ~pid << 4, 8), *field]


def token(pid):
    return packet(pid, with_crc(bits(ENDPOINT << 7, 11), 0x05, 5))


def data(payload):
    return packet(DATA0, with_crc([bit for byte in payload for bit in bits(byte, 8)], 0x8005, 16))


def on_the_wire(packet):
    stuffed = "".join(map(str, packet)).replace("111111", "1111110")
    levels = [J]
    for bit in stuffed:
        levels.append(levels[-1] if bit == "1" else levels[-1] ^ 0b11)
    return [*levels[1:], SE0, SE0, J]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # LUNA has many.
def test_bytes_cross_in_both_directions():
    m, port = Module(), UsbSerial()
    m.submodules.port, m.domains.sync, m.domains.fast = (
        port,
        ClockDomain("sync"),
        ClockDomain("fast"),
    )
    m.d.comb += port.sampling.eq(ClockSignal("fast"))
    simulator, received = Simulator(m), bytearray()
    simulator.add_clock(1 / 12e6)
    simulator.add_clock(1 / 48e6, domain="fast")

    async def send(ctx, *packets):
        for level in (level for each in packets for level in [J] * 8 + on_the_wire(each)):
            ctx.set(port.sensed, level)
            await ctx.tick("fast").repeat(4)

    async def reply(ctx):
        levels = []
        for _ in range(600):
            await ctx.tick("fast")
            if ctx.get(port.drives) == 0b11:
                levels.append(ctx.get(port.driven))
        levels = levels[levels.index(K) + 2 :: 4]
        return levels[: levels.index(SE0) + 3]

    async def host(ctx):
        await send(ctx, [])
        assert ctx.get(port.pullup)
        await send(ctx, token(OUT), data(b"a\xff\xff\0"))
        assert await reply(ctx) == on_the_wire(packet(ACK))
        assert received == b"a\xff\xff\0"
        await send(ctx, token(IN))
        assert await reply(ctx) == on_the_wire(packet(NAK))
        ctx.set(port.i.payload, 0x7E)
        ctx.set(port.i.valid, 1)
        await ctx.tick().until(port.i.ready)
        ctx.set(port.i.valid, 0)
        await send(ctx, token(IN))
        assert await reply(ctx) == on_the_wire(data(b"\x7e"))

    async def reader(ctx):
        ctx.set(port.o.ready, 1)
        async for _, _, valid, byte in ctx.tick().sample(port.o.valid, port.o.payload):
            received.extend([byte] * valid)

    simulator.add_testbench(host)
    simulator.add_process(reader)
    simulator.run()


def test_its_verilog_holds_no_address_that_differs_from_run_to_run():
    assert not re.search(r"_\d{8}", usb_verilog())


@pytest.mark.parametrize("cycles", [1, 50])
def test_a_reset_of_the_system_alone_repeats_no_byte_in_either_direction(monkeypatch, cycles):
    """The USB device's streams stand in for it, in a SoC with the clocks of an OrangeCrab."""
    device, soc, sent, typed = LiteXModule(), LiteXModule(), bytearray(), bytearray()
    device.sink, device.source = Endpoint([("data", 8)]), Endpoint([("data", 8)])
    monkeypatch.setattr(usb_serial, "_Phy", lambda platform: device)
    soc.platform, soc.irq = None, SimpleNamespace(enabled=False)
    soc.cd_sys, soc.cd_usb_12 = migen.ClockDomain("sys"), migen.ClockDomain("usb_12")
    usb_serial.add_usb_serial(soc, "uart", 16)
    uart = soc.uart

    def wait(count):
        yield from [None] * count

    def talk(text):
        for byte in text:
            yield from uart._rxtx.write(byte)
        yield from wait(300)
        while not (yield uart._rxempty.status):
            typed.append((yield uart._rxtx.w))
            yield uart.ev.pending.r.eq(0b10)
            yield uart.ev.pending.re.eq(1)
            yield
            yield uart.ev.pending.re.eq(0)
            yield from wait(5)

    def cpu():
        yield from talk(b"secret")
        yield soc.cd_sys.rst.eq(1)
        yield from wait(cycles)
        yield soc.cd_sys.rst.eq(0)
        yield from wait(5)
        yield from talk(b"BIOS")

    def keyboard():
        for byte in b"seed":
            yield device.source.data.eq(byte)
            yield device.source.valid.eq(1)
            yield
            while not (yield device.source.ready):
                yield
        yield device.source.valid.eq(0)

    @migen.passive
    def screen():
        yield device.sink.ready.eq(1)
        while True:
            yield
            sent.extend([(yield device.sink.data)] * (yield device.sink.valid))

    design = soc.get_fragment()
    clocks = {each.name: 86 if "usb_12" in each.name else 20 for each in design.clock_domains}
    migen.run_simulation(design, {"sys": cpu(), "usb_12": [keyboard(), screen()]}, clocks)
    assert (sent, typed) == (b"secretBIOS", b"seed")
