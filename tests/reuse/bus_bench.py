"""What cocotb runs in the simulator for test_buses.py, whose case.json has the model's answers."""

import json
import logging
from pathlib import Path
from random import Random
from types import SimpleNamespace

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiRam, AxiResp
from cocotbext.axi.memory import Memory

from litepqc.cores.mceliece.interface import COMMAND, Operation, Status

CASE = SimpleNamespace(**json.loads(Path("case.json").read_text()))
DATA = SimpleNamespace(**{name: bytes.fromhex(text) for name, text in CASE.data.items()})
BASE = 0x4000_0040
KEY, INPUT, OUTPUT, END = 0x400, 0x800, 0x2000, 0x2400
BUSY, HAS_KEY = 1, 2
PAYLOADS = {
    "m_axi_aw": ["addr"],
    "m_axi_w": ["data"],
    "m_axi_ar": ["addr"],
    "s_axi_b": ["resp"],
    "s_axi_r": ["data", "resp"],
}

bench = cocotb.test(timeout_time=2, timeout_unit="ms")


def pauses(random):
    while True:
        yield from [True] * random.choice([0, 0, 1, 2, 7])
        yield from [False] * random.randint(1, 6)


class System:
    """The engine between a processor and a `ram` that stalls.

    The RAM answers with an error whenever `fails` is true of the kind of access and its offset.
    """

    def __init__(self, dut):
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        self.dut, self.fails = dut, lambda kind, offset: False

    def fail_once(self, kind, offset):
        due = [(kind, offset)]
        self.fails = lambda *access: access in due and due.pop()

    async def start(self):
        dut = self.dut
        dut.rst.value, dut.base.value = 1, BASE
        dut.noise_valid.value, dut.noise_data.value, dut.noise_failed.value = 0, 0, 1
        Clock(dut.clk, 10, "ns").start(start_high=False)
        await ClockCycles(dut.clk, 8)
        dut.rst.value = 0
        for task in self._tasks():
            cocotb.start_soon(task)
        await self.put(ev_enable=1)
        return self

    async def run(self, operation, supplied=b""):
        """The status of the command."""
        self.ram.write(BASE + INPUT, supplied)
        await self.put(public_key=KEY, input=INPUT, output=OUTPUT, length=len(supplied))
        await self.put(command=operation.value | CASE.form | 1 << COMMAND["supplied"].offset)
        if not self.dut.irq.value:
            await RisingEdge(self.dut.irq)
        self.at_interrupt = self.ram.read(BASE, END), self.records()
        await self.put(ev_pending=1)
        return Status(await self.get("status") >> 4)

    def read(self, offset, length):
        return self.at_interrupt[0][offset : offset + length]

    def records(self):
        return self.ram.read(BASE + CASE.buffer_bytes, CASE.record_bytes)


class AxiSystem(System):
    """Its processor and its RAM are cocotbext-axi's, and stall every channel."""

    def __init__(self, dut):
        super().__init__(dut)
        self.cpu = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.clk, dut.rst)
        self.ram = ram = AxiRam(AxiBus.from_prefix(dut, "m_axi"), dut.clk, dut.rst, size=2**32)
        ram.read_if._read = self._failing("read", ram.read_if._read)
        ram.write_if._write = self._failing("write", ram.write_if._write)
        for end in (self.cpu, ram):
            for side, channels in ((end.write_if, ("aw", "w", "b")), (end.read_if, ("ar", "r"))):
                for name in channels:
                    getattr(side, f"{name}_channel").set_pause_generator(pauses(Random(name)))

    def _failing(self, kind, access):
        async def checked(address, argument):
            if self.fails(kind, address - BASE):
                raise OSError
            return await access(address, argument)

        return checked

    def _tasks(self):
        return map(self._watch, PAYLOADS)

    async def _watch(self, channel):
        """AXI's rule that a transfer, once offered, stays as it is until it is taken."""
        valid, ready, *payload = (
            getattr(self.dut, channel + name) for name in ("valid", "ready", *PAYLOADS[channel])
        )
        while True:
            await RisingEdge(self.dut.clk)
            if not valid.value:
                await RisingEdge(valid)
            elif not ready.value:
                offered = [signal.value for signal in payload]
                while not ready.value:
                    await RisingEdge(self.dut.clk)
                    assert [signal.value for signal in (valid, *payload)] == [1, *offered], channel

    async def put(self, **registers):
        for name, value in registers.items():
            answer = await self.cpu.write(CASE.registers[name], value.to_bytes(4, "little"))
            assert answer.resp == AxiResp.OKAY

    async def get(self, name):
        return await self.cpu.read_dword(CASE.registers[name])


