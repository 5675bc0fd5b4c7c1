"""The units that FrodoKEM's operations share, and the steps that drive them."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property

from amaranth import Mux, Value
from amaranth.lib import stream

from litepqc.cores.common.bits import end_to_end
from litepqc.cores.common.streams import forward, gate
from litepqc.cores.engine import generator
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.machine import Stretch
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.engine.wide_hasher import WideHasher
from litepqc.cores.engine.word_machine import WordMachine
from litepqc.cores.frodo.activity import Activity
from litepqc.cores.frodo.expander import AesExpander, ShakeExpander, sponge_for
from litepqc.cores.frodo.interface import MemoryMap
from litepqc.cores.frodo.key import LoadedKey
from litepqc.cores.frodo.matrix import Action, Matrix, Place
from litepqc.cores.frodo.message import Message
from litepqc.cores.frodo.params import SEED_A_BYTES, SIDE, ParameterSet
from litepqc.cores.frodo.sampler import Sampler
from litepqc.cores.hashes.sponge import Hash


class FrodoMachine(WordMachine[WideHasher]):
    """Its words are those of a tile's row, and its store has only the short strings.

    The key's RAMs and the message are added when a routine first names them, so an engine without
    that routine does not have them.

    Attributes:
        rejection, own_seed_a, own_hash: The places of the loaded key's s, seedA and hash.
        seed_a, key_hash, session_key, noise_seed, salt: Spare ones, for the time of one command.
    """

    buffered_store = True

    def __init__(self, contract: Contract, job: Job, memory: MemoryMap) -> None:
        self.lattice, self.profile = lattice, profile = memory.lattice, memory.profile
        self.tile = tile = profile.tile(lattice)
        size = lattice.hash_bytes
        kept, spare = (size, SEED_A_BYTES, size), (SEED_A_BYTES, size, size, 2 * size, 2 * size)
        hasher = WideHasher(sponge_for(lattice, tile))
        super().__init__(
            contract,
            job,
            hasher,
            key_bytes=sum(kept),
            spare_bytes=sum(spare),
            word_bits=tile.word_bits,
        )
        self.rejection, self.own_seed_a, self.own_hash = end_to_end(kept)
        places = end_to_end(spare, self.spare.start)
        self.seed_a, self.key_hash, self.session_key, seed, salt = places
        self.noise_seed = Stretch(seed.start, self.by_form(lambda form: form.noise_seed_bytes))
        self.salt = Stretch(salt.start, self.by_form(lambda form: form.salt_bytes))
        self.sampler = self.add("sampler", Sampler(lattice, tile.lanes))
        self.matrix = self.add("matrix", Matrix(lattice, tile, masked=profile.masked))
        self.expander = self.add("expander", self._expander())
        gate(self.m, hasher.words, self.sampler.i, self.units["sampler"].use)

    def _expander(self) -> AesExpander | ShakeExpander:
        if self.lattice.aes:
            expander = AesExpander(self.lattice, self.tile, self.profile.aes_rounds)
            forward(self.m, expander.o, self.matrix.a)
        else:
            expander = ShakeExpander(self.lattice, self.tile)
            forward(self.m, expander.seeds, self.hasher.seeds)
            forward(self.m, self.hasher.runs, self.matrix.a)
        return expander

    @cached_property
    def key(self) -> LoadedKey:
        return self.add("key", LoadedKey(self.lattice, self.tile))

    @cached_property
    def message(self) -> Message:
        return self.add("message", Message(self.lattice, self.tile.lanes))

    def by_form(self, size: Callable[[ParameterSet], int]) -> Value:
        """The `size` for the form that the command asks for."""
        forms = (ParameterSet(self.lattice, ephemeral) for ephemeral in (True, False))
        return Mux(self.command.ephemeral, *map(size, forms))

    def pour_rows(self, source: stream.Interface, *sinks: stream.Interface, rows: int) -> None:
        """Pours `rows` times eight entries."""
        self.pour(source, *sinks, size=2 * SIDE * rows)

    def pour_packed(self, source: stream.Interface, *sinks: stream.Interface, rows: int) -> None:
        self.pour(source, *sinks, size=self.lattice.packed_bytes(rows))

    def with_randomness(self, size: Value, use: Callable[[stream.Interface], None]) -> None:
        """Lets `use` take `size` bytes: the command's if they are supplied, or else drawn ones."""
        with self.when(self.command.supplied):
            self.open_words(self.command.input, size)
            use(self.intake.bytes)
        with self.when(~self.command.supplied):
            generator.draw(self)
            use(self.hasher.bytes)
        self.count_attempt()

    def hashing_with_h(self, prefix: int | None = None) -> AbstractContextManager[stream.Interface]:
        """`hashing`, with the lattice's own hash."""
        return self.hashing_with(Hash.SHAKE128 if self.lattice.shake128 else Hash.SHAKE256, prefix)

    @contextmanager
    def sampling(self, prefix: int) -> Generator[stream.Interface]:
        """Yields the noise that comes of `noise_seed`."""
        self.enter(Activity.NOISE)
        with self.hashing_with_h(prefix) as message:
            self.recall(self.noise_seed, message)
        self.wake(self.sampler, self.matrix)
        yield self.sampler.o
        self.wipe(self.sampler)

    def begin(self, action: Action, place: Place = Place.WIDE) -> None:
        """Starts a job of `matrix`, once the one before has ended."""
        self.send(self.matrix.job, action=action, place=place)

    @contextmanager
    def multiplying(self, action: Action, seed_a: range) -> Generator[None]:
        """A product with A, beside the steps inside. They must leave the hasher alone."""
        self.enter(Activity.PRODUCT)
        self.wake(self.expander)
        self.pulse(self.hasher.restart)
        self.recall(seed_a, self.expander.i)
        self.begin(action)
        yield
        self.wait(~self.matrix.busy)
        self.wipe(self.expander)
        self.enter(Activity.PACKING)

    def clear_spare(self) -> None:
        """The store outlasts a command, so no wipe does this."""
        self.enter(Activity(0))
        self.save(self.zeros, self.spare)
