"""The units that ML-KEM's operations share, and the steps that drive them."""

from collections.abc import Callable
from enum import IntEnum
from functools import cached_property

from amaranth import Cat, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.streams import Queue, delayed, every, fires, forward, gate, merge, tagged
from litepqc.cores.engine import generator
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.mover import BackgroundMover
from litepqc.cores.engine.store import Store
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.engine.wide_hasher import WideHasher
from litepqc.cores.engine.word_machine import WordMachine
from litepqc.cores.mlkem import seeds
from litepqc.cores.mlkem.adder import Adder
from litepqc.cores.mlkem.interface import MemoryMap, Operation
from litepqc.cores.mlkem.matrix import LoneMatrix, Matrix
from litepqc.cores.mlkem.noise import Noise
from litepqc.cores.mlkem.packing import Decoder, Encoder
from litepqc.cores.mlkem.params import COEFFICIENT_BITS, SEED_BYTES, N, Q
from litepqc.cores.mlkem.polynomials import RING, octets, polynomials
from litepqc.cores.mlkem.products import Products
from litepqc.cores.ntt.transform import Transforms


class Form(IntEnum):
    """What a polynomial's bytes are part of."""

    KEY, U, V, MESSAGE = range(4)


class Term(IntEnum):
    """The inputs of the adder, in three groups."""

    TRANSFORM, PRODUCT, KEY, ERROR, MESSAGE, MINUS_V = range(6)