class WishboneSystem(System):
    """Its RAM gives a word of ones with each `err`."""

    def __init__(self, dut):
        super().__init__(dut)
        self.ram = Memory(2**32)
        for pin in (dut.s_wb_cyc, dut.s_wb_stb, dut.m_wb_ack, dut.m_wb_err, dut.m_wb_dat_r):
            pin.value = 0

    def _tasks(self):
        return [self._serve()]

    async def _serve(self):
        dut, size, random = self.dut, CASE.word_bytes, Random(0)
        while True:
            await RisingEdge(dut.clk)
            if not dut.m_wb_stb.value:
                await RisingEdge(dut.m_wb_stb)
                continue
            await ClockCycles(dut.clk, random.choice([0, 0, 0, 1, 5]))
            address, writing = int(dut.m_wb_adr.value) * size, bool(dut.m_wb_we.value)
            if failed := self.fails("write" if writing else "read", address - BASE):
                dut.m_wb_dat_r.value = 256**size - 1
            elif writing:
                self.ram.write(address, dut.m_wb_dat_w.value.to_bytes(byteorder="little"))
            else:
                dut.m_wb_dat_r.value = int.from_bytes(self.ram.read(address, size), "little")
            answer = dut.m_wb_err if failed else dut.m_wb_ack
            answer.value = 1
            await RisingEdge(dut.clk)
            answer.value = 0

    async def _transfer(self, name, writing, word):
        dut = self.dut
        dut.s_wb_adr.value, dut.s_wb_sel.value = CASE.registers[name] // 4, 0b1111
        dut.s_wb_we.value, dut.s_wb_dat_w.value = writing, word
        dut.s_wb_cyc.value = dut.s_wb_stb.value = 1
        await RisingEdge(dut.s_wb_ack)
        await RisingEdge(dut.clk)
        dut.s_wb_cyc.value = dut.s_wb_stb.value = 0
        return int(dut.s_wb_dat_r.value)

    async def put(self, **registers):
        for name, value in registers.items():
            await self._transfer(name, 1, value)

    async def get(self, name):
        return await self._transfer(name, 0, 0)


def started(dut):
    return (WishboneSystem if hasattr(dut, "m_wb_err") else AxiSystem)(dut).start()


@bench
async def key_exchange(dut):
    system = await started(dut)
    for operation, supplied, offset, due in (
        (Operation.KEYGEN, DATA.seed, KEY, DATA.public_key),
        (Operation.EXPORT_KEY, b"", OUTPUT, DATA.secret_key),
        (Operation.ENCAP, DATA.random, OUTPUT, DATA.ciphertext + DATA.shared_secret),
        (Operation.DECAP, DATA.ciphertext, OUTPUT, DATA.shared_secret),
    ):
        assert await system.run(operation, supplied) == Status.OK
        assert system.read(offset, len(due)) == due


def last_word(offset, data):
    return offset + (len(data) - 1) // CASE.word_bytes * CASE.word_bytes


@bench
async def one_error(dut):
    """Those on a last word come when the engine has nothing left to do."""
    system, sent = await started(dut), DATA.ciphertext + DATA.shared_secret
    for operation, supplied, kind, offset in (
        (Operation.KEYGEN, DATA.seed, "write", last_word(KEY, DATA.public_key)),
        (Operation.KEYGEN, DATA.seed, "read", CASE.buffer_bytes),
        (Operation.ENCAP, DATA.random, "read", last_word(KEY, DATA.public_key)),
        (Operation.ENCAP, DATA.random, "write", last_word(OUTPUT, sent)),
        (Operation.DECAP, DATA.ciphertext, "read", INPUT),
        (Operation.DECAP, DATA.ciphertext, "write", OUTPUT),
        (Operation.EXPORT_KEY, b"", "write", last_word(OUTPUT, DATA.secret_key)),
        (Operation.LOAD_KEY, DATA.secret_key, "read", last_word(INPUT, DATA.secret_key)),
    ):
        assert await system.run(Operation.LOAD_KEY, DATA.secret_key) == Status.OK
        if operation != Operation.KEYGEN:
            system.ram.write(BASE + KEY, DATA.public_key)
        system.ram.write(BASE + INPUT, supplied)
        before = system.ram.read(BASE, END), bytes(CASE.record_bytes)
        system.fail_once(kind, offset)

        assert await system.run(operation, supplied) == Status.ABORTED, (operation, kind)
        assert system.at_interrupt == before, (operation, kind)
        assert await system.get("status") & (BUSY | HAS_KEY) == 0


@bench
async def errors_in_the_wipe(dut):
    system = await started(dut)
    assert await system.run(Operation.ZEROIZE) == Status.OK
    secret = b"\xff" * CASE.record_bytes
    system.ram.write(BASE + CASE.buffer_bytes, secret)
    system.fails = lambda kind, offset: True
    assert await system.run(Operation.ZEROIZE) == Status.ABORTED
    assert system.records() == secret

    system.fail_once("write", CASE.buffer_bytes)
    assert await system.run(Operation.ZEROIZE) == Status.ABORTED
    assert not any(system.records())

    assert await system.run(Operation.LOAD_KEY, DATA.secret_key) == Status.OK
    due = [last_word(OUTPUT, DATA.secret_key), OUTPUT]  # The second is a write that erases.
    system.fails = lambda kind, offset: due[:1] == [offset] and due.pop(0)
    assert await system.run(Operation.EXPORT_KEY) == Status.ABORTED
    assert not due
    assert not any(system.read(OUTPUT, len(DATA.secret_key)))


@bench
async def registers(dut):
    system, at = await started(dut), CASE.registers
    cpu, nothing = system.cpu, 4 * len(at)
    await system.put(input=0x11223344)
    assert (await cpu.write(at["input"], b"\0\0")).resp == AxiResp.SLVERR
    assert (await cpu.write(at["length"], b"\x34\x12")).resp == AxiResp.OKAY
    assert (await cpu.write(nothing, bytes(4))).resp == AxiResp.SLVERR
    assert (await cpu.read(nothing, 4)).resp == AxiResp.SLVERR

    writes = [cocotb.start_soon(system.put(output=value)) for value in range(20)]
    reads = [cocotb.start_soon(system.get(name)) for name in ["input", "length"] * 10]
    assert [await read for read in reads] == [0x11223344, 0x1234] * 10
    await writes[-1]
    assert await system.get("output") == 19
