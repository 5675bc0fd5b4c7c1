"""The steps with which a program gives work to `Trees`."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from itertools import groupby

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.streams import forward, join
from litepqc.cores.engine.program import Program
from litepqc.cores.hashes.sha256 import Mark, Padder
from litepqc.cores.xmss.nodes import Node
from litepqc.cores.xmss.params import NODE_BYTES
from litepqc.cores.xmss.trees import Task, Trees

Copy = Callable[..., None]
"""A program's mover of bytes. It takes a source, any sinks, and a `count`."""


class Domain(IntEnum):
    """The number in a message's first node. Those of chains and joins are the conductor's."""

    MESSAGE = 2
    PRF = 3
    SECRET = 4


class Number:
    """A register of `size` bytes, which are given and taken with the highest first."""

    def __init__(self, m: Module, name: str, size: int) -> None:
        self.value = value = Signal(8 * size, name=name)
        self.i, self.o = stream.Signature(8).create(), stream.Signature(8).create()
        m.d.comb += [self.i.ready.eq(1), self.o.valid.eq(1), self.o.payload.eq(value[-8:])]
        with m.If(self.i.valid):
            m.d.sync += value.eq(Cat(self.i.payload, value))
        with m.Elif(self.o.ready):
            m.d.sync += value.eq(value.rotate_left(8))


class Hashing:
    """Adds steps to `program` that drive `trees` and `padder`."""

    def __init__(self, program: Program, copy: Copy, trees: Trees, padder: Padder) -> None:
        self._program, self._copy, self.trees, self.padder = program, copy, trees, padder
        self._message, self._closing = (stream.Signature(8).create() for _ in range(2))
        self._constants: dict[int, stream.Interface] = {}
        forward(program.m, padder.o, trees.message)
        program.m.d.comb += [
            trees.more.eq(padder.busy),
            padder.i.valid.eq(self._message.valid | self._closing.valid),
            padder.i.payload.eq(Cat(self._message.payload, self._closing.payload)),
            *(port.ready.eq(padder.i.ready) for port in (self._message, self._closing)),
        ]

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

    @contextmanager
    def saving_state(self, node: Node, domain: Domain) -> Generator[stream.Interface]:
        """`node` becomes the state of SHA-256 after `domain` and the seed that the steps give."""
        with self.hashing(node, Mark.PAUSE) as message:
            self.domain(domain, message)
            yield message
