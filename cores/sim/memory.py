"""A model of the memory behind a core's port."""

from collections import deque
from typing import Any, NamedTuple

from litepqc.cores.common.memory_port import MemoryPort
from litepqc.cores.sim.bench import Bench, Context


class Request(NamedTuple):
    cycle: int
    write: int
    address: int


class Memory:
    """Serves `port` during the run of `bench`, whose stalls also vary its latency.

    Attributes:
        words: Its contents, by word address. All others are zero.
        requests: Each that it has accepted so far.
    """

    def __init__(self, bench: Bench, port: MemoryPort, words: dict[int, int] | None = None) -> None:
        self._bench, self._port = bench, port
        self.word_bytes = len(port.response.payload) // 8
        self.words = {} if words is None else words
        self.requests: list[Request] = []
        bench.add(self._serve, background=True)

    def write(self, address: int, data: bytes) -> None:
        """Stores `data` at a byte address."""
        size = self.word_bytes
        for place, byte in enumerate(data, address):
            word, shift = place // size, 8 * (place % size)
            self.words[word] = self.words.get(word, 0) & ~(0xFF << shift) | byte << shift

    def read(self, address: int, length: int) -> bytes:
        size, places = self.word_bytes, range(address, address + length)
        return bytes(self.words.get(k // size, 0) >> 8 * (k % size) & 0xFF for k in places)

    async def _serve(self, ctx: Context) -> None:
        bench, port, waiting = self._bench, self._port, deque[Any]()
        while True:
            ready = not bench.stalls()
            ctx.set(port.request.ready, ready)
            ctx.set(port.idle, not waiting)
            ctx.set(port.response.valid, 0)
            if waiting and not bench.stalls():
                request = waiting.popleft()
                if request.write:
                    self.words[request.address] = request.data
                else:
                    ctx.set(port.response.valid, 1)
                    ctx.set(port.response.payload, self.words.get(request.address, 0))
            sampled: Any = await ctx.tick().sample(port.request.valid, port.request.payload)
            _, _, valid, request = sampled
            if valid and ready:
                waiting.append(request)
                self.requests.append(Request(bench.cycles, request.write, request.address))