class MlKemMachine(WordMachine[WideHasher]):
    """Polynomials flow through its units on fixed routes, so the program moves only bytes:

        noise, u ──▶ transforms ──▶ products ◀── matrix, key
                      │     ▲          │
                      ▼     └──────────┤
        encoder ◀── adder ◀────────────┘ ◀── key, noise, message, v

    A transform becomes the vector of `products`, whose results have the inverse transform and go to
    the adder. In key generation there is no inverse, and all goes straight to the adder.

    Attributes:
        decoders: One for each `Form`. The key's takes `key_words`.
        message, secret, spare_words: Queues, each for 32 bytes that must wait.
        checked: Takes the words of a key, to find any coefficient that `is_too_large`.
    """

    def __init__(self, contract: Contract, job: Job, memory: MemoryMap) -> None:
        self.params, self.profile = params, profile = memory.params, memory.profile
        lanes, rank, width = profile.lanes, params.rank, profile.word_bits
        hasher = WideHasher(seeds.sponge_for(lanes))
        super().__init__(contract, job, hasher, key_bytes=0, spare_bytes=0, word_bits=width)
        self._feeder = BackgroundMover(self, width, "fed")

        widths = COEFFICIENT_BITS, params.u_bits, params.v_bits, 1
        matrix = LoneMatrix if profile.keccak_cores > 1 else Matrix
        self.matrix = self.add("matrix", matrix(rank, lanes))
        self.noise = self.add("noise", Noise(params, lanes))
        self.transforms = self.add("transforms", Transforms(RING, lanes, profile.transforms))
        self.products = self.add("products", Products(rank, lanes))
        self.adder = self.add("adder", Adder([2, 2, 2], lanes, most=2 * rank, forms=len(Form)))
        self.encoder = self.add("encoder", Encoder(widths, lanes))
        self.decoders = {
            form: self.add(f"{form.name.lower()}_decoder", Decoder(widths[form], lanes))
            for form in Form
        }
        self.message, self.secret, self.spare_words = (
            self.add(name, Queue(width, 2 * self.words_of(SEED_BYTES)))
            for name in ("message", "secret", "spare")
        )
        self.key_words, self.checked = octets(lanes).create(), octets(lanes).create()
        self.is_too_large = Signal()
        self._checking = Signal()
        self._sampling = Signal()
        self._from_matrix = Signal()
        self._share_the_hasher()
        self._route()

    @cached_property
    def key(self) -> Store:
        """The secret key, as the standard's bytes. An engine that only encapsulates has none."""
        return self.add_store("key", self.params.secret_key_bytes)

    def add_store(self, name: str, size: int) -> Store:
        return self.add(name, Store(self.words_of(size), self.profile.word_bits, buffered=True))

    def words_of(self, size: int) -> int:
        return size // self.profile.lanes

    def _share_the_hasher(self) -> None:
        m, hasher, matrix, noise = self.m, self.hasher, self.matrix, self.noise
        gate(m, hasher.words, noise.words, self._sampling)
        if isinstance(matrix, LoneMatrix):
            return forward(m, noise.seeds, hasher.seeds)
        gate(m, hasher.words, matrix.words, matrix.busy)
        merge(m, [matrix.seeds, noise.seeds], hasher.seeds)
        with m.If(matrix.restart):
            m.d.comb += hasher.restart.eq(1)

    def _route(self) -> None:
        m, lanes, transforms, products = self.m, self.profile.lanes, self.transforms, self.products
        terms, decoded = self.adder.i, {form: each.o for form, each in self.decoders.items()}
        for_key = delayed(m, self.command.operation == Operation.KEYGEN, reset=True)

        def branch(source: stream.Interface, is_open: Value) -> stream.Interface:
            gate(m, source, way := polynomials(lanes).create(), is_open)
            return way

        forwards = [tagged(m, each, 0) for each in (self.noise.secrets, decoded[Form.U])]
        merge(m, [*forwards, tagged(m, branch(products.o, ~for_key), 1)], transforms.i)
        result = transforms.o
        is_term = for_key | result.payload.inverse
        gate(m, result, terms[Term.TRANSFORM], is_term)
        with m.If(~is_term):
            m.d.comb += result.ready.eq(1)
        m.d.comb += [  # A key's e comes after the vector is whole, and so passes it by.
            products.vector.valid.eq(fires(result) & ~result.payload.inverse),
            products.vector.payload.eq(result.payload.coefficients),
        ]

        key = decoded[Form.KEY]
        merge(m, [self.key_words, self.checked], self.decoders[Form.KEY].i)
        key_row = branch(key, ~for_key & ~self._checking & ~self._from_matrix)
        merge(m, [branch(self.matrix.o, self._from_matrix), key_row], products.i)
        with m.If(every(m, self.matrix.o, self.params.rank**2 * N // lanes)):
            m.d.sync += self._from_matrix.eq(0)
        with m.If(self._checking):
            m.d.comb += key.ready.eq(1)
            with m.If(key.valid & Cat(each >= Q for each in key.payload).any()):
                m.d.sync += self.is_too_large.eq(1)

        gate(m, products.o, terms[Term.PRODUCT], for_key)
        gate(m, key, terms[Term.KEY], for_key)
        forward(m, self.noise.errors, terms[Term.ERROR])
        forward(m, decoded[Form.MESSAGE], terms[Term.MESSAGE])
        forward(m, decoded[Form.V], terms[Term.MINUS_V])
        pairs = zip(terms[Term.MINUS_V].payload, decoded[Form.V].payload, strict=True)
        m.d.comb += [negated.eq(Q - each) for negated, each in pairs]
        forward(m, self.adder.o, self.encoder.i)

    def feed(self, source: stream.Interface, sink: stream.Interface, size: int) -> None:
        """Begins to pour beside the steps that follow, once any earlier feeding has ended."""
        self._feeder.copy(source, sink, count=self.words_of(size))

    def seek(self, store: Store, start: int, *, read: bool) -> None:
        self.send(store.seek, address=self.words_of(start), read=read)

    def set_checking(self, level: int) -> None:
        self.assign(self._checking.eq(level))

    def with_randomness(self, size: int, use: Callable[[stream.Interface], None]) -> None:
        """Lets `use` take `size` bytes: the command's if they are supplied, or else drawn ones."""
        words, drawn = self.intake.words, self.hasher.words
        generator.supply_or_draw(self, size, use, supplied=words, drawn=drawn)

    def expand_matrix(self, *, transposed: bool) -> None:
        """From the seed that `matrix` has. With a core of its own, it goes on beside the steps."""
        shares = isinstance(self.matrix, Matrix)
        if shares:
            self.pulse(self.hasher.restart)
        self.send(self.matrix.job, transposed)
        if shares:
            self.wait(~self.matrix.busy)

    def multiply_noise(self, *, encrypting: bool) -> None:
        """Begins the matrix's product with the first vector of the seed that `noise` has.

        An encryption has the key as one more row. The hasher is taken until `end_noise`.
        """
        with self.step():
            self.m.d.comb += self.hasher.restart.eq(1)
            self.m.d.sync += self._from_matrix.eq(1)
        self.send(self.noise.job, encrypting)
        self.assign(self._sampling.eq(1))
        self.send(self.products.job, self.params.rank + encrypting)

    def end_noise(self) -> None:
        self.assign(self._sampling.eq(0))

    def encode(self, form: Form, count: int, *terms: Term) -> None:
        """Has `encoder` give the bytes of so many sums, after those of any earlier ones."""
        self.send(self.adder.job, terms=sum(1 << each for each in terms), count=count, form=form)

    def finish(self) -> None:
        self._feeder.finish()
        super().finish()
