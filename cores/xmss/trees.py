"""All of XMSS's hashing: chains, leaves, trees and messages."""

from collections.abc import Callable
from typing import Any

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import every, forward
from litepqc.cores.engine.program import Program
from litepqc.cores.hashes.sha256 import BLOCK_BYTES
from litepqc.cores.xmss.conductor import ADDRESS, Block, Conductor, Kind, Start, Verb
from litepqc.cores.xmss.digits import Digits
from litepqc.cores.xmss.lanes import Gate, Slot
from litepqc.cores.xmss.nodes import NODE, Nodes
from litepqc.cores.xmss.params import CHAINS, STEPS


class Node(enum.IntEnum):
    """Where things lie among the nodes."""

    RESULT = 0
    """A leaf or a root. The ends of the chains lie from here on, while it is made."""
    DIGEST = CHAINS
    PRF_STATE = CHAINS + 1
    """SHA-256 after [3] and PUB_SEED, with which every key and mask begins."""
    SECRET_STATE = CHAINS + 2
    """SHA-256 after [4] and SK_SEED, with which every chain's start begins."""
    PUBLIC_SEED = CHAINS + 3
    BLOCK = CHAINS + 4
    SIGNATURE = CHAINS + 6
    """A one-time signature, and then a path."""
    PATH = 2 * CHAINS + 6


class Task(enum.Enum, shape=3):
    PUT = 0
    """The words or bytes that come become `node` and those after it."""
    GET = 1
    """`count` nodes from `node` on go out, as words or bytes."""
    HASH = 2
    """`node` becomes the state of SHA-256 after the blocks of `message`."""
    HASH_MORE = 3
    """The same, from the state that `node` holds."""
    SIGN = 4
    """SIGNATURE becomes the leaf's one-time signature of `value`."""
    CLIMB = 5
    """RESULT becomes the root that SIGNATURE and PATH lead to, from `value`."""
    BUILD = 6
    """Each node of the tree goes out, straight after its two children. RESULT is the last."""
    LEAF = 7
    """RESULT becomes the leaf."""


JOB = data.StructLayout({"task": Task, "node": NODE, "count": NODE})
TREE = data.StructLayout({name: ADDRESS[name].shape for name in ("layer", "tree", "leaf")})


