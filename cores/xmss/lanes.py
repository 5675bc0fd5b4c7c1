"""Compressors in lock step, each with a few nodes of its own."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, enum, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of, ceil_div
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import delayed
from litepqc.cores.hashes.sha256 import CONTROL, PAIR, TURNS, Compressor
from litepqc.cores.xmss.params import CHAINS

_GROUP = 5  # Lanes that one register of the bus can drive in a cycle.


class Slot(enum.Enum, shape=2):
    NONE = 0
    X = 1
    Y = 2
    KEY = 3


class Gate(enum.Enum, shape=2):
    """In which steps of its chain a lane keeps a result."""

    ALWAYS = 0
    BELOW_DIGIT = 1
    FROM_DIGIT = 2


PLACE = data.StructLayout({"turn": range(TURNS), "slot": Slot})
BUS = data.StructLayout(
    {
        "control": CONTROL,
        "entering": PAIR,
        # The block's word is `word`, plus the lane's number if `numbered`, or one `half` of a pair.
        "word": 32,
        "numbered": 1,
        "from_slot": 1,
        "half": 1,
        # A pair is there a cycle after it is `read`, and a result a cycle after it has left.
        "read": PLACE,
        "write": PLACE,
        "masking": 1,
        "gate": Gate,
        "step": 4,
        # These are for one `lane`, and so is a write unless it is for `all`.
        "lane": range(CHAINS),
        "all": 1,
        "fetch": 1,
        "new_digit": 1,
        "digit": 4,
    }
)


class Lanes(wiring.Component):
    """`count` lanes, which all do as the `bus` says.

    The bus passes from one group of lanes to the next, a cycle later, and so does the pair that it
    fetches. So no wire is long, and the pair is on `fetched` after the same `latency` for any lane.
    """

    bus: data.View
    fetched: data.View

    def __init__(self, count: int) -> None:
        if not 1 <= count <= CHAINS:
            raise ValueError(f"lanes must be from 1 to {CHAINS}, not {count}")
        self.count, self.latency = count, ceil_div(count, _GROUP) + 1
        super().__init__({"bus": In(BUS), "fetched": Out(PAIR)})

    def elaborate(self, platform: object) -> Module:
        m, bus, fetched = Module(), self.bus, list[Value]()
        for first in range(0, self.count, _GROUP):
            earlier, bus = bus, Signal(BUS, name=f"bus_{first}", init={"control": {"turning": 1}})
            m.d.sync += bus.eq(earlier)
            numbers = range(first, min(first + _GROUP, self.count))
            fetched = [delayed(m, any_of([*fetched, *(self._lane(m, k, bus) for k in numbers)]))]
        m.d.comb += self.fetched.eq(fetched[0])
        return m

    def _lane(self, m: Module, number: int, bus: Any) -> Value:  # noqa: ANN401 - a view
        """Returns the pair that is fetched from it, or zeros."""
        m.submodules[f"compressor_{number}"] = compressor = Compressor()
        m.submodules[f"slots_{number}"] = slots = ram(PAIR.size, 2**PLACE.size, zero_in_reset=True)
        read, write = slots.read_port(), slots.write_port()
        chosen, digit = bus.lane == number, Signal(4, name=f"digit_{number}")
        with m.If(chosen & bus.new_digit):
            m.d.sync += digit.eq(bus.digit)

        passes = bus.gate.as_value() != Mux(bus.step < digit, Gate.FROM_DIGIT, Gate.BELOW_DIGIT)
        result = delayed(m, compressor.leaving.as_value())
        word = Cat((bus.word + Mux(bus.numbered, number, 0))[:7], bus.word[7:])  # Below CHAINS.
        m.d.comb += [
            compressor.control.eq(bus.control),
            compressor.entering.eq(bus.entering),
            compressor.word.eq(Mux(bus.from_slot, read.data.word_select(bus.half, 32), word)),
            read.addr.eq(bus.read),
            write.en.eq((chosen | bus.all) & passes),
            write.addr.eq(bus.write),
            write.data.eq(result ^ Mux(bus.masking, read.data, 0)),
        ]
        return Mux(chosen & bus.fetch, read.data, 0)
