"""The units that qTESLA's operations share, and the steps that drive them."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from amaranth import Const, Mux, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.bits import end_to_end
from litepqc.cores.common.streams import Pack, Unpack, fires, forward, gate, join, merge
from litepqc.cores.engine.comparison import compare
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.lingering import Lingering
from litepqc.cores.engine.store import Store
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.engine.wide_hasher import WideHasher
from litepqc.cores.engine.word_machine import WordMachine
from litepqc.cores.hashes.cshake import Calls, CustomSponge
from litepqc.cores.hashes.sponge import RATE_128, Hash
from litepqc.cores.qtesla.arithmetic import Arithmetic
from litepqc.cores.qtesla.challenge import Challenge
from litepqc.cores.qtesla.gauss import Gauss
from litepqc.cores.qtesla.interface import MemoryMap
from litepqc.cores.qtesla.largest_sum import LargestSum
from litepqc.cores.qtesla.packing import Decoder, Encoder, Form
from litepqc.cores.qtesla.params import (
    CHALLENGE_BYTES,
    HASH_BYTES,
    LATER_MATRIX_BYTES,
    SEED_BYTES,
    SMALL_BITS,
)
from litepqc.cores.qtesla.products import Left, Right, Term, To
from litepqc.cores.qtesla.sieves import Mask, Matrix
from litepqc.cores.qtesla.words import WORD_BITS, WORD_BYTES, WORDS


class Notes(NamedTuple):
    """The places in the store of all that a command must note, but no key keeps."""

    z: range
    digest: range
    message_hash: range
    key_hash: range
    seeds: range
    """Those that a key's seed gives. Signing and verification need only the first."""


class Rows(NamedTuple):
    """The transforms that are kept of a key: s and each e, each a scaled, and each t."""

    small: range
    a: range
    t: range


