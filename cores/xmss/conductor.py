"""Turns orders into the cycles of the lanes' bus."""

from typing import Any

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import delayed, fires
from litepqc.cores.hashes.sha256 import PAIR, ROUNDS, TURNS, initial_pair, round_constant
from litepqc.cores.xmss.lanes import BUS, Gate, Lanes, Slot
from litepqc.cores.xmss.nodes import NODE, PAIR_PLACE
from litepqc.cores.xmss.params import CHAINS


class Verb(enum.Enum, shape=2):
    COMPRESS = 0
    SCATTER = 1
    """The first `count` lanes get a node each, and a digit if `with_digits`. Or `all` get one."""
    GATHER = 2
    """The X of the first `count` lanes become nodes. The order before must be to scatter."""


class Start(enum.Enum, shape=2):
    """The state with which a compression begins."""

    NODE = 0
    INITIAL = 1
    LAST_RESULT = 2


class Block(enum.Enum, shape=3):
    """Its two halves. The END of a message of three or four nodes is its padding."""

    ADDRESS_END = 0
    ZERO_KEY = 1
    ONE_KEY = 2
    X_END = 3
    X_Y = 4
    Y_ADDRESS = 5
    END = 6


class Kind(enum.Enum, shape=2):
    """The type of an address."""

    CHAIN = 0
    L_TREE = 1
    TREE = 2


MOST_HEIGHT = 20
"""Of one tree."""
ADDRESS = data.StructLayout({"layer": 4, "tree": 55, "kind": Kind, "leaf": MOST_HEIGHT})
"""Its first five words. Each order has the other three."""

ORDER = data.StructLayout(
    {
        "verb": Verb,
        "node": NODE,
        # For a compression. The lane's number is added to `v` in a chain, and otherwise to `w`.
        "start": Start,
        "block": Block,
        "v": range(CHAINS),
        "w": MOST_HEIGHT,
        "selector": 2,
        # For moving nodes, which lie side by side, or else two `apart`.
        "count": range(CHAINS + 1),
        "apart": 1,
        "all": 1,
        "with_digits": 1,
        # Where the result goes. It is added to what is there if `masking`. `w` is the gate's step.
        "slot": Slot,
        "masking": 1,
        "gate": Gate,
    }
)