class Trees(wiring.Component):
    """Does one `job` at a time on trees of `height`, with a chain or a join in each of its `lanes`.

    Every chain takes all 15 steps, so no time depends on a value. Unless it `signs`, it has no
    logic for SIGN, BUILD and LEAF, which need secrets.

    Ports:
        tree: The `layer`, `tree` and `leaf` that a job is for. They must stay while it is `busy`.
        value: The bytes of the node that is signed, before each SIGN and CLIMB.
        message: Whole blocks. The job ends at a block's end, once `more` is low.
        words_i, bytes_i, words_o, bytes_o: For PUT, and for GET and BUILD.
    """

    job: stream.Interface
    tree: data.View
    value: stream.Interface
    message: stream.Interface
    more: Signal
    words_i: stream.Interface
    bytes_i: stream.Interface
    words_o: stream.Interface
    bytes_o: stream.Interface
    busy: Signal

    def __init__(self, height: int, lanes: int, *, signs: bool = True) -> None:
        self.height, self.lanes, self.signs = height, lanes, signs
        self._conductor, self._nodes = Conductor(lanes), Nodes(Node.PATH + height)
        words, octets = stream.Signature(32), stream.Signature(8)
        super().__init__(
            {
                "job": In(stream.Signature(JOB)),
                "tree": In(TREE),
                "value": In(octets),
                "message": In(octets),
                "more": In(1),
                "words_i": In(words),
                "bytes_i": In(octets),
                "words_o": Out(words),
                "bytes_o": Out(octets),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.conductor = conductor = self._conductor
        m.submodules.nodes = nodes = self._nodes
        m.submodules.digits = digits = Digits()
        wiring.connect(m, conductor.write, nodes.write)
        m.d.comb += [nodes.read.eq(conductor.read), conductor.pair.eq(nodes.pair)]
        forward(m, self.value, digits.i)
        forward(m, digits.o, conductor.digits)
        forward(m, self.words_i, nodes.words_i)
        forward(m, self.bytes_i, nodes.bytes_i)
        forward(m, nodes.words_o, self.words_o)
        forward(m, nodes.bytes_o, self.bytes_o)
        m.d.comb += self.busy.eq(~self.job.ready)
        _Steps(m, self, conductor, nodes).write()
        return m


class _Steps(Program):
    """The program of `Trees`."""

    def __init__(self, m: Module, ports: Trees, conductor: Conductor, nodes: Nodes) -> None:
        super().__init__(m)
        self._ports, self._conductor, self._nodes = ports, conductor, nodes
        self._leaf = Signal(ports.height, name="leaf")
        self._level = Signal(range(max(ports.height, 7) + 1), name="level")
        self._first = Signal(
            range(2 * CHAINS), name="first"
        )  # What the wave's first lane works on.
        self._count = Signal(range(CHAINS + 1), name="count")  # The lanes that it uses.
        self._job: Any = None

    def write(self) -> None:
        m, ports, address = self.m, self._ports, self._conductor.address
        m.d.comb += [address.layer.eq(ports.tree.layer), address.tree.eq(ports.tree.tree)]
        m.d.comb += address.leaf.eq(Mux(address.kind == Kind.TREE, 0, self._leaf))
        with self.loop():
            self._job = job = self.receive(ports.job)
            with self.when(self._is(Task.PUT)):
                self.send(self._nodes.put, job.node)
            with self.when(self._is(Task.GET)):
                self._give(job.node, job.count)
            with self.when(self._is(Task.HASH, Task.HASH_MORE)):
                self._hash()
            with self.when(self._is(Task.SIGN, Task.CLIMB, Task.BUILD, Task.LEAF)):
                self._leaves()
        self.finish()

    def _is(self, *tasks: Task) -> Value:
        secret = () if self._ports.signs else (Task.SIGN, Task.BUILD, Task.LEAF)
        return self._job.task.as_value().matches(*(task for task in tasks if task not in secret))

    def _set(self, *statements: Any) -> None:  # noqa: ANN401
        with self.step():
            self.m.d.sync += statements

    def _hash(self) -> None:
        m, ports, nodes, state = self.m, self._ports, self._nodes, self._job.node
        begun = Signal()
        self._set(begun.eq(self._is(Task.HASH_MORE)))
        with self.loop() as ended:
            self.wait(ports.message.valid | ~ports.more)
            self.leave(ended, when=~ports.message.valid)
            self.send(nodes.put, Node.BLOCK)
            filling = self.wait(every(m, ports.message, BLOCK_BYTES))
            with m.If(filling):
                forward(m, ports.message, nodes.bytes_i)
            self._scatter(Node.BLOCK, Slot.X)
            self._scatter(Node.BLOCK + 1, Slot.Y)
            self._rest(1)
            start = Start(Mux(begun, Start.NODE, Start.INITIAL))
            self._order(start=start, node=state, block=Block.X_Y, slot=Slot.X)
            self._gather(state)
            self._set(begun.eq(1))

    def _leaves(self) -> None:
        building = self._is(Task.BUILD)
        self._set(self._leaf.eq(Mux(building, 0, self._ports.tree.leaf)))
        with self.loop() as done:
            self._chains()
            self.leave(done, when=self._is(Task.SIGN))
            self._l_tree()
            self.leave(done, when=self._is(Task.LEAF))
            self._climb()
            self.leave(done, when=~building | self._leaf.all())
            self._set(self._leaf.eq(self._leaf + 1))

    def _chains(self) -> None:
        signing, climbing, first = self._is(Task.SIGN), self._is(Task.CLIMB), self._first
        gate = Gate(Mux(signing, Gate.BELOW_DIGIT, Mux(climbing, Gate.FROM_DIGIT, Gate.ALWAYS)))
        step = Signal(range(STEPS))
        self._set(self._conductor.address.kind.eq(Kind.CHAIN))

        def wave() -> None:
            with self.when(signing | climbing):
                self._scatter(Node.SIGNATURE + first, Slot.X, count=self._count, with_digits=1)
            with self.when(self._is(Task.SIGN, Task.BUILD, Task.LEAF)):
                self._scatter(Node.PUBLIC_SEED, Slot.Y, all=1)
                self._rest(2)
                self._order(node=Node.SECRET_STATE, block=Block.Y_ADDRESS, v=first)
                self._order(start=Start.LAST_RESULT, block=Block.END, slot=Slot.X)
            self._set(step.eq(0))
            with self.loop() as ended:
                self._prf(first, step, 1, Slot.X, gate=gate)
                self._prf(first, step, 0, Slot.KEY)
                self._order(start=Start.INITIAL, block=Block.ZERO_KEY)
                self._order(
                    start=Start.LAST_RESULT, block=Block.X_END, slot=Slot.X, gate=gate, w=step
                )
                self.leave(ended, when=step == STEPS - 1)
                self._set(step.eq(step + 1))
            self._gather(Mux(signing, Node.SIGNATURE, Node.RESULT) + first, self._count)

        self._in_waves(Const(CHAINS), wave)

    def _l_tree(self) -> None:
        """Each row takes the place of the one below."""
        size, level, first = Signal(range(CHAINS + 1), name="size"), self._level, self._first
        self._set(self._conductor.address.kind.eq(Kind.L_TREE), size.eq(CHAINS), level.eq(0))

        def wave() -> None:
            for child, slot in enumerate((Slot.X, Slot.Y)):
                self._scatter(2 * first + child, slot, count=self._count, apart=1)
            self._join(first)
            self._gather(first, self._count)

        with self.loop() as done:
            self._in_waves(size[1:], wave)
            with self.when(size[0]):
                self._copy(size - 1, size[1:])
            self._set(size.eq(size[1:] + size[0]), level.eq(level + 1))
            self.leave(done, when=size == 1)

    def _climb(self) -> None:
        """While a tree is built, PATH holds the left children that wait for their siblings."""
        place, level, building = (
            Signal.like(self._leaf, name="place"),
            self._level,
            self._is(Task.BUILD),
        )
        sibling, on_the_right = Node.PATH + level, place[0]
        self._set(self._conductor.address.kind.eq(Kind.TREE), place.eq(self._leaf), level.eq(0))
        with self.loop() as done:
            with self.when(building):
                self._give(Node.RESULT, 1)
            self.leave(done, when=level == self._ports.height)
            with self.when(building & ~on_the_right):
                self._copy(Node.RESULT, sibling)
                self.leave(done, when=Const(1))
            self._scatter(Mux(on_the_right, sibling, Node.RESULT), Slot.X)
            self._scatter(Mux(on_the_right, Node.RESULT, sibling), Slot.Y)
            self._join(place[1:])
            self._gather(Node.RESULT)
            self._set(place.eq(place[1:]), level.eq(level + 1))

    def _in_waves(self, total: Value, wave: Callable[[], None]) -> None:
        first, lanes = self._first, self._ports.lanes
        self._set(first.eq(0))
        with self.loop() as done:
            self._set(self._count.eq(Mux(first + lanes < total, lanes, total - first)))
            wave()
            self._set(first.eq(first + lanes))
            self.leave(done, when=first >= total)

    def _join(self, parent: Value) -> None:
        """X becomes the parent of X and Y."""
        for selector, slot in ((1, Slot.X), (2, Slot.Y), (0, Slot.KEY)):
            self._prf(self._level, parent, selector, slot)
        self._order(start=Start.INITIAL, block=Block.ONE_KEY)
        self._order(start=Start.LAST_RESULT, block=Block.X_Y)
        self._order(start=Start.LAST_RESULT, block=Block.END, slot=Slot.X)

    def _prf(self, v: Value, w: Value, selector: int, slot: Slot, **more: Any) -> None:  # noqa: ANN401
        """Selector 0 gives a key, and the others masks."""
        address = {"v": v, "w": w, "selector": selector}
        self._order(node=Node.PRF_STATE, **address, slot=slot, masking=selector != 0, **more)

    def _order(self, **fields: Any) -> None:  # noqa: ANN401
        self.send(self._conductor.orders, **fields)

    def _scatter(self, node: Value | int, slot: Slot, count: Value | int = 1, **flags: int) -> None:
        self._order(verb=Verb.SCATTER, node=node, slot=slot, count=count, **flags)

    def _rest(self, turns: int) -> None:
        """The first brings the last result to its slot. A block can begin with it after two."""
        self._scatter(0, Slot.NONE, turns)

    def _gather(self, node: Value | int, count: Value | int = 1) -> None:
        self._rest(1)
        self._order(verb=Verb.GATHER, node=node, count=count)
        self.wait(~self._conductor.busy)

    def _copy(self, source: Value | int, node: Value) -> None:
        self._scatter(source, Slot.X)
        self._gather(node)

    def _give(self, node: Value | int, count: Value | int) -> None:
        self.send(self._nodes.get, node=node, count=count)
        self.wait(~self._nodes.busy)
