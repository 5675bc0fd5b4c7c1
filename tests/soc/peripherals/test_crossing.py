"""The queues and resets between two clocks, in Migen's simulator. The SoC's tests have the rest."""

import random

import pytest
from migen import ClockDomain, Module, run_simulation

from litepqc.cores.mceliece.interface import MemoryMap, Status
from litepqc.soc.peripherals.accelerator import Accelerator
from litepqc.soc.peripherals.crossing import CrossingQueue, Handover
from litepqc.soc.peripherals.memory import MemoryPort
from tests import toys

PERIODS = [(20, 20), (20, 12), (12, 20), (20, 4), (4, 26)]
DEPTH = 16


def carry(queue, words, periods, *, stall=0.4, afterwards=lambda: iter(())):
    """Returns the words that came out, each with the reader's cycle."""
    taken, stalls = [], [random.Random(seed) for seed in (1, 2)]

    def write():
        waiting = list(words)
        while waiting:
            # `writable` is of the cycle before, so a writer of its own must leave a gap.
            if (yield queue.writable) and stalls[0].random() >= stall:
                yield queue.we.eq(1)
                yield queue.din.eq(waiting.pop(0))
                yield
                yield queue.we.eq(0)
                yield queue.din.eq(-1)
            yield
        while len(taken) < len(words):
            yield
        yield from afterwards()

    def read():
        for cycle in range(200 * len(words)):
            yield queue.re.eq(stalls[1].random() >= stall)
            yield
            if (yield queue.re) and (yield queue.readable):
                taken.append(((yield queue.dout), cycle))
            if len(taken) == len(words):
                return
        raise AssertionError("words are missing")

    clocks = dict(zip(("write", "read"), periods, strict=True))
    run_simulation(queue, {"write": write(), "read": read()}, clocks)
    return taken


def some_words(seed, count=3 * DEPTH):
    return random.Random(seed).sample(range(1, 2**16), count)


@pytest.mark.parametrize("periods", PERIODS)
@pytest.mark.parametrize("make", [lambda: CrossingQueue(16, DEPTH), lambda: Handover(16)])
def test_words_cross_in_order(make, periods):
    words = some_words(0)
    assert [word for word, _ in carry(make(), words, periods)] == words


@pytest.mark.parametrize("periods", PERIODS)
def test_a_queue_wipes_what_has_crossed(periods):
    queue, left = CrossingQueue(16, DEPTH), []

    def look():
        for _ in range(2 * DEPTH + 8):
            yield
        for place in range(DEPTH):
            left.append((yield queue.words[place]))
        assert (yield queue.empty)

    carry(queue, some_words(1), periods, afterwards=look)
    assert left == [0] * DEPTH


def test_when_a_word_crosses_does_not_depend_on_it():
    def cycles(words):
        return [cycle for _, cycle in carry(CrossingQueue(16, DEPTH), words, (20, 14))]

    assert cycles(some_words(2)) == cycles([0] * 3 * DEPTH)


@pytest.mark.parametrize("phase", range(5))
def test_a_short_reset_of_the_engine_repeats_nothing_and_ends_its_command(phase):
    memory, top = MemoryMap(toys.CODES["m6"], toys.PROFILES["narrow"]), Module()
    port = MemoryPort(memory.total_bytes, memory.profile.port_width)
    top.submodules.accelerator = accelerator = Accelerator(memory, port, enabled=True)
    accelerator.move_engine("engine", 50_000_000)
    top.clock_domains.cd_sys = ClockDomain("sys")
    top.clock_domains.cd_engine = ClockDomain("engine")
    top.comb += port.request.ready.eq(1)
    engine, status = accelerator.engine, accelerator.status.fields

    def system():
        requests = interrupts = 0
        for cycle in range(110):
            yield accelerator.command.re.eq(cycle == 20)
            requests += yield port.request.valid
            interrupts += yield accelerator.ev.done.trigger
            yield
        assert (requests, interrupts) == (3, 1)
        assert ((yield status.busy), (yield status.code)) == (0, Status.ABORTED.value)

    def work():
        yield engine["command.ready"].eq(1)
        for cycle in range(100):
            yield engine["memory.request.valid"].eq(60 <= cycle < 63)
            yield top.cd_engine.rst.eq(cycle == 90 + phase)
            yield

    run_simulation(top, {"sys": system(), "engine": work()}, {"sys": 20, "engine": 12})