class Conductor(wiring.Component):
    """Has `lanes` carry out `orders` back to back: 68 cycles to compress, and 4 to move a node.

    A result reaches its slot while the next order begins.

    Ports:
        address: It must stay as it is while a compression uses it.
        digits: They must be there when they are needed.
        read, pair, write: For the `Nodes`.
        busy: High until the last order has ended, and its nodes are written.
    """

    orders: stream.Interface
    address: data.View
    digits: stream.Interface
    read: data.View
    pair: data.View
    write: stream.Interface
    busy: Signal

    def __init__(self, lanes: int) -> None:
        self._lanes = Lanes(lanes)
        write = data.StructLayout({"place": PAIR_PLACE, "pair": PAIR})
        super().__init__(
            {
                "orders": In(stream.Signature(ORDER)),
                "address": In(ADDRESS),
                "digits": In(stream.Signature(4)),
                "read": Out(PAIR_PLACE),
                "pair": In(PAIR),
                "write": Out(stream.Signature(write, always_ready=True)),
                "busy": Out(1),
            }
        )
        self._order: Any = Signal(ORDER, name="order")
        self._cycle = Signal(range(TURNS + ROUNDS), name="cycle")  # Of a block, or of a node.
        self._lane = Signal(range(CHAINS), name="lane")
        self._running = Signal(name="running")
        self._compressing = self._order.verb == Verb.COMPRESS

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.lanes = lanes = self._lanes
        # The fields of `now` reach the bus in the next cycle, beside the pair that is read now.
        # Those of `next_` are a cycle later still.
        now: Any = Signal(BUS, name="now")
        next_: Any = Signal(BUS, name="next")
        bus = Signal(BUS, init={"control": {"turning": 1}})
        later = Signal(BUS)
        m.d.sync += [later.eq(next_), bus.eq(now.as_value() | later.as_value())]
        from_node = Signal()
        m.d.sync += from_node.eq(now.control.turning & (self._order.start == Start.NODE))
        m.d.comb += lanes.bus.eq(bus)
        with m.If(from_node):
            m.d.comb += lanes.bus.entering.eq(self.pair)

        ends = self._count(m)
        self._turn(m, now, next_, ends)
        self._feed(m, now, next_)
        self._gather(m, now, next_)
        return m

    def _count(self, m: Module) -> Value:
        """Returns whether a block or a node ends in this cycle."""
        order, cycle, lane = self._order, self._cycle, self._lane
        ends = self._running & (cycle == Mux(self._compressing, TURNS + ROUNDS - 1, TURNS - 1))
        last = self._compressing | (order.count == 1)
        hands_on = ends & last & (order.verb != Verb.GATHER)
        m.d.comb += self.orders.ready.eq(~self.busy | hands_on)
        with m.If(self._running):
            m.d.sync += cycle.eq(cycle + 1)
        with m.If(ends):
            m.d.sync += [cycle.eq(0), lane.eq(lane + 1), self._running.eq(~last)]
            m.d.sync += [
                order.count.eq(order.count - 1),
                order.node.eq(order.node + 1 + order.apart),
            ]
        with m.If(fires(self.orders)):
            m.d.sync += [order.eq(self.orders.payload), lane.eq(0), self._running.eq(1)]
        return ends

    def _turn(self, m: Module, now: Any, next_: Any, ends: Value) -> None:  # noqa: ANN401 - views
        """Brings a state in, and the result of the order before out to its slot."""
        order, turn = self._order, self._cycle[:2]
        owed: Any = Signal(BUS, name="owed")
        with m.If(ends):
            m.d.sync += [
                *(owed[name].eq(order[name]) for name in ("masking", "gate")),
                owed.write.slot.eq(order.slot),
                owed.step.eq(order.w),
                owed.lane.eq(self._lane),
                owed.all.eq(order.all | self._compressing),
            ]

        m.d.comb += self.read.eq(Cat(turn, order.node))
        with m.If(self._running & (self._cycle < TURNS) & (order.verb != Verb.GATHER)):
            m.d.comb += [
                now.control.turning.eq(1),
                now.control.chaining.eq(order.start == Start.LAST_RESULT),
                now.control.bare.eq(~self._compressing),
                now.entering.eq(Mux(order.start == Start.INITIAL, initial_pair(turn), 0)),
                next_.eq(owed),
                next_.write.turn.eq(turn),
            ]
            with m.If(owed.masking):
                m.d.comb += now.read.eq(next_.write)

        # A digit goes to its lane with that lane's node.
        m.d.comb += self.digits.ready.eq(ends & order.with_digits)
        with m.If(ends):
            m.d.sync += [owed.new_digit.eq(order.with_digits), owed.digit.eq(self.digits.payload)]

    def _feed(self, m: Module, now: Any, next_: Any) -> None:  # noqa: ANN401
        """Gives the lanes the block's words and the round constants."""
        order, address, cycle = self._order, self.address, self._cycle
        compressing, second, word = self._running & self._compressing, cycle[3], cycle[:3]
        constant = round_constant(cycle[:6])
        m.d.comb += [
            now.control.rounding.eq(compressing & (cycle >= TURNS)),
            next_.control.expanding.eq(compressing & (cycle >= 16)),
            next_.control.constant.eq(delayed(m, Mux(compressing, constant, 0))),
        ]

        def slot(which: Slot) -> None:
            m.d.comb += [now.read.slot.eq(which), now.read.turn.eq(~word[:2])]
            m.d.comb += [next_.from_slot.eq(1), next_.half.eq(word[2])]

        def words(first: int, last: int) -> None:
            m.d.comb += next_.word.eq(Mux(word == 0, first, 0) | Mux(word == 7, last, 0))

        def the_address() -> None:
            tree, kind = address.tree, address.kind.as_value()
            parts = address.layer, tree[32:], tree[:32], kind, address.leaf, order.v, order.w
            m.d.comb += next_.word.eq(Array([*parts, order.selector])[word])
            m.d.comb += next_.numbered.eq(word == Mux(address.kind == Kind.CHAIN, 5, 6))

        halves = {
            Block.ADDRESS_END: (the_address, lambda: words(1 << 31, 3 * 256)),
            Block.ZERO_KEY: (lambda: words(0, 0), lambda: slot(Slot.KEY)),
            Block.ONE_KEY: (lambda: words(0, 1), lambda: slot(Slot.KEY)),
            Block.X_END: (lambda: slot(Slot.X), lambda: words(1 << 31, 3 * 256)),
            Block.X_Y: (lambda: slot(Slot.X), lambda: slot(Slot.Y)),
            Block.Y_ADDRESS: (lambda: slot(Slot.Y), the_address),
            Block.END: (lambda: words(1 << 31, 0), lambda: words(0, 4 * 256)),
        }
        with m.If(compressing & (cycle < 16)), m.Switch(order.block):
            for block, (first_half, second_half) in halves.items():
                with m.Case(block):
                    with m.If(second):
                        second_half()
                    with m.Else():
                        first_half()

    def _gather(self, m: Module, now: Any, next_: Any) -> None:  # noqa: ANN401
        fetching = self._running & (self._order.verb == Verb.GATHER)
        with m.If(fetching):
            m.d.comb += [now.read.slot.eq(Slot.X), now.read.turn.eq(self._cycle)]
            m.d.comb += [next_.fetch.eq(1), next_.lane.eq(self._lane)]
        under_way = Signal(2 + self._lanes.latency)
        m.d.sync += under_way.eq(Cat(fetching, under_way))
        m.d.comb += [
            self.write.valid.eq(under_way[-1]),
            self.write.payload.place.eq(delayed(m, self.read, len(under_way))),
            self.write.payload.pair.eq(self._lanes.fetched),
            self.busy.eq(self._running | under_way.any()),
        ]
