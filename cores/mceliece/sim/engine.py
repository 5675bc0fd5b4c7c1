"""Drives a whole `Engine`, with a memory around it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from litepqc.cores.masking.shares import joined_shares
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import COMMAND, MemoryMap, Operation
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, Code, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.sim.checks import check_length
from litepqc.cores.sim.commands import Buffers, Commander


class Places(Buffers):
    @classmethod
    def packed(cls, code: Code, profile: Profile, input_bytes: int = 0) -> "Places":
        """With room for the keys, and for an input of `input_bytes`."""
        public, secret = MemoryMap(code, profile).public_key_bytes, code.secret_key_bytes
        return cls.of_sizes(
            public, max(secret + 2 * HASH_BYTES, input_bytes), secret + 2 * HASH_BYTES
        )

    def command(self, operation: Operation | int, **fields: int) -> int:
        return self.bits_of(COMMAND, operation, **fields)


class EngineUser(Commander):
    """Its methods that are named for operations return what their namesakes among the models do."""

    def __init__(
        self, code: Code, profile: Profile, places: Places | None = None, *, stall: float = 0
    ) -> None:
        profile = profile.suited_to(code)
        places = places or Places.packed(code, profile, 64 * code.draw_bytes)
        self.code, self.map = code, MemoryMap(code, profile, places.end)
        super().__init__(Engine(self.map), places, stall)

    @property
    def public_key(self) -> bytes:
        """The one in memory, in the standard's bytes."""
        return b"".join(self.memory.read(row, self.code.row_bytes) for row in self._rows)

    @public_key.setter
    def public_key(self, key: bytes) -> None:
        check_length("the bytes of the public key", key, self.code.public_key_bytes)
        size = self.code.row_bytes
        for k, row in enumerate(self._rows):
            self.memory.write(row, key[k * size : (k + 1) * size])

    @property
    def _rows(self) -> range:
        start = self.places.public_key
        return range(start, start + self.map.public_key_bytes, self.map.row_stride)

    async def keygen(
        self, params: ParameterSet, seed: bytes | None = None
    ) -> tuple[bytes, bytes, int]:
        """The public key, the secret key, and the attempts."""
        if seed is not None:
            check_length("the bytes of the seed", seed, SEED_BYTES)
        result = await self.command(Operation.KEYGEN, seed, **self._form(params))
        return self.public_key, await self.export(), result.attempts

    async def encap(
        self, params: ParameterSet, random: bytes | None = None
    ) -> tuple[bytes, bytes, int]:
        """The ciphertext, the shared secret and the attempts, for `public_key`."""
        result = await self.command(Operation.ENCAP, random, **self._form(params))
        output = self.memory.read(self.places.output, params.ciphertext_bytes + HASH_BYTES)
        return output[:-HASH_BYTES], output[-HASH_BYTES:], result.attempts

    async def decap(self, params: ParameterSet, ciphertext: bytes) -> bytes:
        """The shared secret, with the key that is loaded. A masked engine must be seeded first."""
        check_length("the bytes of the ciphertext", ciphertext, params.ciphertext_bytes)
        await self.command(Operation.DECAP, ciphertext, **self._form(params))
        shares = self.memory.read(self.places.output, self.map.secret_shares * HASH_BYTES)
        return joined_shares(shares, HASH_BYTES)

    def _form(self, params: ParameterSet) -> dict[str, Any]:
        if params.code != self.code:
            raise ValueError(f"this engine is not for the code of {params.name}")
        return {"semi_systematic": params.semi_systematic, "confirm": params.confirm}

    async def load(self, secret_key: bytes) -> None:
        check_length("the bytes of the secret key", secret_key, self.code.secret_key_bytes)
        await self.command(Operation.LOAD_KEY, secret_key)

    async def export(self) -> bytes:
        await self.command(Operation.EXPORT_KEY)
        return self.memory.read(self.places.output, self.code.secret_key_bytes)


@dataclass(frozen=True)
class Exchange:
    """What the engine made, with the `cycles` of `keygen`, `encap`, `load` and `decap`."""

    public_key: bytes
    secret_key: bytes
    attempts: int
    ciphertext: bytes
    sent_secret: bytes
    received_secret: bytes
    cycles: dict[str, int]


_STEPS = {
    "keygen": Operation.KEYGEN,
    "encap": Operation.ENCAP,
    "load": Operation.LOAD_KEY,
    "decap": Operation.DECAP,
}


def exchange(
    params: ParameterSet,
    profile: Profile,
    seed: bytes,
    random: bytes,
    *,
    vcd: str | os.PathLike[str] | None = None,
    announce: Callable[[str], object] = lambda step: None,
) -> Exchange:
    """Makes a key from `seed`, encapsulates with `random`, loads the key anew, and decapsulates."""
    user = EngineUser(params.code, profile, Places.packed(params.code, profile, len(random)))
    found: list[Exchange] = []

    async def script() -> None:
        announce("keygen")
        keys = await user.keygen(params, seed)
        announce("encap")
        ciphertext, sent, _ = await user.encap(params, random)
        announce("load")
        await user.load(keys[1])
        announce("decap")
        if user.map.is_masked:
            await user.command(Operation.STIR, os.urandom(SEED_BYTES))
        received = await user.decap(params, ciphertext)
        cycles = {name: user.cycles[operation] for name, operation in _STEPS.items()}
        found.append(Exchange(*keys, ciphertext, sent, received, cycles))

    user.run(script, vcd=vcd)
    return found[0]
