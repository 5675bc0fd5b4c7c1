"""The steps that the engine and the lone verifier share."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from itertools import groupby

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.streams import forward, join
from litepqc.cores.engine.program import Program
from litepqc.cores.hashes.sha256 import Mark, Padder
from litepqc.cores.xmss.interface import INDEX_BYTES
from litepqc.cores.xmss.params import NODE_BYTES, ParameterSet
from litepqc.cores.xmss.trees import Node, Task, Trees


class Domain(IntEnum):
    """The number in a message's first node. Those of chains and joins are the conductor's."""

    MESSAGE = 2
    PRF = 3
    SECRET = 4


class Number:
    """A register of `size` bytes, which are given and taken with the highest first."""

    def __init__(self, m: Module, name: str, size: int = INDEX_BYTES) -> None:
        self.value = value = Signal(8 * size, name=name)
        self.i, self.o = stream.Signature(8).create(), stream.Signature(8).create()
        m.d.comb += [self.i.ready.eq(1), self.o.valid.eq(1), self.o.payload.eq(value[-8:])]
        with m.If(self.i.valid):
            m.d.sync += value.eq(Cat(self.i.payload, value))
        with m.Elif(self.o.ready):
            m.d.sync += value.eq(value.rotate_left(8))


class Hashing:
    """Adds steps to `program` that drive `trees` and `padder`. `copy` is its mover of bytes.

    Attributes:
        index: That of the signature at hand.
        layer: The one that is being worked on, whose tree and leaf follow from the index.
    """

    def __init__(
        self,
        program: Program,
        copy: Callable[..., None],
        params: ParameterSet,
        trees: Trees,
        padder: Padder,
    ) -> None:
        self._program, self._copy, self._params = program, copy, params
        self.trees, self.padder, m = trees, padder, program.m
        self.index = Number(m, "index")
        self.layer = Signal(range(params.layers), name="layer")
        self._above = Signal(params.height, name="above")  # The index, less the layers below.
        self._message, self._closing = (stream.Signature(8).create() for _ in range(2))
        self._constants: dict[int, stream.Interface] = {}
        forward(m, padder.o, trees.message)
        m.d.comb += [
            trees.more.eq(padder.busy),
            trees.tree.layer.eq(self.layer),
            trees.tree.leaf.eq(self._above[: params.tree_height]),
            trees.tree.tree.eq(self._above[params.tree_height :]),
            padder.i.valid.eq(self._message.valid | self._closing.valid),
            padder.i.payload.eq(Cat(self._message.payload, self._closing.payload)),
            *(port.ready.eq(padder.i.ready) for port in (self._message, self._closing)),
        ]

    @property
    def index_is_too_large(self) -> Value:
        return self.index.value[self._params.height :].any()

    def begin(self, task: Task, node: Value | int = 0, count: int = 1) -> None:
        self._program.send(self.trees.job, task=task, node=node, count=count)

    def do(self, task: Task) -> None:
        self.begin(task)
        self._program.wait(~self.trees.busy)

    @contextmanager
    def putting(self, node: Value | int) -> Generator[None]:
        """The steps inside give `trees` the words or bytes of `node`, and of any after it."""
        self.begin(Task.PUT, node)
        self._program.wait(~self.trees.busy)
        yield

    def get(self, node: Value | int, *sinks: stream.Interface) -> None:
        self.begin(Task.GET, node)
        self._copy(self.trees.bytes_o, *sinks, count=NODE_BYTES)

    def take_value(self) -> None:
        """That which the layer's leaf has signed: the DIGEST, or the RESULT of the layer below."""
        self.get(Mux(self.layer == 0, Node.DIGEST, Node.RESULT), self.trees.value)

    @contextmanager
    def hashing(
        self, node: Node, close: Mark | Value, earlier: Value | None = None
    ) -> Generator[stream.Interface]:
        """Hashes into `node` what the steps inside give, after any `earlier` bytes."""
        self._program.send(self.padder.start, 0 if earlier is None else earlier)
        self.begin(Task.HASH if earlier is None else Task.HASH_MORE, node)
        yield self._message
        self._program.send(self._closing, Value.cast(close))
        self._program.wait(~self.trees.busy)

    def constant(self, octets: Sequence[int], *sinks: stream.Interface) -> None:
        """Gives `sinks` these bytes. Each run of equal ones is a step."""
        for byte, run in groupby(octets):
            if byte not in self._constants:
                self._constants[byte] = join(self._program.m, [], Const(byte, 8))
            self._copy(self._constants[byte], *sinks, count=len(list(run)))

    def domain(self, domain: Domain, sink: stream.Interface) -> None:
        self.constant(domain.to_bytes(NODE_BYTES), sink)

    def index_as_node(self, sink: stream.Interface) -> None:
        self.constant(bytes(NODE_BYTES - INDEX_BYTES), sink)
        self._copy(self.index.o, sink, count=INDEX_BYTES)

    @contextmanager
    def each_layer(self) -> Generator[None]:
        program, m = self._program, self._program.m
        with program.step():
            m.d.sync += [self.layer.eq(0), self._above.eq(self.index.value)]
        with program.loop() as done:
            yield
            program.leave(done, when=self.layer == self._params.layers - 1)
            with program.step():
                m.d.sync += [self.layer.eq(self.layer + 1), self._above.eq(self.trees.tree.tree)]

    def result_is(self, other: stream.Interface) -> Value:
        """Whether the next bytes of `other` are the RESULT.

        That takes two votes, so that no single flipped bit of either says yes.
        """
        m, ours = self._program.m, self.trees.bytes_o
        differs = Signal()
        equal_bytes = Signal(range(NODE_BYTES + 1))
        differences = stream.Signature(8).create()
        m.d.comb += differences.ready.eq(1)
        with self._program.step():
            m.d.sync += [differs.eq(0), equal_bytes.eq(0)]
        with m.If(differences.valid):
            same = differences.payload == 0
            m.d.sync += [differs.eq(differs | ~same), equal_bytes.eq(equal_bytes + same)]
        self.begin(Task.GET, Node.RESULT)
        compared = join(m, [ours, other], ours.payload ^ other.payload)
        self._copy(compared, differences, count=NODE_BYTES)
        return ~differs & (equal_bytes == NODE_BYTES)
