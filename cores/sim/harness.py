"""Any core between two vectors of bits, through which either simulator does jobs with it.

Each port has a place of whole 32-bit words, the same in both vectors. Its first word holds the
handshake: in `i` the one that the simulator drives, and in `o` the core's. Its payload follows.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random
from typing import Any, Protocol

from amaranth import Cat, ClockDomain, Fragment, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.sim.ports import Component, Port, ports_of
from litepqc.cores.sim.waveform import name_ports

Words = Mapping[str, Sequence[int]]
"""All the bits of each payload, by the name of its port."""

RESET = "rst"
"""The clock domain's reset, which a job drives as it would any plain input."""
WORD_BITS = 32
WARY = 1 << WORD_BITS - 1

_USUAL_PAUSE = 2_500
_PATIENCE = 4
_PATTERN_CYCLES = 1_021


@dataclass(frozen=True)
class Job:
    """Queues more `inputs`, and lets each output stream give its `counts` of further words.

    It lasts until all those have moved, but for so many that may be `left` to later jobs.
    """

    inputs: Words
    counts: Mapping[str, int] = field(default_factory=dict[str, int])
    left: Mapping[str, int] = field(default_factory=dict[str, int])
    record: bool = False


@dataclass(frozen=True)
class Outcome:
    """What came of a job. No job follows one with a `fault`.

    Attributes:
        words: Those that each output stream gave meanwhile.
        seen: The vector `o` at its end.
        switches, stages: For each cycle that was recorded.
    """

    words: Words
    cycles: int
    seen: int
    fault: str | None = None
    switches: Sequence[int] = ()
    stages: Sequence[int] = ()


class Runner(Protocol):
    """A simulator of a `harness`."""

    harness: "Harness"

    def run(self, jobs: Sequence[Job], rests: Sequence[int] = (0,), seed: int = 0) -> list[Outcome]:
        """Does the jobs from power-up, with the stalls of `rests`, and masks drawn from `seed`."""
        ...


