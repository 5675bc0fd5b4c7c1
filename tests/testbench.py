"""Stream drivers for Amaranth's simulator, with random stalls and a bound on cycles."""

import random
from contextlib import nullcontext

from amaranth.sim import Simulator

waveform = None  # Set by `--vcd`. A test that simulates several times keeps its last run.


class Bench:
    """Drives the streams of `dut`. Each driver stalls with probability `stall` in each cycle.

    Add drivers with `send`, `receive` and `add`, then `run`.
    """

    def __init__(self, dut, *, stall=0.3, seed=0):
        self.stall, self.rng = stall, random.Random(seed)
        self.sim = Simulator(dut)
        self.sim.add_clock(1e-8)
        self.cycles = 0

    async def put(self, ctx, port, payload):
        while self.rng.random() < self.stall:
            await ctx.tick()
        ctx.set(port.payload, payload)
        ctx.set(port.valid, 1)
        await ctx.tick().until(port.ready)
        ctx.set(port.valid, 0)

    async def get(self, ctx, port):
        """The next payload. Fails if one is withdrawn or changes while it waits."""
        offered = None
        while True:
            ready = self.rng.random() >= self.stall
            ctx.set(port.ready, ready)
            _, _, valid, payload = await ctx.tick().sample(port.valid, port.payload)
            assert offered is None or (valid and payload == offered), "payload changed in a stall"
            if valid and ready:
                ctx.set(port.ready, 0)
                return payload
            offered = payload if valid else None

    def add(self, testbench, *, background=False):
        """Adds `async def testbench(ctx)`. The run ends when all but background ones have."""
        self.sim.add_testbench(testbench, background=background)

    def send(self, port, payloads):
        async def sender(ctx):
            for payload in payloads:
                await self.put(ctx, port, payload)

        self.add(sender, background=True)

    def receive(self, port, count=None):
        """A list that `run` fills: with `count` payloads, or with all that come in the meantime."""
        payloads = []

        async def receiver(ctx):
            while count is None or len(payloads) < count:
                payloads.append(await self.get(ctx, port))

        self.add(receiver, background=count is None)
        return payloads

    def run(self, limit=100_000):
        """Simulates, and returns the number of cycles. A deadlock fails at `limit`."""

        async def watchdog(ctx):
            async for _ in ctx.tick():
                self.cycles += 1
                assert self.cycles < limit, f"not finished after {limit} cycles"

        self.sim.add_process(watchdog)
        with self.sim.write_vcd(str(waveform)) if waveform else nullcontext():
            self.sim.run()
        return self.cycles


def serve_memory(bench, port, words):
    """Puts the dictionary `words` behind a `MemoryPort`, with stalls and a varying latency.

    Returns the list of (cycle, write, address) that it fills with the requests.
    """
    trace = []

    async def memory(ctx):
        queue = []
        while True:
            ready = bench.rng.random() >= bench.stall
            ctx.set(port.request.ready, ready)
            ctx.set(port.idle, not queue)
            ctx.set(port.response.valid, 0)
            if queue and bench.rng.random() >= bench.stall:
                request = queue.pop(0)
                if request.write:
                    words[request.address] = request.data
                else:
                    ctx.set(port.response.valid, 1)
                    ctx.set(port.response.payload, words.get(request.address, 0))
            _, _, valid, request = await ctx.tick().sample(port.request.valid, port.request.payload)
            if valid and ready:
                queue.append(request)
                trace.append((bench.cycles, request.write, request.address))

    bench.add(memory, background=True)
    return trace
