"""The units that McEliece's operations share, and the steps that drive them."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import cached_property

from amaranth import Mux, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.parity import Watched
from litepqc.cores.common.scratch import Scratch
from litepqc.cores.common.streams import Pack, every, fires, forward, gate
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.hasher import Hasher
from litepqc.cores.engine.machine import Core, Machine
from litepqc.cores.engine.redundancy import Redundancy
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.mceliece.interface import MemoryMap, Operation
from litepqc.cores.mceliece.niederreiter.error_vector import ErrorVector
from litepqc.cores.mceliece.niederreiter.private_key import PrivateKey
from litepqc.cores.mceliece.params import HASH_BYTES


class KemMachine(Machine[Hasher]):
    """A `Machine` whose store has the secret key in its standard layout, and room for one hash.

    The error vector, the private key's tables and the shared RAMs are added when a routine first
    names them, so an engine without that routine does not have them.
    """

    buffered_store = True

    def __init__(self, contract: Contract, job: Job, memory: MemoryMap) -> None:
        self.memory, self.code, self.profile = memory, memory.code, memory.profile
        holds_keys = Operation.KEYGEN in memory.operations or Operation.DECAP in memory.operations
        super().__init__(
            contract,
            job,
            Hasher(self.code.error_bytes % 4, serial=self.profile.serial_keccak),
            key_bytes=self.code.secret_key_bytes if holds_keys else 0,
            spare_bytes=memory.spare_bytes,
            ports=2,
        )
        first_secret = self.spare[: memory.secret_shares * HASH_BYTES]
        self.saved_hash = self.spare = self.spare[:HASH_BYTES]
        self.public_key_port, self.record_port = self.ports
        if memory.is_masked:
            self.store.resting = self.random_state.start
        self.redundancy = None
        if memory.is_redundant:
            self.redundancy = Redundancy(self, Operation.DECAP, first_secret, HASH_BYTES)

    def add(self, name: str, core: Core) -> Core:
        """A redundant engine watches the key that it reads. A masked key has a sum of its own."""
        fixed = {"store": self.code.secret_key_bytes, "key": self.code.q}
        if (
            self.memory.is_redundant
            and name in fixed
            and not (name == "key" and self.memory.is_masked)
        ):
            self.units[name] = Watched(core, fixed[name])
            return core
        return super().add(name, core)

    @cached_property
    def error(self) -> ErrorVector:
        return self.add("error", ErrorVector(self.code))

    @cached_property
    def key(self) -> PrivateKey:
        return self.add("key", PrivateKey(self.code, self.profile))

    @cached_property
    def scratch(self) -> Scratch | None:
        return self.add("scratch", Scratch(self.code.q // 2)) if self.profile.shared_rams else None

    def recall_elements(self, place: range, sink: stream.Interface) -> None:
        """Gives `sink` the field elements of a `place` in the store, the last one first."""
        with self.recalling_elements(place, sink):
            pass

    @contextmanager
    def recalling_elements(self, place: range, sink: stream.Interface) -> Generator[None]:
        """The same, beside the steps inside. They may write to the store, but not seek in it."""
        m, flowing, pairs = self.m, Signal(), self.as_elements(sink, high_first=True)
        self.send(self.store.seek, address=place[-1], read=1, backwards=1)
        with self.step():
            m.d.sync += flowing.eq(1)
        gate(m, self.store.o, pairs, flowing)
        with m.If(every(m, pairs, len(place))):
            m.d.sync += flowing.eq(0)
        yield
        self.wait(~flowing)

    def ciphertext_bytes(self) -> Value:
        size = self.code.syndrome_bytes
        return Mux(self.command.confirm, size + HASH_BYTES, size)

    def ends_in_padding(self, syndrome: stream.Interface) -> Value:
        """Whether the last byte that has passed has a padding bit set."""
        padded = Signal()
        with self.m.If(fires(syndrome)):
            self.m.d.sync += padded.eq(syndrome.payload[self.code.mt % 8 :].any())
        return padded

    def give_secret(self, *shares: stream.Interface) -> None:
        """The last steps of a decapsulation."""
        if self.redundancy:
            self.redundancy.give(shares)
        else:
            self.write_shares(shares, HASH_BYTES)

    def recall_error(self, *sinks: stream.Interface) -> None:
        self.send(self.error.read)
        self.copy(self.error.o, *sinks, count=self.code.error_bytes)

    def as_elements(self, sink: stream.Interface, *, high_first: bool = False) -> stream.Interface:
        """A byte stream that gives `sink` a field element for every two bytes."""
        pairs = Pack(8, 2)
        self.m.submodules += pairs
        forward(self.m, pairs.o, sink)
        if high_first:
            self.m.d.comb += sink.payload.eq(pairs.o.payload.rotate_left(8))
        return pairs.i