class Harness(wiring.Component):
    """The inputs that are `masks` always offer random bits, and fresh ones once those are taken.

    Attributes:
        within: If the core is only a rig around another, the attribute and submodule that hold it.
        ports: The core's, and then the `RESET`.
        places: Where each begins in the vectors, in bits.
        patience: The cycles for which the core may move no word: a few times its `longest_pause`.
        size: How many signals the core has, which decides how long a cycle takes to simulate.
    """

    clk: Signal
    i: Signal
    o: Signal

    def __init__(self, core: Component, masks: Collection[str] = (), within: str = "") -> None:
        self.core, self.masks, self.within = core, masks, within
        self._domain: Any = ClockDomain("sync")
        self._fragment: Any = Fragment.get(core, None)
        self.ports = ports_of(core)
        if RESET in self.ports or "sync" in self._fragment.domains:
            raise ValueError(
                f"the core must leave the domain `sync` to its user, and have no port `{RESET}`: "
                "the simulator gives it its clock and its reset"
            )
        self.ports |= {RESET: Port(RESET, True, self._domain.rst)}
        self.patience = _PATIENCE * getattr(core, "longest_pause", _USUAL_PAUSE) + 16
        driven = list(_driven(self._fragment, ()))
        self.size = len(driven)
        self._states = [(path, each) for path, each in driven if _is_state(each)]

        sizes = (1 + payload_words(port) for port in self.ports.values())
        *places, self._end = (WORD_BITS * words for words in accumulate(sizes, initial=0))
        self.places = dict(zip(self.ports, places, strict=True))
        width = self._end + sum(len(state) for _, state in self._states)
        super().__init__({"clk": In(1), "i": In(self._end), "o": Out(width)})
        self.clk = self._domain.clk
        self.i, self.o = Signal(self._end, name=""), Signal(width, name="")  # No waveform has them.

    def elaborate(self, platform: object) -> Module:
        m: Any = Module()
        m.domains.sync, m.submodules.core = self._domain, self._fragment
        name_ports(m, getattr(self.core, self.within) if self.within else self.core)
        for name, port in self.ports.items():
            place, payload = self.places[name], Value.cast(port.payload)
            ours, theirs = (port.valid, port.ready) if port.is_input else (port.ready, port.valid)
            if ours is not None:
                m.d.comb += ours.eq(self.i[place])
            m.d.comb += self.o[place].eq(1 if theirs is None else theirs)
            bits = slice(place + WORD_BITS, place + WORD_BITS + port.width)
            m.d.comb += payload.eq(self.i[bits]) if port.is_input else self.o[bits].eq(payload)
        m.d.comb += self.o[self._end :].eq(Cat(state for _, state in self._states))
        return m

    def rests(
        self, shares: Mapping[str, float], random: Random, *, wary: bool = False
    ) -> list[int]:
        """A pattern of cycles that repeats. Bit k of each says that port k stalls then.

        If they are `WARY`, no output is ready until it is valid, as the rules of streams allow.
        """
        if wrong := [share for share in shares.values() if not 0 <= share < 1]:
            raise ValueError(f"stall must be a probability below 1, not {wrong[0]}")
        ports = list(self.ports.values())
        # A stream that cannot be held up would lose words if an output were.
        drops = any(port.is_input and port.is_stream and port.ready is None for port in ports)
        stalling = [
            (1 << k, share)
            for k, port in enumerate(ports[: WORD_BITS - 1])
            if (share := shares.get(port.name)) and (port.is_input or not drops)
            if (port.valid if port.is_input else port.ready) is not None
        ]
        cycles = range(_PATTERN_CYCLES - 1 if stalling else 0)
        pattern = [sum(bit for bit, p in stalling if random.random() < p) for _ in cycles]
        return [resting | WARY * (wary and not drops) for resting in (*pattern, 0)]

    def payload(self, seen: int, name: str) -> int:
        return seen >> self.places[name] + WORD_BITS & (1 << self.ports[name].width) - 1

    def handshake(self, seen: int, name: str) -> bool:
        return bool(seen >> self.places[name] & 1)

    def stopped(self, seen: int, due: Mapping[str, int]) -> str:
        """Says where the core waits, from the words that are still `due` on each port."""
        waits = [
            f"`{name}` {'takes' if self.ports[name].is_input else 'gives'} none of {count} more"
            for name, count in due.items()
            if count > 0
        ]
        waits += [
            f"`{name}` offers a word that is not due"
            for name, port in self.ports.items()
            if not port.is_input and port.valid is not None
            if due[name] <= 0 and self.handshake(seen, name)
        ]
        states, seen = list[str](), seen >> self._end
        for path, state in self._states:
            seen, number = divmod(seen, 2 ** len(state))
            states.append(f"{'.'.join(path) or 'the core'} is in {_state_name(state, number)}")
        return (
            f"the core has stopped, and moved no word for {self.patience:,} cycles: "
            f"{', '.join(waits)}{'; ' * bool(states)}{', '.join(states)}. If it is only slow, "
            "set its attribute `longest_pause` to the cycles that it may take between two words"
        )


def withdrawn(name: str) -> str:
    return f"`{name}` changed or withdrew a word that was waiting to be taken"


def payload_words(port: Port) -> int:
    return max(1, ceil_div(port.width, WORD_BITS))


def _driven(fragment: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:  # noqa: ANN401
    for statements in fragment.statements.values():
        yield from ((path, signal) for signal in statements._lhs_signals())
    for k, (part, name, _) in enumerate(fragment.subfragments):
        yield from _driven(part, (*path, name or str(k)))


def _is_state(signal: Signal) -> bool:
    return signal.name.endswith("_state") and signal.decoder is not None


def _state_name(state: Any, number: int) -> str:  # noqa: ANN401
    try:
        return state.decoder(number).rpartition("/")[0]
    except KeyError:
        return f"no state, but {number}"
