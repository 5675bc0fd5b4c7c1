"""The supervisor's limits, with a job that never ends and a memory that may stop."""

import pytest
from amaranth.sim import Simulator

from litepqc.cores.engine.contract import Contract, Window
from litepqc.cores.engine.supervisor import Supervisor
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import COMMAND, RESULT, Operation, Status

LIMITS = {Operation.KEYGEN: 256, Operation.DECAP: 32, Operation.ZEROIZE: 16}
CONTRACT = Contract(COMMAND, RESULT, Activity, Window(32, 64, 64), LIMITS)
STALL = 64
WIPE = 8  # More cycles than a wipe takes here.


class Bench:
    """Its job ends only if it is ZEROIZE, and the memory works."""

    def __init__(self, ctx, dut):
        self.ctx, self.dut, self.wipes = ctx, dut, 0
        ctx.set(dut.clean, 1)
        self.memory(works=True)

    def memory(self, *, works):
        self.ctx.set(self.dut.idle, works)
        self.ctx.set(self.dut.stalled, not works)

    async def wait(self, cycles):
        ctx, job = self.ctx, self.dut.job
        for _ in range(cycles):
            wiping = ctx.get(job.running) and ctx.get(job.command.operation) is Operation.ZEROIZE
            ctx.set(job.done, done := bool(wiping and ctx.get(self.dut.idle)))
            self.wipes += done
            await ctx.tick()

    async def run(self, operation, each_cycle=lambda cycle: None):
        ctx, command, result = self.ctx, self.dut.command, self.dut.result
        assert ctx.get(command.ready)
        ctx.set(command.payload.operation, operation)
        ctx.set(command.valid, 1)
        await self.wait(1)
        ctx.set(command.valid, 0)
        ctx.set(result.ready, 1)
        for cycle in range(2000):
            if ctx.get(result.valid):
                found = ctx.get(result.payload)
                await self.wait(1)
                return found
            each_cycle(cycle)
            await self.wait(1)
        pytest.fail("no result")


def simulate(script, boot=WIPE):
    async def testbench(ctx):
        bench = Bench(ctx, dut)
        await bench.wait(boot)
        await script(bench)

    simulator = Simulator(dut := Supervisor(CONTRACT, STALL))
    simulator.add_clock(1e-6)
    simulator.add_testbench(testbench)
    simulator.run()


@pytest.mark.parametrize("operation", [Operation.KEYGEN, Operation.DECAP, Operation.LOCK])
def test_each_operation_has_its_own_limit(operation):
    async def script(bench):
        result = await bench.run(operation)
        assert (result.status, bench.wipes) == (Status.TIMED_OUT, 2)
        assert 0 < result.cycles - LIMITS.get(operation, 16) < WIPE

    simulate(script)


def test_short_stalls_only_put_the_limit_off():
    async def script(bench):
        result = await bench.run(Operation.DECAP, lambda k: bench.memory(works=k % 50 == 0))
        assert result.status is Status.TIMED_OUT
        assert result.cycles > 50 * (LIMITS[Operation.DECAP] - 1)

    simulate(script)


def test_a_memory_that_stops_fails_every_command_until_it_is_wiped():
    async def script(bench):
        bench.memory(works=False)
        result = await bench.run(Operation.KEYGEN)
        assert result.status is Status.TIMED_OUT
        assert 0 < result.cycles - STALL < WIPE
        for operation in (Operation.DECAP, Operation.ZEROIZE):
            result = await bench.run(operation)
            assert (result.status, result.cycles < WIPE) == (Status.TIMED_OUT, True)
        assert bench.wipes == 1
        bench.memory(works=True)
        await bench.wait(WIPE)
        assert bench.wipes == 2
        assert (await bench.run(Operation.ZEROIZE)).status is Status.OK

    simulate(script)


def test_after_reset_it_waits_for_the_memory_however_long_that_takes():
    async def script(bench):
        bench.memory(works=False)
        for _ in range(4 * STALL):
            await bench.wait(1)
            assert bench.ctx.get(bench.dut.busy)
        bench.memory(works=True)
        await bench.wait(WIPE)
        assert (bench.wipes, bench.ctx.get(bench.dut.busy)) == (1, 0)

    simulate(script, boot=0)
