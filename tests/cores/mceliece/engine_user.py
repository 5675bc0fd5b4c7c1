"""Drives a whole `Engine` in Amaranth's simulator."""

import random

from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import COMMAND, MemoryMap, Operation, Status
from litepqc.cores.mceliece.params import HASH_BYTES
from tests.testbench import Bench, serve_memory

PUBLIC_KEY, INPUT, OUTPUT, BUFFER_BYTES = 0x40, 0x400, 0x800, 0xC00
ADDRESSES = {"public_key": PUBLIC_KEY, "input": INPUT, "output": OUTPUT}


class User:
    """An engine with its memory, which starts full of rubbish."""

    def __init__(self, code, profile, *, stall=0.3):
        self.code, self.map = code, MemoryMap(code, profile, BUFFER_BYTES)
        self.engine = Engine(self.map)
        self.bench = Bench(self.engine, stall=stall)
        self.words = {}
        self.write(0, random.Random(0).randbytes(self.map.total_bytes))
        self.trace = serve_memory(self.bench, self.engine.memory, self.words)

    def run(self, script):
        """Simulates until `async def script()` returns."""

        async def testbench(ctx):
            self.ctx = ctx
            await script()

        self.bench.add(testbench)
        self.bench.run()

    def write(self, address, data):
        size = self.map.word_bytes
        for start in range(0, len(data), size):
            word = data[start : start + size].ljust(size, b"\xff")
            self.words[(address + start) // size] = int.from_bytes(word, "little")

    def read(self, address, length):
        size = self.map.word_bytes
        addresses = range(address // size, (address + length) // size + 1)
        return b"".join(self.words.get(a, 0).to_bytes(size, "little") for a in addresses)[:length]

    @property
    def public_key(self):
        rows = range(PUBLIC_KEY, PUBLIC_KEY + self.map.public_key_bytes, self.map.row_stride)
        return b"".join(self.read(row, self.code.row_bytes) for row in rows)

    @public_key.setter
    def public_key(self, key):
        size = self.code.row_bytes
        for row in range(self.code.mt):
            self.write(PUBLIC_KEY + row * self.map.row_stride, key[row * size :][:size])

    async def command(self, operation, data=None, *, expect=Status.OK, **fields):
        """Runs a command, with `data` as its input.

        Keeps its `requests` to memory, and all that was `visible` on the ports, cycle by cycle.
        """
        ctx, engine, bench = self.ctx, self.engine, self.bench
        if data is not None:
            self.write(INPUT, data)
            fields = {"supplied": 1, "length": len(data)} | fields
        number = getattr(operation, "value", operation)  # It need not be an `Operation`.
        bits = COMMAND.const(ADDRESSES | fields).as_bits() | number << COMMAND["operation"].offset
        await bench.put(ctx, engine.command, COMMAND.from_bits(bits))
        start, earlier, cycles = bench.cycles, len(self.trace), 1
        activity = []
        while not ctx.get(engine.result.valid):
            activity.append(ctx.get(engine.activity))
            assert ctx.get(engine.busy)
            await ctx.tick()
            cycles += 1
        assert ctx.get(engine.memory.idle)
        result = await bench.get(ctx, engine.result)
        assert (result.status, result.cycles) == (expect, cycles)
        self.requests = [(cycle - start, *request) for cycle, *request in self.trace[earlier:]]
        self.visible = result, self.requests, activity
        await ctx.tick().until(~engine.busy)
        return result

    def writes_only(self, *buffers):
        """Whether the last command's writes lie within these (address, size) pairs."""
        written = (self.map.word_bytes * address for _, write, address in self.requests if write)
        return all(
            any(0 <= address - start < size + -size % ALIGNMENT for start, size in buffers)
            for address in written
        )

    async def keygen(self, params, seed=None):
        """Returns what `sage_ref.kem.keygen` does, as do the next two for their namesakes."""
        result = await self.command(Operation.KEYGEN, seed, semi_systematic=params.semi_systematic)
        records = (BUFFER_BYTES, self.map.record_bytes)
        assert self.writes_only((PUBLIC_KEY, self.map.public_key_bytes), records)
        assert not any(self.read(*records))
        return self.public_key, await self.export(), result.attempts

    async def encap(self, params, random=None):
        result = await self.command(Operation.ENCAP, random, confirm=params.confirm)
        output = self.read(OUTPUT, params.ciphertext_bytes + HASH_BYTES)
        assert self.writes_only((OUTPUT, len(output)))
        return output[:-HASH_BYTES], output[-HASH_BYTES:], result.attempts

    async def decap(self, params, ciphertext):
        await self.command(Operation.DECAP, ciphertext, confirm=params.confirm)
        assert self.writes_only((OUTPUT, HASH_BYTES))
        return self.read(OUTPUT, HASH_BYTES)

    async def export(self):
        await self.command(Operation.EXPORT_KEY)
        assert self.writes_only((OUTPUT, self.code.secret_key_bytes))
        return self.read(OUTPUT, self.code.secret_key_bytes)
