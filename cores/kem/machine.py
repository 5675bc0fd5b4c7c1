"""The units that all operations share, and the steps that drive them."""

from collections.abc import Generator
from contextlib import contextmanager

from amaranth import Const, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.utils import exact_log2

from litepqc.cores.dma import Arbiter, Reader, Writer
from litepqc.cores.kem.hasher import Hasher
from litepqc.cores.kem.interface import COMMAND, MemoryMap, Status
from litepqc.cores.kem.mover import Mover
from litepqc.cores.kem.program import Exits, Program
from litepqc.cores.kem.store import Store
from litepqc.cores.niederreiter.error_vector import ErrorVector
from litepqc.cores.niederreiter.private_key import PrivateKey
from litepqc.cores.params import HASH_BYTES, SEED_BYTES
from litepqc.cores.scratch import Scratch
from litepqc.cores.streams import Pack, forward, join


class Machine(Program):
    """A program, with the hardware that it runs on.

    The store begins with the secret key in its standard layout. The random generator's state and
    room for one hash follow, in space that the block RAMs of a standard key have to spare.
    """

    def __init__(self, m: Module, memory: MemoryMap) -> None:
        super().__init__(m)
        code, profile = memory.code, memory.profile
        self.memory, self.code, self.profile = memory, code, profile

        self.command = Signal(COMMAND)
        self.status = Signal(Status)
        self.attempts = Signal(16)
        self.has_key = Signal()
        self.seeded = Signal()

        self.secret_key = range(code.secret_key_bytes)
        self.random_state = range(self.secret_key.stop, self.secret_key.stop + SEED_BYTES)
        self.saved_hash = range(self.random_state.stop, self.random_state.stop + HASH_BYTES)

        m.submodules.store = self.store = Store(self.saved_hash.stop)
        m.submodules.hasher = self.hasher = Hasher(code.n // 8 % 4, serial=profile.serial_keccak)
        m.submodules.error = self.error = ErrorVector(code)
        m.submodules.key = self.key = PrivateKey(code, profile)

        self.scratch = Scratch(code.q // 2) if profile.shared_rams else None

        port = (memory.address_width, profile.port_width)
        m.submodules.reader = self.reader = Reader(*port)
        m.submodules.writer = self.writer = Writer(*port)
        m.submodules.arbiter = self.arbiter = Arbiter(*port, clients=4)
        writes, reads, self.public_key_port, self.record_port = self.arbiter.clients
        wiring.connect(m, self.writer.memory, writes)
        wiring.connect(m, self.reader.memory, reads)

        self.zeros = join(m, [], Const(0, 8))
        self._mover = Mover(self)
        self._refusals: Exits = []

    @contextmanager
    def operation(self) -> Generator[None]:
        """The steps that `refuse` cuts short."""
        with self.step():
            self.m.d.sync += [self.status.eq(Status.OK), self.attempts.eq(0)]
        with self.block() as self._refusals:
            yield

    def refuse(self, status: Status, *, when: Value) -> None:
        leaving = self.leave(self._refusals, when=when)
        with self.m.If(leaving):
            self.m.d.sync += self.status.eq(status)

    def count_attempt(self) -> None:
        with self.step():
            self.m.d.sync += self.attempts.eq(self.attempts + 1)

    def copy(self, source: stream.Interface, *sinks: stream.Interface, count: Value | int) -> None:
        """Gives each of `sinks` the next `count` bytes of `source`."""
        self._mover.copy(source, sinks, count)

    def save(self, source: stream.Interface, place: range, *sinks: stream.Interface) -> None:
        """Fills a `place` in the store from `source`, and gives `sinks` the same bytes."""
        self.send(self.store.seek, address=place.start, read=0)
        self.copy(source, self.store.i, *sinks, count=len(place))

    def recall(self, place: range, *sinks: stream.Interface) -> None:
        """Gives `sinks` the bytes of a `place` in the store."""
        self.send(self.store.seek, address=place.start, read=1)
        self.copy(self.store.o, *sinks, count=len(place))

    def recall_elements(self, place: range, sink: stream.Interface) -> None:
        """Gives `sink` the field elements of a `place` in the store, the last one first."""
        self.send(self.store.seek, address=place[-1], read=1, backwards=1)
        self.copy(self.store.o, self.as_elements(sink, high_first=True), count=len(place))

    def recall_error(self, sink: stream.Interface) -> None:
        self.send(self.error.read)
        self.copy(self.error.o, sink, count=self.code.n // 8)

    def as_elements(self, sink: stream.Interface, *, high_first: bool = False) -> stream.Interface:
        """A byte stream that gives `sink` a field element for every two bytes."""
        pairs = Pack(8, 2)
        self.m.submodules += pairs
        forward(self.m, pairs.o, sink)
        if high_first:
            self.m.d.comb += sink.payload.eq(pairs.o.payload.rotate_left(8))
        return pairs.i

    def word_address(self, address: Value) -> Value:
        return address[exact_log2(self.memory.word_bytes) :][: self.memory.address_width]

    def open_input(self, address: Value, size: Value | int) -> None:
        """Has `reader` fetch the `size` bytes at `address`."""
        words = (size + (self.memory.word_bytes - 1)) >> exact_log2(self.memory.word_bytes)
        self.send(self.reader.start, address=self.word_address(address), count=words)

    def open_output(self) -> None:
        """Points `writer` at the command's `output`."""
        self.send(self.writer.start, self.word_address(self.command.output))

    def close_buffers(self) -> None:
        """Drops unused input, and waits until all output is in memory."""
        self.send(self.reader.start, count=0)
        self.send(self.writer.flush)
        self.wait(self.writer.memory.idle)

    def clear_hasher(self) -> None:
        with self.step():
            self.m.d.comb += self.hasher.restart.eq(1)

    @contextmanager
    def hashing(self, prefix: Value | int) -> Generator[stream.Interface]:
        """Steps that give the stream yielded the rest of a message. `hasher` then has its hash."""
        self.clear_hasher()
        self.send(self.hasher.prefix, prefix)
        yield self.hasher.i
        self.send(self.hasher.end)

    def finish(self) -> None:
        if self.scratch:
            self.m.submodules.scratch = self.scratch  # After all that borrow from it.
        self._mover.finish()
        super().finish()
