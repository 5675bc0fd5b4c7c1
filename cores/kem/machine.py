"""The units that all operations share, and the steps that drive them."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import cached_property
from typing import TypeVar

from amaranth import Const, Elaboratable, Module, Value
from amaranth.lib import stream, wiring
from amaranth.utils import exact_log2

from litepqc.cores.dma import Arbiter, Reader, Writer
from litepqc.cores.kem.hasher import Hasher
from litepqc.cores.kem.interface import MemoryMap, Operation, Status
from litepqc.cores.kem.mover import Mover
from litepqc.cores.kem.program import Exits, Program
from litepqc.cores.kem.store import Store
from litepqc.cores.kem.supervisor import Job
from litepqc.cores.niederreiter.error_vector import ErrorVector
from litepqc.cores.niederreiter.private_key import PrivateKey
from litepqc.cores.params import HASH_BYTES, SEED_BYTES
from litepqc.cores.scratch import Scratch
from litepqc.cores.streams import Pack, forward, join
from litepqc.cores.wipe import Wiped

Core = TypeVar("Core", bound=Elaboratable)


class Machine(Program):
    """The program for a `job`, with the `units` that it runs on.

    The program starts from reset for each job. A unit is wiped unless the program has woken it.

    The store begins with the secret key in its standard layout. The random generator's state and
    room for one hash follow, in space that the block RAMs of a standard key have to spare.
    """

    def __init__(self, m: Module, memory: MemoryMap, job: Job) -> None:
        super().__init__(m)
        code, profile = memory.code, memory.profile
        self.memory, self.code, self.profile = memory, code, profile

        self.job, self.command, self.flags = job, job.command, job.flags
        self.units: dict[str, Wiped] = {}

        self.holds_keys = (
            Operation.KEYGEN in memory.operations or Operation.DECAP in memory.operations
        )
        self.secret_key = range(code.secret_key_bytes * self.holds_keys)
        self.random_state = range(self.secret_key.stop, self.secret_key.stop + SEED_BYTES)
        self.saved_hash = range(self.random_state.stop, self.random_state.stop + HASH_BYTES)

        self.store = self.add("store", Store(self.saved_hash.stop))
        self.hasher = self.add("hasher", Hasher(code.error_bytes % 4, serial=profile.serial_keccak))

        port = (memory.address_width, profile.port_width)
        self.reader = self.add("reader", Reader(*port))
        self.writer = self.add("writer", Writer(*port))
        self.arbiter = Arbiter(*port, clients=4)  # No unit, so that it withdraws no request.
        writes, reads, self.public_key_port, self.record_port = self.arbiter.clients
        wiring.connect(m, self.writer.memory, writes)
        wiring.connect(m, self.reader.memory, reads)

        self.zeros = join(m, [], Const(0, 8))
        self._mover = Mover(self)
        self._refusals: Exits = []

    @cached_property
    def error(self) -> ErrorVector:
        return self.add("error", ErrorVector(self.code))

    @cached_property
    def key(self) -> PrivateKey:
        return self.add("key", PrivateKey(self.code, self.profile))

    @cached_property
    def scratch(self) -> Scratch | None:
        return self.add("scratch", Scratch(self.code.q // 2)) if self.profile.shared_rams else None

    def add(self, name: str, core: Core) -> Core:
        self.units[name] = Wiped(core)
        return core

    def wake(self, *cores: object) -> None:
        self._use(cores, 1)

    def wipe(self, *cores: object) -> None:
        """Has `cores` wiped beside the steps that follow, and not only after the last."""
        self._use(cores, 0)

    def _use(self, cores: tuple[object, ...], level: int) -> None:
        with self.step():
            self.m.d.sync += [u.use.eq(level) for u in self.units.values() if u.core in cores]

    def remember(self, flag: str) -> None:
        """Sets one of the `flags`."""
        with self.step():
            self.m.d.comb += self.job.raised[flag].eq(1)

    @contextmanager
    def operation(self) -> Generator[None]:
        """The steps that `refuse` cuts short. The job is done after them."""
        self.wait(Const(1))  # The first step is under way during reset, so it does nothing.
        self.wake(self.store, self.hasher, self.reader, self.writer)
        with self.block() as self._refusals:
            yield
        self.close_buffers()
        with self.step():
            self.m.d.comb += self.job.done.eq(1)

    def refuse(self, status: Status, *, when: Value) -> None:
        leaving = self.leave(self._refusals, when=when)
        with self.m.If(leaving):
            self.m.d.sync += self.job.status.eq(status)

    def count_attempt(self) -> None:
        with self.step():
            self.m.d.comb += self.job.attempt.eq(1)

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
        self.copy(self.error.o, sink, count=self.code.error_bytes)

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

    @contextmanager
    def hashing(self, prefix: Value | int) -> Generator[stream.Interface]:
        """Steps that give the stream yielded the rest of a message. `hasher` then has its hash."""
        with self.step():
            self.m.d.comb += self.hasher.restart.eq(1)
        self.send(self.hasher.prefix, prefix)
        yield self.hasher.i
        self.send(self.hasher.end)

    def finish(self) -> None:
        self._mover.finish()
        super().finish()
