"""The units that the three operations share, and the steps that drive them."""

from collections.abc import Callable

from amaranth.lib import stream

from litepqc.cores.common.bits import end_to_end
from litepqc.cores.common.streams import join
from litepqc.cores.engine import generator
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.hasher import Hasher
from litepqc.cores.engine.kem_interface import KemMemory
from litepqc.cores.engine.machine import Machine
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.sike.params import ParameterSet
from litepqc.cores.sike.profiles import Profile
from litepqc.cores.sike.walker import Walker
from litepqc.cores.sike.walks import Walk


class SikeMachine(Machine[Hasher]):
    """The walks take nearly all the time, so it moves only bytes, and has the small Keccak.

    Attributes:
        rejection, own_scalar, own_key: The places of the secret key's parts.
        scalar, message, c0, c1: Those of an encapsulation, which follow one another in `spare`.
    """

    buffered_store = True

    def __init__(
        self, contract: Contract, job: Job, memory: KemMemory[ParameterSet, Profile]
    ) -> None:
        self.params = params = memory.params
        sizes = params.scalar_bytes(2), params.message_bytes
        sizes += params.public_key_bytes, params.message_bytes
        hasher, key_bytes = Hasher(0, serial=True), params.secret_key_bytes
        super().__init__(
            contract, job, hasher, key_bytes=key_bytes, spare_bytes=sum(sizes), ports=0
        )
        self.rejection, self.own_scalar, self.own_key = params.secret_key_fields
        self.scalar, self.message, self.c0, self.c1 = end_to_end(sizes, self.spare.start)
        self.ciphertext = range(self.c0.start, self.c1.stop)
        self.walker = self.add("walker", Walker(params, memory.profile.multipliers))

    def with_randomness(self, size: int, use: Callable[[stream.Interface], None]) -> None:
        supplied, drawn = self.reader.bytes, self.hasher.bytes
        generator.supply_or_draw(self, size, use, supplied=supplied, drawn=drawn)

    def begin(self, walk: Walk) -> None:
        self.wake(self.walker)
        self.send(self.walker.walk, walk)

    def reading(self, place: range) -> stream.Interface:
        """The bytes of the store from that `place` on, until the next seek."""
        self.send(self.store.seek, address=place.start, read=1)
        return self.store.o

    def mask(self, source: range, place: range) -> None:
        """Fills `place` from `source`, masked by the hash of a shared walk's result."""
        with self.hashing() as message:
            self.copy(self.walker.o, message, count=2 * self.params.number_bytes)
        self.send(self.store.seek, address=place.start, read=0)
        octets, pad = self.reading(source), self.hasher.bytes
        masked = join(self.m, [octets, pad], octets.payload ^ pad.payload)
        self.copy(masked, self.store.i, count=len(place))

    def derive_c0(self, give_key: Callable[[stream.Interface], None]) -> None:
        """Leaves the walker giving the c0 of the `message` and a public key."""
        with self.hashing() as message:
            self.recall(self.message, message)
            give_key(message)
        self.save(self.hasher.bytes, self.scalar)
        self.begin(Walk.PUBLIC_2)
        self.recall(self.scalar, self.walker.scalar)

    def give_secret(self) -> None:
        """Writes the hasher's first bytes, and clears what the store has beside the key."""
        self.copy(self.hasher.bytes, self.writer.i, count=self.params.shared_secret_bytes)
        self.save(self.zeros, self.spare)
