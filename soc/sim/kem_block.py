"""The scripts of a KEM with the usual operations, and the blocks of one that needs no others."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from random import Random
from typing import Any, cast

from litepqc.cores.engine.kem_interface import Operation
from litepqc.cores.scheme import AnyProfile, Kem, KemSet
from litepqc.cores.schemes import scheme_of
from litepqc.cores.sim.block import Block
from litepqc.cores.sim.commands import Buffers
from litepqc.soc.schemes.exchange import Exchange, KemModel, exchange
from litepqc.soc.sim.engine_block import Command, Expect, Step, Store, engine_block
from litepqc.soc.sim.lab import ENGINE, Entry


def keygen_steps(places: Buffers, seed: bytes, known: Exchange) -> list[Step]:
    """They leave the secret key in the output buffer."""
    return [
        Store(places.input, seed),
        Command(Operation.KEYGEN, "keygen", True),
        Expect(places.public_key, known.public_key),
        Command(Operation.EXPORT_KEY),
        Expect(places.output, known.secret_key),
    ]


def exchange_steps(
    places: Buffers, secret: bytes, size: int, known: Exchange, rejection: Callable[[bytes], bytes]
) -> list[Step]:
    """Makes a key and loads it again, exchanges a secret, and has a forged ciphertext rejected.

    The key's seed is the first `size` bytes of the `secret`, and the rest are for `ENCAP`.
    """
    swapped = {"input": places.output, "output": places.input}
    forged = bytes(len(known.ciphertext))
    return [
        *keygen_steps(places, secret[:size], known),
        Command(Operation.LOAD_KEY, "load", fields=swapped),
        Store(places.input, secret[size:]),
        Command(Operation.ENCAP, "encap", True),
        Expect(places.output, known.ciphertext + known.shared_secret),
        Command(Operation.DECAP, "decap", True, swapped),
        Expect(places.input, known.shared_secret),
        Store(places.input, forged, "public"),
        Command(Operation.DECAP),
        Expect(places.output, rejection(forged)),
    ]


def sage_model(name: str) -> KemModel:
    return cast("KemModel", import_module(name))


class KemBlocks:
    """Their answers come from the `plain` model, and from the Sage model in the module `models`."""

    def __init__(self, plain: KemModel, models: str, settings: tuple[str, ...]) -> None:
        self._plain, self._models, self._settings = plain, models, settings

    @property
    def cores(self) -> Mapping[str, Entry]:
        entry = Entry("a whole key exchange", self.exchange, self._settings, exported=False)
        return {ENGINE: entry}

    @property
    def operations(self) -> Mapping[str, Entry]:
        return {"decap": Entry("decapsulation", self.decap, self._settings)}

    def exchange(self, params: KemSet, profile: AnyProfile) -> Block:
        """Its secret is the key's seed, and then the random bytes of the encapsulation."""
        places, size = _places(params), params.seed_bytes

        def script(secret: bytes, sage: bool) -> list[Step]:
            model = sage_model(self._models) if sage else self._plain
            known = exchange(model, params, secret[:size], secret[size:])
            rejection = partial(model.decapsulate, params, known.secret_key)
            return exchange_steps(places, secret, size, known, rejection)

        return engine_block(_memory(params, profile), places, {}, script, partial(_draw, params))

    def decap(self, params: KemSet, profile: AnyProfile) -> Block:
        """Its secret is the secret key. The ciphertext is one for the fixed key."""
        places, size, model = _places(params), params.seed_bytes, self._plain
        fixed = _draw(params, Random("fixed"))
        known = exchange(model, params, fixed[:size], fixed[size:])

        def script(secret_key: bytes, _sage: bool) -> list[Step]:
            return [
                Store(places.input, secret_key),
                Command(Operation.LOAD_KEY),
                Store(places.input, known.ciphertext, "public"),
                Command(Operation.DECAP, traced=True),
                Expect(places.output, model.decapsulate(params, secret_key, known.ciphertext)),
            ]

        def draw(random: Random) -> bytes:
            return model.keygen(params, random.randbytes(size))[1]

        memory = _memory(params, profile)
        return engine_block(
            memory, places, {}, script, draw, fixed=known.secret_key, with_sage=False
        )


def _memory(params: KemSet, profile: AnyProfile) -> Any:  # noqa: ANN401 - the scheme's own
    scheme = scheme_of(params)
    return scheme.new_memory(params, profile, scheme.default_operations)


def _places(params: KemSet) -> Buffers:
    size = max(scheme_of(params).output_bytes(params).values())
    return Buffers.of_sizes(params.public_key_bytes, size, size)


def _draw(params: KemSet, random: Random) -> bytes:
    scheme = cast("Kem[Any, Any, Any]", scheme_of(params))
    return random.randbytes(params.seed_bytes + scheme.random_bytes(params))
