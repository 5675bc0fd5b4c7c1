"""All of XMSS's hashing: chains, leaves, trees and messages."""

from collections.abc import Callable, Collection
from typing import Any

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import every, forward
from litepqc.cores.hashes.sha256 import BLOCK_BYTES
from litepqc.cores.xmss.conductor import ADDRESS, Block, Conductor, Kind, Start
from litepqc.cores.xmss.digits import Digits
from litepqc.cores.xmss.lanes import Gate, Slot
from litepqc.cores.xmss.nodes import NODE, Node, Nodes
from litepqc.cores.xmss.orders import Orders
from litepqc.cores.xmss.params import CHAINS, STEPS


class Task(enum.Enum, shape=4):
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
    CHAIN = 8
    """RESULT goes from position `start` to position `stop` of the leaf's chain number `node`."""


POSITION = range(STEPS + 1)
JOB = data.StructLayout(
    {"task": Task, "node": NODE, "count": NODE, "start": POSITION, "stop": POSITION}
)
TREE = data.StructLayout({name: ADDRESS[name].shape for name in ("layer", "tree", "leaf")})


class Trees(wiring.Component):
    """Does one `job` at a time on trees of `height`, with a chain or a join in each of its `lanes`.

    It can always move and hash nodes, and has logic for any other `tasks` only if they are named.
    Each chain of a leaf takes all 15 steps, so no time depends on a value.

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

    def __init__(self, height: int, lanes: int, tasks: Collection[Task] = ()) -> None:
        self.height, self.lanes = height, lanes
        self.tasks = {Task.PUT, Task.GET, Task.HASH, Task.HASH_MORE, *tasks}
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


class _Steps(Orders):
    """The program of `Trees`."""

    def __init__(self, m: Module, ports: Trees, conductor: Conductor, nodes: Nodes) -> None:
        super().__init__(m, conductor, nodes)
        self._ports = ports
        self._leaf = Signal(ports.height, name="leaf")
        self._place = Signal(ports.height, name="place")  # Of a node above it, in its row.
        self._level = Signal(range(max(ports.height, 7) + 1), name="level")
        self._first = Signal(range(2 * CHAINS), name="first")  # The work of a wave's first lane.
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
                self.give(job.node, job.count)
            with self.when(self._is(Task.HASH, Task.HASH_MORE)):
                self._hash()
            with self.when(self._is(Task.SIGN, Task.CLIMB, Task.BUILD, Task.LEAF)):
                self._leaves()
            if Task.CHAIN in ports.tasks:
                with self.when(self._is(Task.CHAIN)):
                    self._one_chain()
        self.finish()

    def _is(self, *tasks: Task) -> Value:
        return self._job.task.as_value().matches(*(t for t in tasks if t in self._ports.tasks))

    def _hash(self) -> None:
        """Each block's bytes come while the one before is compressed."""
        m, ports, nodes, state = self.m, self._ports, self._nodes, self._job.node
        begun = Signal()
        start = Start(Mux(begun | self._is(Task.HASH_MORE), Start.NODE, Start.INITIAL))
        self.assign(begun.eq(0))
        with self.loop() as ended:
            self.wait(ports.message.valid | ~ports.more)
            self.leave(ended, when=~ports.message.valid)
            self.send(nodes.put, Node.BLOCK)
            filling = self.wait(every(m, ports.message, BLOCK_BYTES))
            with m.If(filling):
                forward(m, ports.message, nodes.bytes_i)
            with self.when(begun):
                self.gather(state)
            self.scatter(Node.BLOCK, Slot.X)
            self.scatter(Node.BLOCK + 1, Slot.Y)
            self.rest(1)
            self.order(start=start, node=state, block=Block.X_Y, slot=Slot.X)
            self.assign(begun.eq(1))
        with self.when(begun):
            self.gather(state)

    def _leaves(self) -> None:
        building = self._is(Task.BUILD)
        self.assign(self._leaf.eq(Mux(building, 0, self._ports.tree.leaf)))
        with self.loop() as done:
            self._chains()
            self.leave(done, when=self._is(Task.SIGN))
            self._l_tree()
            self.assign(
                self._conductor.address.kind.eq(Kind.TREE),
                self._place.eq(self._leaf),
                self._level.eq(0),
            )
            with self.when(self._is(Task.CLIMB)):
                self._follow_path()
            self.leave(done, when=~building)
            self._give_finished_nodes()
            self.leave(done, when=self._leaf.all())
            self.assign(self._leaf.eq(self._leaf + 1))

    def _chains(self) -> None:
        signing, climbing, first = self._is(Task.SIGN), self._is(Task.CLIMB), self._first
        gate = Gate(Mux(signing, Gate.BELOW_DIGIT, Mux(climbing, Gate.FROM_DIGIT, Gate.ALWAYS)))
        step = Signal(range(STEPS))
        self.assign(self._conductor.address.kind.eq(Kind.CHAIN))

        def wave() -> None:
            with self.when(signing | climbing):
                self.scatter(Node.SIGNATURE + first, Slot.X, count=self._count, with_digits=1)
            with self.when(self._is(Task.SIGN, Task.BUILD, Task.LEAF)):
                self.scatter(Node.PUBLIC_SEED, Slot.Y, all=1)
                self.rest(2)
                self.order(node=Node.SECRET_STATE, block=Block.Y_ADDRESS, v=first)
                self.order(start=Start.LAST_RESULT, block=Block.END, slot=Slot.X)
            self.assign(step.eq(0))
            with self.loop() as ended:
                self.chain_step(first, step, gate)
                self.leave(ended, when=step == STEPS - 1)
                self.assign(step.eq(step + 1))
            self.gather(Mux(signing, Node.SIGNATURE, Node.RESULT) + first, self._count)

        self._in_waves(Const(CHAINS), wave)

    def _one_chain(self) -> None:
        job, step = self._job, Signal(POSITION)
        self.assign(self._conductor.address.kind.eq(Kind.CHAIN), step.eq(job.start))
        self.assign(self._leaf.eq(self._ports.tree.leaf))
        self.scatter(Node.RESULT, Slot.X)
        with self.loop() as ended:
            self.leave(ended, when=step >= job.stop)
            self.chain_step(job.node, step, Gate.ALWAYS)
            self.assign(step.eq(step + 1))
        self.gather(Node.RESULT)

    def _l_tree(self) -> None:
        """Each row takes the place of the one below."""
        size, level, first = Signal(range(CHAINS + 1), name="size"), self._level, self._first
        self.assign(self._conductor.address.kind.eq(Kind.L_TREE), size.eq(CHAINS), level.eq(0))

        def wave() -> None:
            for child, slot in enumerate((Slot.X, Slot.Y)):
                self.scatter(2 * first + child, slot, count=self._count, apart=1)
            self.join(level, first, Slot.X)
            self.gather(first, self._count)

        with self.loop() as done:
            self._in_waves(size[1:], wave)
            with self.when(size[0]):
                self.copy(size - 1, size[1:])
            self.assign(size.eq(size[1:] + size[0]), level.eq(level + 1))
            self.leave(done, when=size == 1)

    def _follow_path(self) -> None:
        """The node on the way stays in the first lane, on the side that it is of its parent."""
        place, level = self._place, self._level

        def side(is_right: Value) -> Any:  # noqa: ANN401 - a view of a `Slot`
            return Slot(Mux(is_right, Slot.Y, Slot.X))

        self.scatter(Node.RESULT, side(place[0]))
        with self.loop() as done:
            self.scatter(Node.PATH + level, side(~place[0]))
            self.join(level, place[1:], side(place[1:2].any()))
            self.assign(place.eq(place[1:]), level.eq(level + 1))
            self.leave(done, when=level == self._ports.height)
        self.gather(Node.RESULT)

    def _give_finished_nodes(self) -> None:
        """A leaf, and each node that it completes. PATH holds left children for their siblings."""
        place, level = self._place, self._level
        with self.loop() as done:
            self.give(Node.RESULT, 1)
            self.leave(done, when=~place[0])
            self.scatter(Node.PATH + level, Slot.X)
            self.scatter(Node.RESULT, Slot.Y)
            self.join(level, place[1:], Slot.X)
            self.gather(Node.RESULT)
            self.assign(place.eq(place[1:]), level.eq(level + 1))
        with self.when(level != self._ports.height):
            self.copy(Node.RESULT, Node.PATH + level)

    def _in_waves(self, total: Value, wave: Callable[[], None]) -> None:
        first, lanes = self._first, self._ports.lanes
        self.assign(first.eq(0))
        with self.loop() as done:
            self.assign(self._count.eq(Mux(first + lanes < total, lanes, total - first)))
            wave()
            self.assign(first.eq(first + lanes))
            self.leave(done, when=first >= total)
