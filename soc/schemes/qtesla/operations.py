"""Blocks of the whole engine: all three operations, and signing with traces of its own."""

from functools import partial
from itertools import count
from random import Random

from litepqc.cores.qtesla.interface import MemoryMap, Operation
from litepqc.cores.qtesla.params import SEED_BYTES, ParameterSet
from litepqc.cores.qtesla.profiles import Profile
from litepqc.cores.sim.block import Block
from litepqc.cores.sim.commands import Buffers
from litepqc.sage_ref.qtesla import packing, samplers
from litepqc.sage_ref.qtesla.signatures import Model
from litepqc.soc.sim.engine_block import Command, Expect, Step, Store, engine_block

MESSAGE = b"litepqc!"


class Operations:
    def __init__(self, params: ParameterSet, profile: Profile) -> None:
        self._params, self._model, size = params, Model(params, sage=False), params.secret_key_bytes
        self._places = Buffers.of_sizes(params.public_key_bytes, size, size)
        self._block = partial(engine_block, MemoryMap(params, profile), self._places, {})

    def all_three(self) -> Block:
        """Its secret is the key's seed, and what signing draws."""
        params, places = self._params, self._places

        def script(secret: bytes, sage: bool) -> list[Step]:
            model, seed, random = Model(params, sage=sage), secret[:SEED_BYTES], secret[SEED_BYTES:]
            public_key, secret_key, _ = model.keygen(seed)
            return [
                Store(places.input, seed),
                Command(Operation.KEYGEN, "keygen", True),
                Expect(places.public_key, public_key),
                Command(Operation.EXPORT_KEY),
                Expect(places.output, secret_key),
                Command(Operation.LOAD_KEY, "load", fields={"input": places.output}),
                *self._signing(random),
                Expect(places.output, model.sign(secret_key, MESSAGE, random).signature),
                Store(places.input, MESSAGE, "public"),
                Command(Operation.VERIFY, "verify", True, {"length": len(MESSAGE)}),
            ]

        return self._block(script, lambda random: random.randbytes(2 * SEED_BYTES))

    def sign(self) -> Block:
        """Its secret is a key, and random bytes with which the first attempt passes, so that the
        traces are equally long. All keys have the same a."""
        places = self._places

        def script(secret: bytes, _sage: bool) -> list[Step]:
            key, random = secret[:-SEED_BYTES], secret[-SEED_BYTES:]
            return [
                Store(places.input, key),
                Command(Operation.LOAD_KEY),
                *self._signing(random),
                Expect(places.output, self._model.sign(key, MESSAGE, random).signature),
            ]

        def draw(random: Random) -> bytes:
            key = key_with(self._model, random, bytes(SEED_BYTES))
            return key + random_with(self._model, random, key, MESSAGE, attempts=1)

        return self._block(script, draw, fixed=draw(Random("fixed")), with_sage=False)

    def _signing(self, random: bytes) -> list[Step]:
        return [
            Store(self._places.input, random),
            Store(self._places.input + SEED_BYTES, MESSAGE, "public"),
            Command(Operation.SIGN, "sign", True, {"length": SEED_BYTES + len(MESSAGE)}),
        ]


def key_with(model: Model, random: Random, matrix_seed: bytes) -> bytes:
    """A new secret key that has these a."""
    params = model.params
    drawn = (
        samplers.gauss(params, random.randbytes(4 * params.sample_words * params.n))
        for _ in count()
    )
    small = (each for each in drawn if packing.largest_sum(each, params.weight) <= params.bound)
    start = b"".join(packing.pack(next(small), 8) for _ in range(params.k + 1))
    return model.completed(start + matrix_seed + random.randbytes(SEED_BYTES))[1]


def random_with(model: Model, random: Random, key: bytes, message: bytes, attempts: int) -> bytes:
    """Bytes with which a signature takes just so many `attempts`, none of which skips any of y."""
    while True:
        drawn = random.randbytes(SEED_BYTES)
        signed = model.sign(key, message, drawn)
        if (signed.attempts, signed.skipped) == (attempts, False):
            return drawn
