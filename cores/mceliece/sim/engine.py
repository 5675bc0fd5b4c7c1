"""Drives a whole `Engine`, with a memory around it."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import COMMAND, MemoryMap, Operation, Status
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, Code, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.sim.bench import Bench, Context, SimulationError
from litepqc.cores.sim.checks import check_length
from litepqc.cores.sim.feed import MAX_CYCLES
from litepqc.cores.sim.memory import Memory

_MOST_INPUT = 2 ** COMMAND["length"].width - 1


@dataclass(frozen=True)
class Places:
    """The byte addresses of a command's three buffers, which all lie below `end`."""

    public_key: int
    input: int
    output: int
    end: int

    @classmethod
    def packed(cls, code: Code, profile: Profile, input_bytes: int = 0) -> "Places":
        """With room for the keys, and for an input of `input_bytes`."""
        public = _aligned(MemoryMap(code, profile).public_key_bytes)
        secret = _aligned(code.secret_key_bytes + 2 * HASH_BYTES)
        output = public + max(secret, _aligned(input_bytes))
        return cls(0, public, output, output + secret)

    def command(self, operation: Operation | int, **fields: int) -> int:
        """All the bits of a command on these buffers. A number need not be an `Operation`."""
        addresses: Any = {"public_key": self.public_key, "input": self.input, "output": self.output}
        number = operation.value if isinstance(operation, Operation) else operation
        return COMMAND.const(addresses | fields).as_bits() | number << COMMAND["operation"].offset


def _aligned(size: int) -> int:
    return ceil_div(size, ALIGNMENT) * ALIGNMENT


class EngineUser:
    """An engine and its `memory`. Give `run` a script that awaits the other methods.

    Those that are named for operations return what their namesakes among the models do.

    Attributes:
        cycles: The engine's own count for the last command of each operation.
    """

    ctx: Context

    def __init__(
        self, code: Code, profile: Profile, places: Places | None = None, *, stall: float = 0
    ) -> None:
        profile = profile.suited_to(code)
        self.code, self.places = code, places or Places.packed(code, profile, 64 * code.draw_bytes)
        self.map = MemoryMap(code, profile, self.places.end)
        self.engine = Engine(self.map)
        self.bench = Bench(self.engine, stall=stall)
        self.memory = Memory(self.bench, self.engine.memory)
        self.cycles: dict[Operation | int, int] = {}

    def run(
        self,
        script: Callable[[], Awaitable[object]],
        *,
        vcd: str | os.PathLike[str] | None = None,
        limit: int = MAX_CYCLES,
    ) -> None:
        """Simulates until `async def script()` returns."""

        async def testbench(ctx: Context) -> None:
            self.ctx = ctx
            await script()

        self.bench.add(testbench)
        self.bench.run(limit, vcd=vcd)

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

    async def offer(self, operation: Operation | int, data: bytes | None, **fields: int) -> None:
        """Gives the engine a command, with any `data` as its supplied input."""
        if data is not None:
            room = min(self.places.output - self.places.input, _MOST_INPUT)
            if len(data) > room:
                raise ValueError(f"the input buffer has {room} bytes, too few for {len(data)}")
            self.memory.write(self.places.input, data)
            fields = {"supplied": 1, "length": len(data)} | fields
        await self.bench.put(
            self.ctx, self.engine.command, self.places.command(operation, **fields)
        )

    async def command(
        self,
        operation: Operation | int,
        data: bytes | None = None,
        *,
        expect: Status = Status.OK,
        **fields: int,
    ) -> Any:  # noqa: ANN401 - layout fields are untyped
        """Runs a command, and returns its `status`, `attempts` and `cycles`."""
        await self.offer(operation, data, **fields)
        result = await self.bench.get(self.ctx, self.engine.result)
        if result.status != expect:
            raise SimulationError(f"{operation} ended with {result.status}, not {expect}")
        self.cycles[operation] = result.cycles
        return result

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
        """The shared secret, with the key that is loaded."""
        check_length("the bytes of the ciphertext", ciphertext, params.ciphertext_bytes)
        await self.command(Operation.DECAP, ciphertext, **self._form(params))
        return self.memory.read(self.places.output, HASH_BYTES)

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
        received = await user.decap(params, ciphertext)
        cycles = {name: user.cycles[operation] for name, operation in _STEPS.items()}
        found.append(Exchange(*keys, ciphertext, sent, received, cycles))

    user.run(script, vcd=vcd)
    return found[0]
