from hashlib import shake_256

import pytest

from litepqc.cores.engine.hasher import Hasher
from tests.testbench import Bench


@pytest.mark.parametrize("phase", range(4))
def test_bytes_and_words_are_cut_from_one_stream(phase):
    dut = Hasher(phase, serial=False)
    bench = Bench(dut)

    async def user(ctx):
        async def take(port, count):
            words = [await bench.get(ctx, port) for _ in range(count)]
            return b"".join(word.to_bytes(len(port.payload) // 8, "little") for word in words)

        for message in (b"first", b"\x40"):
            await bench.put(ctx, dut.prefix, message[0])
            for byte in message[1:]:
                await bench.put(ctx, dut.i, byte)
            await bench.put(ctx, dut.end, 0)
            output = await take(dut.bytes, 4 + phase)
            output += await take(dut.words, 35) + await take(dut.bytes, 9)
            assert output == shake_256(message).digest(len(output))
            ctx.set(dut.restart, 1)
            await ctx.tick()
            ctx.set(dut.restart, 0)

    bench.add(user)
    bench.run()
