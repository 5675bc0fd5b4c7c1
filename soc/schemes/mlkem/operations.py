"""Blocks of the whole engine: a key exchange, and the operations that have traces of their own."""

from functools import partial
from hashlib import sha3_512
from random import Random

from litepqc.cores.mlkem.interface import MemoryMap, Operation
from litepqc.cores.mlkem.matrix import USUAL_BLOCKS
from litepqc.cores.mlkem.params import SEED_BYTES, ParameterSet
from litepqc.cores.mlkem.profiles import Profile
from litepqc.cores.sim.block import Block
from litepqc.cores.sim.commands import Buffers
from litepqc.soc.schemes.exchange import Exchange, exchange
from litepqc.soc.schemes.mlkem import plain_model
from litepqc.soc.schemes.mlkem.blocks import blocks_needed
from litepqc.soc.sim.engine_block import Command, Expect, Step, Store, engine_block
from litepqc.soc.sim.kem_block import exchange_steps, sage_model

SAGE_MODELS = "litepqc.sage_ref.mlkem.kem"


class Operations:
    """Power traces must be equally long, so their keys have matrices of only the usual blocks."""

    def __init__(self, params: ParameterSet, profile: Profile) -> None:
        self._params, size = params, params.secret_key_bytes
        self._places = Buffers.of_sizes(params.public_key_bytes, size, size)
        self._block = partial(engine_block, MemoryMap(params, profile), self._places, {})
        self._fixed = self._known(self._draw(Random("fixed")), sage=False)

    def exchange(self) -> Block:
        """Its secret is d, z and m."""
        params, places = self._params, self._places

        def script(secret: bytes, sage: bool) -> list[Step]:
            known = self._known(secret, sage)
            rejection = partial(plain_model.rejection, known.secret_key)
            return exchange_steps(places, secret, params.seed_bytes, known, rejection)

        unlucky = {"a matrix that needs a fourth block": partial(self._draw, is_usual=False)}
        return self._block(script, self._draw, rare=unlucky)

    def decap(self) -> Block:
        """Its secret is s. The ciphertext and the rest of the key are those of the fixed s."""
        places, known, size = self._places, self._fixed, self._params.vector_bytes
        own, rejected = known.secret_key[:size], plain_model.rejection(*known[1:3])

        def script(secret: bytes, _sage: bool) -> list[Step]:
            return [
                Store(places.input, known.secret_key, "public"),
                Store(places.input, secret),
                Command(Operation.LOAD_KEY),
                Store(places.input, known.ciphertext, "public"),
                Command(Operation.DECAP, traced=True),
                Expect(places.output, known.shared_secret if secret == own else rejected),
            ]

        def draw(random: Random) -> bytes:
            seed = random.randbytes(self._params.seed_bytes)
            return plain_model.key_pair(self._params, seed)[1][:size]

        return self._block(script, draw, fixed=own, with_sage=False)

    def _draw(self, random: Random, *, is_usual: bool = True) -> bytes:
        return seed_with(self._params, random, is_usual=is_usual) + random.randbytes(SEED_BYTES)

    def _known(self, secret: bytes, sage: bool) -> Exchange:
        params = self._params
        seed, random = secret[: params.seed_bytes], secret[params.seed_bytes :]
        if sage:
            return exchange(sage_model(SAGE_MODELS), params, seed, random)
        return plain_model.exchange(params, seed, random)


def seed_with(params: ParameterSet, random: Random, *, is_usual: bool) -> bytes:
    """A key's seed whose matrix has only the usual blocks, or else one that needs more."""
    places = range(params.rank)
    while True:
        seed = random.randbytes(params.seed_bytes)
        public = sha3_512(seed[:SEED_BYTES] + bytes([params.rank])).digest()[:SEED_BYTES]
        most = max(blocks_needed(public, i, j) for i in places for j in places)
        if (most == USUAL_BLOCKS) == is_usual:
            return seed
