"""The units that every engine has, and the steps that drive them."""

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from enum import Enum
from typing import Generic, NamedTuple, TypeVar

from amaranth import Const, Elaboratable, Module, Value
from amaranth.lib import stream, wiring
from amaranth.utils import exact_log2

from litepqc.cores.common.dma import Arbiter, Reader, Writer
from litepqc.cores.common.streams import join
from litepqc.cores.common.wipe import Wiped
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.hasher import Hasher
from litepqc.cores.engine.mover import Mover
from litepqc.cores.engine.program import Exits, Program
from litepqc.cores.engine.store import Store
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.engine.wide_hasher import WideHasher

STATE_BYTES = 32
"""Of the random generator."""

Core = TypeVar("Core", bound=Elaboratable)
_Hasher = TypeVar("_Hasher", bound=Hasher | WideHasher)


class Stretch(NamedTuple):
    """A place in the store that is not known until the program runs."""

    start: Value | int
    size: Value


Place = range | Stretch


def _size(place: Place) -> Value | int:
    return len(place) if isinstance(place, range) else place.size


class Machine(Program, Generic[_Hasher]):
    """The program for a `job`, with the `units` that it runs on.

    The program starts from reset for each job. A unit is wiped unless the program has woken it.

    Attributes:
        secret_key, random_state, spare: The places in `store`, which follow one another. The last
            two usually fit in the part of a block RAM that the key leaves over.
        ports: Memory ports for the scheme's own units. The writer and the reader go before them.
        buffered_store: For a scheme whose clock the store's RAM would otherwise set.
    """

    buffered_store = False

    def __init__(
        self,
        contract: Contract,
        job: Job,
        hasher: _Hasher,
        *,
        key_bytes: int,
        spare_bytes: int,
        ports: int,
    ) -> None:
        super().__init__(m := Module())
        self.window, self.status = contract.window, contract.status
        self.job, self.command, self.flags = job, job.command, job.flags
        self.units: dict[str, Wiped] = {}

        self.secret_key = range(key_bytes)
        self.random_state = range(key_bytes, key_bytes + STATE_BYTES)
        self.spare = range(self.random_state.stop, self.random_state.stop + spare_bytes)
        self.store = self.add("store", Store(self.spare.stop, buffered=self.buffered_store))
        self.hasher = self.add("hasher", hasher)

        port = (self.window.address_width, self.window.width)
        self.reader = self.add("reader", Reader(*port))
        self.writer = self.add("writer", Writer(*port))
        # The arbiter is not one of the units. A wipe would reset it, and so take back a request
        # that it had already offered to the memory, which a stream must never do.
        self.arbiter = Arbiter(*port, clients=2 + ports)
        writes, reads, *self.ports = self.arbiter.clients
        wiring.connect(m, self.writer.memory, writes)
        wiring.connect(m, self.reader.memory, reads)

        self.zeros = join(m, [], Const(0, 8))
        self._mover = Mover(self)
        self._refusals: Exits = []

    def add(self, name: str, core: Core) -> Core:
        """Makes `core` a unit, which is held in reset and wiped until a step wakes it."""
        self.units[name] = Wiped(core)
        return core

    def wake(self, *cores: object) -> None:
        self._use(cores, 1)

    def wake_all(self) -> None:
        """Wakes the units that exist so far."""
        self.wake(*(unit.core for unit in self.units.values()))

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
        # The first step also runs while the program is held in reset, so it must do nothing.
        self.wait(Const(1))
        self.wake(self.store, self.hasher, self.reader, self.writer)
        with self.block() as self._refusals:
            yield
        self.close_buffers()
        with self.step():
            self.m.d.comb += self.job.done.eq(1)

    def refuse(self, status: Enum, *, when: Value) -> None:
        """A step that ends the operation with `status`, if `when` holds."""
        leaving = self.leave(self._refusals, when=when)
        with self.m.If(leaving):
            self.m.d.sync += self.job.status.eq(self.status(status))

    def guard_replacing(self) -> None:
        """Refuses to go on if a new key would take the place of a locked one."""
        self.refuse(self.status.LOCKED, when=self.flags.locked & self.flags.has_key)

    def guard_export(self) -> None:
        """Refuses to go on unless there is a key that may leave."""
        self.refuse(self.status.NO_KEY, when=~self.flags.has_key)
        self.refuse(self.status.LOCKED, when=self.flags.locked)

    def export_key(self) -> None:
        """The whole of EXPORT_KEY, for a secret key that lies in the store as it is to leave."""
        self.guard_export()
        self.open_output()
        self.recall(self.secret_key, self.writer.i)

    def count_attempt(self) -> None:
        with self.step():
            self.m.d.comb += self.job.attempt.eq(1)

    def copy(self, source: stream.Interface, *sinks: stream.Interface, count: Value | int) -> None:
        """Gives each of `sinks` the next `count` bytes of `source`."""
        self._mover.copy(source, *sinks, count=count)

    def save(self, source: stream.Interface, place: Place, *sinks: stream.Interface) -> None:
        """Fills a `place` in the store from `source`, and gives `sinks` the same bytes."""
        self.send(self.store.seek, address=place.start, read=0)
        self.copy(source, self.store.i, *sinks, count=_size(place))

    def recall(self, place: Place, *sinks: stream.Interface) -> None:
        """Gives `sinks` the bytes of a `place` in the store."""
        self.send(self.store.seek, address=place.start, read=1)
        self.copy(self.store.o, *sinks, count=_size(place))

    def move(self, source: range, place: range) -> None:
        """Fills a `place` in the store from another."""
        self.send(self.store.seek, address=place.start, read=0)
        self.recall(source, self.store.i)

    def word_address(self, address: Value) -> Value:
        return address[exact_log2(self.window.word_bytes) :][: self.window.address_width]

    def open_input(self, address: Value, size: Value | int) -> None:
        """Has `reader` fetch the `size` bytes at `address`."""
        words = (size + (self.window.word_bytes - 1)) >> exact_log2(self.window.word_bytes)
        self.send(self.reader.start, address=self.word_address(address), count=words)

    def open_output(self) -> None:
        """Points `writer` at the command's `output`."""
        self.send(self.writer.start, self.word_address(self.command.output))

    def write_shares(self, shares: Sequence[stream.Interface], size: int) -> None:
        """The whole output. The memory's path falls to zero between one share and the next."""
        self.open_output()
        for k, share in enumerate(shares):
            if k:
                self.wait(self.writer.memory.idle)
            self.copy(share, self.writer.i, count=size)

    def close_buffers(self) -> None:
        """Drops unused input, and waits until all output is in memory."""
        self.send(self.reader.start, count=0)
        self.send(self.writer.flush)
        self.wait(self.writer.memory.idle)

    @contextmanager
    def hashing(self, prefix: Value | int | None = None) -> Generator[stream.Interface]:
        """Hashes any `prefix`, and then all that the steps inside give to the stream it yields.

        After those steps, `hasher` gives the hash.
        """
        with self.step():
            self.m.d.comb += self.hasher.restart.eq(1)
        if prefix is not None:
            self.send(self.hasher.prefix, prefix)
        yield self.hasher.i
        self.send(self.hasher.end)

    def finish(self) -> None:
        self._mover.finish()
        super().finish()