class QTeslaMachine(WordMachine[WideHasher]):
    """Polynomials flow through its units on fixed routes, so the program moves only bytes:

        calls ──▶ matrix ─────────────────────────────┐
          ├─────▶ mask, challenge ──▶ transform ──▶ products ──▶ its inverse ──▶ encoder
          └─────▶ gauss      decoders ──┘

    Attributes:
        decoders: By the bits of a coefficient.
        hashed: Words for the hasher.
    """

    def __init__(self, contract: Contract, job: Job, memory: MemoryMap) -> None:
        self.params, self.lanes = params, lanes = memory.params, memory.profile.lanes
        hasher = WideHasher(sponge := CustomSponge())
        super().__init__(contract, job, hasher, key_bytes=0, spare_bytes=0, word_bits=WORD_BITS)
        self.lingering = self.units["hasher"] = Lingering(hasher, len(self.operation_number))

        k, hashes = params.k, (HASH_BYTES, HASH_BYTES)
        self.notes = Notes(*end_to_end([params.z_bytes, SEED_BYTES, *hashes, (k + 3) * SEED_BYTES]))
        self.rows = Rows(*end_to_end([k + 1, k, k]))
        self.scratch = self._add_store("scratch", self.notes.seeds.stop, persistent=False)
        self._matrix_bytes = params.matrix_blocks * RATE_128 // 8
        longest = max(self._matrix_bytes, 3 * params.n, params.gauss_call_bytes)
        self.calls = self.add("calls", Calls(longest // WORD_BYTES))
        self.matrix = self._add_sampler("matrix", Matrix(params, lanes))
        self.challenge = self._add_sampler("challenge", Challenge(params, lanes))
        kept = self.rows.t.stop * memory.has_secrets
        self.arithmetic = self.add("arithmetic", Arithmetic(params, memory.profile, k, kept))
        self.encoder = self.add("encoder", Encoder(params, lanes))
        widths = [params.q_bits, params.z_bits, *[SMALL_BITS] * memory.has_secrets]
        self.decoders = {n: self.add(f"decoder_{n}", Decoder(params, lanes, n)) for n in widths}
        self.hashed, self.zero_words = WORDS.create(), join(self.m, [], Const(0, WORD_BITS))
        self._transformed = [self.challenge.o, *(each.o for each in self.decoders.values())]

        forward(self.m, self.matrix.o, self.arithmetic.matrix)
        forward(self.m, self.arithmetic.o, self.encoder.i)
        self._share_the_hasher(sponge)

    # Units that not every engine has

    @cached_property
    def key(self) -> Store:
        """The secret key, and then what a message that is being signed has drawn."""
        return self._add_store("key", self.params.secret_key_bytes + SEED_BYTES, persistent=True)

    @cached_property
    def mask(self) -> Mask:
        mask = self._add_sampler("mask", Mask(self.params, self.lanes))
        self._transformed.append(mask.o)
        return mask

    @cached_property
    def gauss(self) -> tuple[Gauss, Pack]:
        """The sampler, and what makes words of its samples."""
        gauss = self._add_sampler("gauss", Gauss(self.params))
        samples = self.add("samples", Pack(SMALL_BITS, WORD_BYTES))
        forward(self.m, gauss.o, samples.i)
        return gauss, samples

    @cached_property
    def sums(self) -> tuple[Unpack, LargestSum]:
        """What takes the words of a small polynomial, and what gives their sum."""
        words = self.add("coefficients", Unpack(SMALL_BITS, WORD_BYTES))
        sums = self.add("sums", LargestSum(self.params.n, self.params.weight))
        forward(self.m, words.o, sums.i)
        return words, sums

    def _add_store(self, name: str, size: int, *, persistent: bool) -> Store:
        words = size // WORD_BYTES
        return self.add(name, Store(words, WORD_BITS, buffered=True, persistent=persistent))

    def _add_sampler(self, name: str, sampler: Any) -> Any:  # noqa: ANN401 - any with an `i`
        self.add(name, sampler)
        gate(self.m, self.calls.o, sampler.i, self.units[name].use)
        return sampler

    def _share_the_hasher(self, sponge: CustomSponge) -> None:
        m, calls, hasher = self.m, self.calls, self.hasher
        merge(m, [calls.message, self.hashed], hasher.i_words)
        forward(m, hasher.words, calls.hash)
        forward(m, calls.end, hasher.end)
        m.d.comb += [sponge.customised.eq(calls.end.valid), hasher.restart.eq(calls.restart)]
        with m.If(fires(calls.job)):
            m.d.sync += hasher.kind.eq(
                Mux(calls.job.payload.shake128, Hash.SHAKE128, Hash.SHAKE256)
            )

    def finish(self) -> None:
        merge(self.m, self._transformed, self.arithmetic.i)
        super().finish()

    # Bytes

    @property
    def operation_number(self) -> Value:
        return self.command.operation.as_value()

    def wake_datapath(self) -> None:
        self.wake(self.scratch, self.arithmetic, self.encoder, *self.decoders.values())

    def seek(self, store: Store, start: Value | int, *, read: bool) -> None:
        self.send(store.seek, address=start >> 3, read=read)

    def put(self, source: stream.Interface, store: Store, place: range, *sinks: Any) -> None:  # noqa: ANN401
        """Fills a `place` in a `store` of words, and gives `sinks` the same."""
        self.seek(store, place.start, read=False)
        self.pour(source, store.i, *sinks, size=len(place))

    def get(self, store: Store, place: range, *sinks: stream.Interface) -> None:
        self.seek(store, place.start, read=True)
        self.pour(store.o, *sinks, size=len(place))

    def hash_input(self, size: Value) -> None:
        """Hashes so many bytes of the input, which need not be whole words."""
        self._pourer.copy(self.intake.words, self.hashed, count=size[3:])
        self.copy(self.intake.bytes, self.hasher.i, count=size[:3])

    def own_hashing(self) -> AbstractContextManager[object]:
        """With the set's own SHAKE."""
        return self.hashing_with(self.own_hash)

    @property
    def own_hash(self) -> Hash:
        return Hash.SHAKE128 if self.params.shake128 else Hash.SHAKE256

    def hash_is(self, source: stream.Interface, size: int) -> Value:
        """Whether the hasher's next bytes are those of `source`. A command may ask only once."""
        both, is_same = compare(self.m, self.hasher.words, source, size // WORD_BYTES)
        self.pour(both, size=size)
        self.wait(Const(1))
        return is_same

    # Polynomials

    @contextmanager
    def sampling(
        self, sampler: object, first: Value | int, sizes: tuple[int, int], *, shake128: bool
    ) -> Generator[None]:
        """Has calls from the `first` on feed `sampler`, and keeps the hasher for that.

        `calls` must have its seed. The `sizes` are the bytes of the first call, and of any other.
        """
        words, later = (size // WORD_BYTES for size in sizes)
        self.wake(sampler)
        self.send(self.calls.job, number=first, shake128=shake128, words=words, later_words=later)
        yield
        self.wipe(self.calls, sampler)
        self.wait(self.calls.job.ready)

    def seed_calls(self, source: stream.Interface) -> None:
        self.wake(self.calls)
        self.pour(source, self.calls.seed, size=SEED_BYTES)

    def multiply(
        self, left: Left, right: Right, to: To, term: Term = Term.NONE, **rows: int
    ) -> None:
        """Begins a job of the products, once the one before has ended."""
        self.send(self.arithmetic.job, left=left, right=right, term=term, to=to, **rows)

    def sample_matrix(self, use: Callable[[int], None]) -> None:
        """From the seed that `calls` has. `use` begins the job that takes the a of a row."""
        with self.sampling(self.matrix, 0, (self._matrix_bytes, LATER_MATRIX_BYTES), shake128=True):
            for row in range(self.params.k):
                use(row)
            self.wait(self.matrix.done)

    def transform_challenge(self) -> None:
        """That of the digest in the notes becomes the input of the products."""
        self.seek(self.scratch, self.notes.digest.start, read=True)
        self.seed_calls(self.scratch.o)
        with self.sampling(self.challenge, 0, (CHALLENGE_BYTES, CHALLENGE_BYTES), shake128=True):
            self.wait(self.challenge.done)

    def each_row(
        self, count: int, begin: Callable[[int], None], end: Callable[[int], None]
    ) -> None:
        """Each row begins before the last ends, so one enters the transform as the other leaves."""
        begin(0)
        for row in range(1, count):
            begin(row)
            end(row - 1)
        end(count - 1)

    def encode(self, form: Form, *sinks: stream.Interface, size: int) -> None:
        """Gives `sinks` the bytes of the next inverse transform."""
        self.send(self.encoder.forms, form.value)
        self.pour(self.encoder.o, *sinks, size=size)

    @contextmanager
    def digesting(self) -> Generator[Callable[[int], None]]:
        """Yields what hashes the next row's high parts. Afterwards the hasher gives the digest."""
        with self.own_hashing():
            yield lambda _: self.encode(Form.HIGH, self.hashed, size=self.params.n)
            hashes = range(self.notes.message_hash.start, self.notes.key_hash.stop)
            self.get(self.scratch, hashes, self.hashed)

    def is_small(self) -> Value:
        """Whether the polynomial that `sums` has been given is within the bound."""
        is_small = Signal()
        total = self.receive(self.sums[1].o)
        self.assign(is_small.eq(total <= self.params.bound))
        return is_small
