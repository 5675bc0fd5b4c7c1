"""The queues between two clocks, in Migen's simulator. The SoC's tests have the whole crossing."""

import random

import pytest
from migen import run_simulation

from litepqc.soc.peripherals.crossing import CrossingQueue, Handover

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
