"""Drives a whole `Engine`, with a memory around it."""

from litepqc.cores.frodo.engine import Engine
from litepqc.cores.frodo.interface import MemoryMap, Operation
from litepqc.cores.frodo.params import Lattice, ParameterSet
from litepqc.cores.frodo.profiles import Profile
from litepqc.cores.sim.commands import Buffers, Commander


def buffers_for(lattice: Lattice) -> Buffers:
    """A secret key is the longest of all inputs and outputs."""
    return Buffers.of_sizes(lattice.public_key_bytes, *[lattice.secret_key_bytes] * 2)


class EngineUser(Commander):
    """Its methods that are named for operations return what the Sage model's functions do."""

    def __init__(self, params: ParameterSet, profile: Profile, *, stall: float = 0) -> None:
        self.params, places = params, buffers_for(params.lattice)
        super().__init__(Engine(MemoryMap(params.lattice, profile, places.end)), places, stall)

    async def keygen(self, seed: bytes | None = None) -> tuple[bytes, bytes]:
        await self._do(Operation.KEYGEN, seed, 0)
        public_key = self.memory.read(self.places.public_key, self.params.public_key_bytes)
        return public_key, await self._do(Operation.EXPORT_KEY, None, self.params.secret_key_bytes)

    async def encapsulate(self, key: bytes, random: bytes | None = None) -> tuple[bytes, bytes]:
        self.memory.write(self.places.public_key, key)
        size = self.params.ciphertext_bytes
        output = await self._do(Operation.ENCAP, random, size + self.params.shared_secret_bytes)
        return output[:size], output[size:]

    async def load(self, secret_key: bytes) -> None:
        await self._do(Operation.LOAD_KEY, secret_key, 0)

    async def decapsulate(self, ciphertext: bytes) -> bytes:
        return await self._do(Operation.DECAP, ciphertext, self.params.shared_secret_bytes)

    async def _do(self, operation: Operation, data: bytes | None, output_bytes: int) -> bytes:
        await self.command(operation, data, ephemeral=self.params.ephemeral)
        return self.memory.read(self.places.output, output_bytes)
