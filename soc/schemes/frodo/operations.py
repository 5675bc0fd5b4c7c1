"""Blocks of the whole engine: a key exchange, and the operations that have traces of their own."""

from functools import partial
from random import Random

from litepqc.cores.common.bits import joined
from litepqc.cores.engine.machine import STATE_BYTES
from litepqc.cores.frodo.interface import MemoryMap, Operation
from litepqc.cores.frodo.params import ParameterSet
from litepqc.cores.frodo.profiles import Profile
from litepqc.cores.frodo.sim.engine import buffers_for
from litepqc.cores.sim.block import Block
from litepqc.soc.schemes.exchange import Exchange, exchange
from litepqc.soc.schemes.frodo import plain_model
from litepqc.soc.sim.engine_block import Command, Expect, Step, Store, engine_block
from litepqc.soc.sim.kem_block import exchange_steps, keygen_steps, sage_model

SAGE_MODELS = "litepqc.sage_ref.frodo.kem"


class Operations:
    def __init__(self, params: ParameterSet, profile: Profile) -> None:
        self._params, self._places = params, buffers_for(params.lattice)
        memory = MemoryMap(params.lattice, profile)
        self._block = partial(engine_block, memory, self._places, {"ephemeral": params.ephemeral})
        seeding = Store(self._places.input, bytes(STATE_BYTES), "masks")
        stirring = Command(Operation.STIR, fields={"length": STATE_BYTES})
        self._masking = [seeding, stirring] if profile.masked else []

    def keygen(self) -> Block:
        """Its secret is the seed."""

        def script(seed: bytes, sage: bool) -> list[Step]:
            known = self._known(seed + bytes(self._params.random_bytes), sage)
            return [*self._masking, *keygen_steps(self._places, seed, known)]

        return self._block(script, lambda random: random.randbytes(self._params.seed_bytes))

    def exchange(self) -> Block:
        """Its secret is the seed of a key, and then the random bytes of an encapsulation."""
        params, places = self._params, self._places

        def script(secret: bytes, sage: bool) -> list[Step]:
            known = self._known(secret, sage)
            rejection = partial(plain_model.rejection, params.lattice, known.secret_key)
            steps = exchange_steps(places, secret, params.seed_bytes, known, rejection)
            return [*self._masking, *steps]

        return self._block(script, self._draw)

    def decap(self) -> Block:
        """Its secret is S. The ciphertext and the rest of the key are those of the fixed S."""
        lattice, places = self._params.lattice, self._places
        known, at = (
            self._known(self._draw(Random("fixed")), False),
            lattice.secret_key_fields["secret"],
        )
        key, rejected = known.secret_key, plain_model.rejection(lattice, *known[1:3])

        def script(secret: bytes, _sage: bool) -> list[Step]:
            is_right = secret == key[at.start : at.stop]
            return [
                *self._masking,
                Store(places.input, key, "public"),
                Store(places.input + at.start, secret),
                Command(Operation.LOAD_KEY),
                Store(places.input, known.ciphertext, "public"),
                Command(Operation.DECAP, traced=True),
                Expect(places.output, known.shared_secret if is_right else rejected),
            ]

        def draw(random: Random) -> bytes:
            return joined(
                (x % 2**16 for x in plain_model.sampled(lattice, random.randbytes(len(at)))), 2
            )

        return self._block(script, draw, fixed=key[at.start : at.stop], with_sage=False)

    def _draw(self, random: Random) -> bytes:
        return random.randbytes(self._params.seed_bytes + self._params.random_bytes)

    def _known(self, secret: bytes, sage: bool) -> Exchange:
        params = self._params
        seed, random = secret[: params.seed_bytes], secret[params.seed_bytes :]
        if sage:
            return exchange(sage_model(SAGE_MODELS), params, seed, random)
        return plain_model.exchange(params, seed, random)
