"""The steps that the engine and the lone verifier share: those that depend on an index."""

from collections.abc import Generator
from contextlib import contextmanager

from amaranth import Mux, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.streams import join
from litepqc.cores.engine.program import Program
from litepqc.cores.hashes.sha256 import Padder
from litepqc.cores.xmss.hashing import Copy, Hashing, Number
from litepqc.cores.xmss.interface import INDEX_BYTES
from litepqc.cores.xmss.nodes import Node
from litepqc.cores.xmss.params import NODE_BYTES, ParameterSet
from litepqc.cores.xmss.trees import Task, Trees


class Layers(Hashing):
    """It takes `trees` through the layers of one signature.

    Attributes:
        index: That of the signature at hand.
        layer: The one that is being worked on, whose tree and leaf follow from the index.
    """

    def __init__(
        self, program: Program, copy: Copy, params: ParameterSet, trees: Trees, padder: Padder
    ) -> None:
        super().__init__(program, copy, trees, padder)
        self._params, self.index = params, Number(program.m, "index", INDEX_BYTES)
        self.layer = Signal(range(params.layers), name="layer")
        self._above = Signal(params.height, name="above")  # The index, less the layers below.
        program.m.d.comb += [
            trees.tree.layer.eq(self.layer),
            trees.tree.leaf.eq(self._above[: params.tree_height]),
            trees.tree.tree.eq(self._above[params.tree_height :]),
        ]

    @property
    def index_is_too_large(self) -> Value:
        return self.index.value[self._params.height :].any()

    def take_value(self) -> None:
        """That which the layer's leaf has signed: the DIGEST, or the RESULT of the layer below."""
        self.get(Mux(self.layer == 0, Node.DIGEST, Node.RESULT), self.trees.value)

    def index_as_node(self, sink: stream.Interface) -> None:
        self.constant(bytes(NODE_BYTES - INDEX_BYTES), sink)
        self._copy(self.index.o, sink, count=INDEX_BYTES)

    @contextmanager
    def each_layer(self) -> Generator[None]:
        program = self._program
        program.assign(self.layer.eq(0), self._above.eq(self.index.value))
        with program.loop() as done:
            yield
            program.leave(done, when=self.layer == self._params.layers - 1)
            program.assign(self.layer.eq(self.layer + 1), self._above.eq(self.trees.tree.tree))

    def result_is(self, other: stream.Interface) -> Value:
        """Whether the next bytes of `other` are the RESULT.

        That takes two votes, so that no single flipped bit of either says yes.
        """
        m, ours = self._program.m, self.trees.bytes_o
        differs = Signal()
        equal_bytes = Signal(range(NODE_BYTES + 1))
        differences = stream.Signature(8).create()
        m.d.comb += differences.ready.eq(1)
        self._program.assign(differs.eq(0), equal_bytes.eq(0))
        with m.If(differences.valid):
            same = differences.payload == 0
            m.d.sync += [differs.eq(differs | ~same), equal_bytes.eq(equal_bytes + same)]
        self.begin(Task.GET, Node.RESULT)
        compared = join(m, [ours, other], ours.payload ^ other.payload)
        self._copy(compared, differences, count=NODE_BYTES)
        return ~differs & (equal_bytes == NODE_BYTES)
