"""The package's `EngineUser`, which here also watches all that a command does."""

import random

from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.mceliece.interface import Operation, Status
from litepqc.cores.mceliece.params import HASH_BYTES
from litepqc.cores.mceliece.sim.engine import EngineUser, Places
from tests import testbench

PUBLIC_KEY, INPUT, OUTPUT, BUFFER_BYTES = 0x40, 0x400, 0x800, 0xC00


class User(EngineUser):
    """Its memory starts full of rubbish."""

    def __init__(self, code, profile, *, stall=0.3):
        super().__init__(
            code, profile, Places(PUBLIC_KEY, INPUT, OUTPUT, BUFFER_BYTES), stall=stall
        )
        self.read, self.write = self.memory.read, self.memory.write
        self.write(0, random.Random(0).randbytes(self.map.total_bytes))

    def run(self, script):
        super().run(script, vcd=testbench.waveform, limit=100_000)

    async def command(self, operation, data=None, *, expect=Status.OK, **fields):
        """Keeps its `requests` to memory, and all that was `visible` on the ports, by cycle."""
        ctx, engine, bench, accepted = self.ctx, self.engine, self.bench, self.memory.requests
        await self.offer(operation, data, **fields)
        start, earlier, cycles = bench.cycles, len(accepted), 1
        activity = []
        while not ctx.get(engine.result.valid):
            activity.append(ctx.get(engine.activity))
            assert ctx.get(engine.busy)
            await ctx.tick()
            cycles += 1
        assert ctx.get(engine.memory.idle)
        result = await bench.get(ctx, engine.result)
        assert (result.status, result.cycles) == (expect, cycles)
        self.requests = [(cycle - start, *request) for cycle, *request in accepted[earlier:]]
        self.visible = result, self.requests, activity
        await ctx.tick().until(~engine.busy)
        if getattr(operation, "name", None) == "KEYGEN" and expect is Status.OK:
            self._made = self.requests
        return result

    def writes_only(self, *buffers, requests=None):
        """Whether the last command's writes lie within these (address, size) pairs."""
        size = self.map.word_bytes
        written = (size * address for _, write, address in requests or self.requests if write)
        return all(
            any(0 <= address - start < size + -size % ALIGNMENT for start, size in buffers)
            for address in written
        )

    async def keygen(self, params, seed=None):
        keys, records = await super().keygen(params, seed), (BUFFER_BYTES, self.map.record_bytes)
        public_key = PUBLIC_KEY, self.map.public_key_bytes
        assert self.writes_only(public_key, records, requests=self._made)
        assert not any(self.read(*records))
        return keys

    async def encap(self, params, random=None):
        sent = await super().encap(params, random)
        assert self.writes_only((OUTPUT, params.ciphertext_bytes + HASH_BYTES))
        return sent

    async def decap(self, params, ciphertext):
        secret = await super().decap(params, ciphertext)
        assert self.writes_only((OUTPUT, HASH_BYTES))
        return secret

    async def export(self):
        key = await super().export()
        assert self.writes_only((OUTPUT, self.code.secret_key_bytes))
        return key

    async def random(self):
        await self.command(Operation.RANDOM)
        assert self.writes_only((OUTPUT, 32))
        return self.read(OUTPUT, 32)
