"""One piece of work for a core that has only streams, and what comes of running it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from amaranth.lib import data, stream

from litepqc.cores.sim.bench import Bench, Context, Payload

Words = Mapping[str, Sequence[int]]
"""All the bits of each payload, by the name of its stream."""
Watcher = Callable[[int, int], None]
"""Told now and then how many words have moved, and how many will."""

MAX_CYCLES = 10**8
_WATCH_CYCLES = 64

_Value = TypeVar("_Value", covariant=True)


def pack(port: stream.Interface, **fields: int) -> int:
    """The word of a structure with these `fields`, and zeros in its others."""
    layout = data.Layout.cast(port.payload.shape())
    return sum(value << layout[name].offset for name, value in fields.items())


def unpack(port: stream.Interface, word: int) -> Payload:
    """The fields of a structure's `word`, as attributes."""
    layout: Any = port.payload.shape()
    return layout.from_bits(word)


@dataclass(frozen=True)
class Result(Generic[_Value]):
    """The `value` that the `words` stand for, which is None if the core says that there is none.

    `cycles` run from the offer of the first word to the taking of the last.
    """

    value: _Value | None
    cycles: int
    words: Words


@dataclass(frozen=True)
class Feed(Generic[_Value]):
    """The `inputs` for `core`, the `counts` of words that it will give, and how to `decode` them.

    Attributes:
        verdict: An output on which the core accepts or refuses its work. The other outputs then
            have their counts once for each acceptance.
        failure: A signal that is high at the end if the outputs mean nothing.
        alarm: A signal that may rise at any time, after which no more words come.
    """

    core: Any
    inputs: Words
    counts: Mapping[str, int]
    decode: Callable[[Words], _Value]
    verdict: str | None = None
    failure: str | None = None
    alarm: str | None = None

    def run(
        self,
        *,
        vcd: str | os.PathLike[str] | None = None,
        stall: float = 0,
        watcher: Watcher | None = None,
    ) -> Result[_Value]:
        """Simulates it. `vcd` and `stall` are as for `Bench`."""
        bench, failed = Bench(self.core, stall=stall), False
        for name, words in self.inputs.items():
            bench.send(getattr(self.core, name), words)
        taken = {name: bench.receive(getattr(self.core, name)) for name in self.counts}
        total = sum(map(len, self.inputs.values())) + sum(self.counts.values())

        async def until_complete(ctx: Context) -> None:
            nonlocal failed
            while not self._is_complete(taken) and not self._is_high(ctx, self.alarm):
                await ctx.tick()
                if watcher and bench.cycles % _WATCH_CYCLES == 1:
                    watcher(min(total, bench.sent + sum(map(len, taken.values()))), total)
            failed = self._is_high(ctx, self.failure or self.alarm)

        bench.add(until_complete)
        cycles = bench.run(MAX_CYCLES, vcd=vcd)
        words = {name: [_bits(each) for each in found] for name, found in taken.items()}
        has_value = not failed and self._accepted(taken)
        return Result(self.decode(words) if has_value else None, cycles, words)

    def _is_high(self, ctx: Context, signal: str | None) -> bool:
        return bool(signal and ctx.get(getattr(self.core, signal)))

    def _accepted(self, taken: Mapping[str, list[Payload]]) -> int:
        return sum(map(_bits, taken[self.verdict])) if self.verdict else 1

    def _is_complete(self, taken: Mapping[str, list[Payload]]) -> bool:
        accepted = self._accepted(taken)
        return all(
            len(taken[name]) >= (count if name == self.verdict else count * accepted)
            for name, count in self.counts.items()
        )


def _bits(payload: Payload) -> int:
    return payload if isinstance(payload, int) else payload.as_bits()
