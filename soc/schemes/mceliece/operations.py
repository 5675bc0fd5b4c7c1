"""Blocks of the whole engine: a key exchange, and the operations that have traces of their own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from random import Random
from typing import Any

from litepqc.cores.common.bits import joined
from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece.interface import MemoryMap, Operation
from litepqc.cores.mceliece.params import SEED_BYTES, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.cores.mceliece.sim.engine import Places
from litepqc.cores.sim.block import Block
from litepqc.soc.schemes.mceliece import plain_model
from litepqc.soc.schemes.mceliece.blocks.common import SAGE_MODELS
from litepqc.soc.schemes.mceliece.samples import draw_of
from litepqc.soc.sim.engine_block import Command, Expect, Step, Store, engine_block

_LARGEST_AS_GATES = 2**7
"""A larger field's RAMs would make too many gates for traces side by side."""


def _kem(sage: bool) -> Any:  # noqa: ANN401 - a module
    return import_module("litepqc.sage_ref.mceliece.kem") if sage else plain_model


class Operations:
    def __init__(self, params: ParameterSet, profile: Profile) -> None:
        self._params, self._code = params, params.code
        self._places = places = Places.packed(params.code, profile, 2 * params.code.draw_bytes)
        usual = memory_map(params.code, profile, None).buffer_bytes
        self._memory = MemoryMap(params.code, profile, max(usual, places.end))
        form = {"semi_systematic": params.semi_systematic, "confirm": params.confirm}
        self._block = partial(engine_block, self._memory, places, form)
        seeding = Store(places.input, bytes(SEED_BYTES), "masks")
        stirring = Command(Operation.STIR, fields={"length": SEED_BYTES})
        self._masking = [seeding, stirring] if profile.masked else []

    def keygen(self) -> Block:
        """Its secret is the seed."""
        return self._block(lambda seed, sage: self._keygen(seed, sage)[0], self._good_seed)

    def exchange(self) -> Block:
        """Its secret is the seed of a key, and then the draws of an error."""
        params, code, places = self._params, self._code, self._places

        def script(secret: bytes, sage: bool) -> list[Step]:
            steps, public_key, secret_key = self._keygen(secret[:SEED_BYTES], sage)
            models: Any = import_module(SAGE_MODELS) if sage else plain_model
            draws = secret[SEED_BYTES:]
            ciphertext, shared = models.encapsulator(params, public_key, draws)
            swapped = {"input": places.output, "output": places.input}
            return [
                *self._masking,
                *steps,
                Command(Operation.LOAD_KEY, "load", fields=swapped),
                Store(places.input, draws),
                Command(Operation.ENCAP, "encap", True, {"length": len(draws)}),
                Expect(places.output, ciphertext + shared),
                Command(Operation.DECAP, "decap", True, swapped),
                Expect(places.input, shared, self._memory.secret_shares),
                *self._decap(secret_key, bytes(len(ciphertext)), sage),
            ]

        def draw(random: Random) -> bytes:
            return draw_of(code, random.sample(range(code.n), code.t))

        def retried(random: Random) -> bytes:
            while plain_model.keygen(params, seed := random.randbytes(SEED_BYTES))[2] == 1:
                pass
            return seed + bytes(code.draw_bytes) + draw(random)

        rare = {"a failed attempt and a rejected draw": retried}
        return self._block(script, lambda r: self._good_seed(r) + draw(r), rare=rare)

    def decap(self) -> Block:
        """Any bytes load as a key, with a random support, a random monic g and a random s.

        So a random key needs no key generation. A masked engine does not encrypt again, and so is
        only right for an irreducible g.
        """

        def any_key(key: bytes, _: bytes, random: Random) -> bytes:
            drawn = random.randbytes(len(key))
            if not self._masking:
                return drawn
            return self._replaced(drawn, "goppa", joined(self._irreducible(random), 2))

        return self._under_other_keys(any_key, range(self._code.n))

    def decap_verdict(self) -> Block:
        """The other keys differ only in the order of their support, and reject the ciphertext."""

        def rejecting(key: bytes, ciphertext: bytes, random: Random) -> bytes:
            while True:
                other = self._shuffled(key, range(self._code.n), random)
                if not plain_model.error_of(self._code, other, ciphertext):
                    return other

        return self._under_other_keys(rejecting, range(self._code.n))

    def decap_error(self) -> Block:
        """The other keys decode the ciphertext too, each to an error of its own.

        The ciphertext has no bits for the last k positions, so their order only moves the error.
        """
        last = range(self._code.mt, self._code.n)
        if len(last) <= self._code.t:
            raise BuildError("decap_error needs a code whose k is above its t")
        return self._under_other_keys(lambda key, _, r: self._shuffled(key, last, r), last)

    def _under_other_keys(
        self, other_key: Callable[[bytes, bytes, Random], bytes], positions: range
    ) -> Block:
        """Its secret is the secret key. The ciphertext is public, and so always the same.

        That is the fixed key's, for an error among these `positions`. `other_key` is given both.
        """
        params, code = self._params, self._code
        public_key, key, _ = plain_model.keygen(params, Random("fixed").randbytes(SEED_BYTES))
        draw = draw_of(code, Random(0).sample(positions, code.t))
        sent = plain_model.encapsulator(params, public_key, draw)
        assert sent

        def script(secret_key: bytes, sage: bool) -> list[Step]:
            loading = Store(self._places.input, secret_key), Command(Operation.LOAD_KEY)
            traced = self._decap(secret_key, sent[0], sage, traced=True)
            if not self._masking:
                return [*loading, *traced]
            # A ciphertext is read in whole words, so no byte of the key may be left behind it. The
            # first decapsulation splits the key into shares, and is not traced.
            wiping = Store(self._places.input, bytes(len(key)), "public")
            return [*self._masking, *loading, wiping, traced[0], Command(Operation.DECAP), *traced]

        block = self._block(script, partial(other_key, key, sent[0]), fixed=key)
        return replace(block, in_step=bool(self._masking) and code.q <= _LARGEST_AS_GATES)

    def _shuffled(self, key: bytes, positions: range, random: Random) -> bytes:
        at = self._code.secret_key_fields["control"]
        pi = plain_model.benes(key[at.start : at.stop], self._code.m)
        moved = slice(positions.start, positions.stop)
        pi[moved] = random.sample(pi[moved], len(positions))
        return self._replaced(key, "control", plain_model.control_bits(pi))

    def _replaced(self, key: bytes, field: str, octets: bytes) -> bytes:
        at = self._code.secret_key_fields[field]
        return key[: at.start] + octets + key[at.stop :]

    def _irreducible(self, random: Random) -> list[int]:
        code = self._code
        beta = [random.randrange(code.q) for _ in range(code.t)]
        return plain_model.irreducible(code, beta) or self._irreducible(random)

    def _good_seed(self, random: Random) -> bytes:
        """One whose first attempt succeeds, so that all traces keep in step."""
        return plain_model.keygen(self._params, random.randbytes(SEED_BYTES))[1][:SEED_BYTES]

    def _keygen(self, seed: bytes, sage: bool) -> tuple[list[Step], bytes, bytes]:
        """The steps, which leave the secret key in the output buffer, and both keys."""
        public_key, secret_key, _ = _kem(sage).keygen(self._params, seed)
        places, size, stride = self._places, self._code.row_bytes, self._memory.row_stride
        rows = [
            Expect(places.public_key + k * stride, public_key[k * size : (k + 1) * size])
            for k in range(self._code.mt)
        ]
        steps = [Store(places.input, seed), Command(Operation.KEYGEN, "keygen", True), *rows]
        steps += [Command(Operation.EXPORT_KEY), Expect(places.output, secret_key)]
        return steps, public_key, secret_key

    def _decap(self, key: bytes, ciphertext: bytes, sage: bool, traced: bool = False) -> list[Step]:
        secret = _kem(sage).decap(self._params, key, ciphertext)
        return [
            Store(self._places.input, ciphertext, "public"),
            Command(Operation.DECAP, traced=traced),
            Expect(self._places.output, secret, self._memory.secret_shares),
        ]
