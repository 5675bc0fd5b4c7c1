"""The units that the three operations share, and the steps that drive them."""

from collections.abc import Callable, Sequence

from amaranth import Cat, Module, Value
from amaranth.lib import stream

from litepqc.cores.common.streams import Pack, Queue, Unpack, forward, join
from litepqc.cores.engine import generator
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.kem_interface import KemMemory
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.engine.wide_hasher import WideHasher
from litepqc.cores.engine.word_machine import WordMachine
from litepqc.cores.hashes.sponge import Sponge
from litepqc.cores.rlwe.multiplier import Multiplier
from litepqc.cores.rlwe.params import SEED_BYTES, Label, ParameterSet
from litepqc.cores.rlwe.profiles import Profile

WORD_BYTES = 4
_WORD_BITS = 8 * WORD_BYTES


class RlweMachine(WordMachine[WideHasher]):
    """Whatever its multiplier's lanes, polynomials move through it in words of four coefficients.

    Addends are added to a product as it leaves, since c2 comes from memory only after all of c1.

    Attributes:
        binary: Takes the bytes of the multiplier's binary factor, which it keeps until the next.
        factor, product: Take the words of its other factor, and then give those of the product.
        seed: Takes the words of a seed, for `expand`.
        noise, message, secret: Queues for the words of binary polynomials.
        noise_bits, message_bits: The first two, with as many bits as a word has coefficients.
    """

    def __init__(
        self, contract: Contract, job: Job, memory: KemMemory[ParameterSet, Profile]
    ) -> None:
        self.params = params = memory.params
        size, hasher = params.binary_bytes, WideHasher(Sponge(_WORD_BITS))
        super().__init__(contract, job, hasher, key_bytes=size, spare_bytes=0, word_bits=_WORD_BITS)
        seed, self.noise = self.add_queue("seed", SEED_BYTES), self.add_queue("noise", 2 * size)
        self.message, self.secret = self.add_queue("message", size), self.add_queue("secret", size)
        self.seed, self._seed_bytes = seed.i, self.cut("seed_bytes", seed.o, 8)
        self.noise_bits = self.cut("noise_bits", self.noise.o, WORD_BYTES)
        self.message_bits = self.cut("message_bits", self.message.o, WORD_BYTES)
        self._add_multiplier(self.m, memory.profile.lanes)

    def _add_multiplier(self, m: Module, lanes: int) -> None:
        multiplier = self.add("multiplier", Multiplier(self.params.n, lanes))
        binary = self.add("binary", Pack(8, self.params.binary_bytes))
        m.d.comb += binary.o.ready.eq(1)
        m.d.comb += [multiplier.b.valid.eq(1), multiplier.b.payload.eq(binary.o.payload)]
        self.binary, self.factor = binary.i, stream.Signature(_WORD_BITS).create()
        forward(m, self.cut("factor", self.factor, 8 * lanes), multiplier.i)
        self.product = self.gather("product", multiplier.o)

    def add_queue(self, name: str, size: int) -> Queue:
        """For `size` bytes. It has at least the 16 words of the smallest RAM."""
        return self.add(name, Queue(_WORD_BITS, max(size, 2 * SEED_BYTES) // WORD_BYTES))

    def cut(self, name: str, words: stream.Interface, width: int) -> stream.Interface:
        """`words` in parts of `width` bits."""
        self.m.submodules[name] = unpack = Unpack(width, _WORD_BITS // width)
        forward(self.m, words, unpack.i)
        return unpack.o

    def gather(self, name: str, parts: stream.Interface) -> stream.Interface:
        """The words that `parts` make."""
        width = len(Value.cast(parts.payload))
        self.m.submodules[name] = pack = Pack(width, _WORD_BITS // width)
        forward(self.m, parts, pack.i)
        return pack.o

    def combined(
        self, formula: Callable[..., Value], *polynomials: stream.Interface
    ) -> stream.Interface:
        """The words of a polynomial that has `formula` of the others' coefficients as its own."""

        def coefficients(port: stream.Interface) -> Sequence[Value]:
            width = len(port.payload) // WORD_BYTES
            return [port.payload.word_select(k, width) for k in range(WORD_BYTES)]

        results = map(formula, *map(coefficients, polynomials))
        return join(self.m, polynomials, Cat(each[:8] for each in results))

    def with_randomness(self, size: int, use: Callable[[stream.Interface], None]) -> None:
        words, drawn = self.intake.words, self.hasher.words
        generator.supply_or_draw(self, size, use, supplied=words, drawn=drawn)

    def expand(self, label: Label) -> None:
        """Leaves the hasher giving the hash of `label` and the seed."""
        with self.hashing(label) as message:
            self.copy(self._seed_bytes, message, count=SEED_BYTES)

    def multiply(self, factor: stream.Interface) -> None:
        self.pour(factor, self.factor, size=self.params.n)
