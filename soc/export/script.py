"""A scheme's side of the export: above all, what the testbench of its engine does."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from random import Random
from typing import Any, Generic, TypeVar, cast

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.scheme import Kem, KemSet, Memory, Set
from litepqc.cores.schemes import scheme_of
from litepqc.soc.schemes.exchange import Exchange, KemModel, exchange

_KemSet = TypeVar("_KemSet", bound=KemSet)
_SLOWEST_BUS = 16
"""The most cycles that a testbench's memory takes for a word."""


class Script(ABC, Generic[Set, Memory]):
    """Commands for an engine, the first contents of its memory, and the checks on the results.

    Answers lie after the engine's own memory, out of its reach.

    Attributes:
        array: What a block's port means if it is an array of `{length}` words.
        parts: The files of export/verilog whose tasks it calls, beyond those that all have.
        values: The parameters that those need.
    """

    array = "{length} words"
    parts: tuple[str, ...] = ()

    def __init__(self, params: Set, memory: Memory) -> None:
        self.params, self.memory, self.values = params, memory, dict[str, int]()
        self.image, self.end, self._free = "", memory.window.total_bytes, 0

    @abstractmethod
    def sizes(self) -> dict[str, int]:
        """The bytes of each thing that a user puts in the engine's memory or finds there."""

    @abstractmethod
    def lines(self) -> Iterator[str]:
        """The statements. `image` and `end` are complete only once these have all been taken."""

    def patience(self) -> int:
        """The cycles that a command may take."""
        return max(scheme_of(self.memory).contract(self.memory).time_limits.values())

    def _expect(self, address: int, data: bytes, cause: str) -> str:
        return f'same({address}, {self._answer(data)}, {len(data)}, "{cause}");'

    def _buffer(self, size: int) -> int:
        address, alignment = self._free, self.memory.window.alignment
        self._free += ceil_div(size, alignment) * alignment
        return address

    def _input(self, data: bytes) -> int:
        return self._store(self._buffer(len(data)), data)

    def _answer(self, data: bytes) -> int:
        self.end += len(data)
        return self._store(self.end - len(data), data)

    def _store(self, address: int, data: bytes) -> int:
        rows = (data[k : k + 32].hex(" ") for k in range(0, len(data), 32))
        self.image += "\n".join([f"@{address:x}", *rows, ""])
        return address


class KemScript(Script[Set, Memory]):
    """Each operation that the engine has does its part of one key exchange."""

    def lines(self) -> Iterator[str]:
        steps = {"ENCAP": self._encapsulate, "DECAP": self._decapsulate, "KEYGEN": self._generate}
        for name, step in steps.items():
            if any(operation.name == name for operation in self.memory.operations):
                yield from step()

    @abstractmethod
    def _encapsulate(self) -> Iterator[str]: ...
    @abstractmethod
    def _decapsulate(self) -> Iterator[str]: ...
    @abstractmethod
    def _generate(self) -> Iterator[str]: ...

    def _expect_secrets(self, key: bytes, secrets: dict[bytes, bytes], at: int) -> Iterator[str]:
        """Loads `key`, which must then give the secret of each ciphertext `at` that address."""
        yield f"run(LOAD_KEY, 0, {self._input(key)}, 0, 0);"
        for ciphertext, secret in secrets.items():
            yield from self._run_decap(self._input(ciphertext), at)
            yield self._expect(at, secret, "wrong decapsulation")

    def _run_decap(self, ciphertext: int, secret: int) -> Iterator[str]:
        yield f"run(DECAP, 0, {ciphertext}, {secret}, 0);"


class ExchangeScript(KemScript[_KemSet, Memory]):
    """For a KEM whose keys lie in memory as the standard's bytes, and that never tries again."""

    def __init__(self, params: _KemSet, memory: Memory) -> None:
        super().__init__(params, memory)
        sizes = (
            params.seed_bytes,
            cast("Kem[Any, Any, Any]", scheme_of(params)).random_bytes(params),
        )
        self._seed, self._random = map(Random(0).randbytes, sizes)
        self._public_key, self._secret_key, self._ciphertext, self._secret = self._exchange()
        self._output = self._buffer(
            max(params.secret_key_bytes, len(self._ciphertext + self._secret))
        )

    @abstractmethod
    def _exchange(self) -> tuple[bytes, bytes, bytes, bytes]:
        """Both keys of `_seed`, and the ciphertext and the shared secret of `_random`."""

    @abstractmethod
    def _rejection(self, forged: bytes) -> bytes: ...

    def sizes(self) -> dict[str, int]:
        return {
            "A public key": len(self._public_key),
            "A secret key": len(self._secret_key),
            "A shared secret": len(self._secret),
            "A ciphertext": len(self._ciphertext),
            "A key's seed": len(self._seed),
            "An encapsulation's random bytes": len(self._random),
        }

    def patience(self) -> int:
        return _SLOWEST_BUS * super().patience()

    def _encapsulate(self) -> Iterator[str]:
        key, random = self._input(self._public_key), self._input(self._random)
        yield f"run(ENCAP | SUPPLIED, {key}, {random}, {self._output}, 0);"
        yield self._expect(self._output, self._ciphertext + self._secret, "wrong encapsulation")

    def _decapsulate(self) -> Iterator[str]:
        forged = bytes([self._ciphertext[0] ^ 1]) + self._ciphertext[1:]
        secrets = {self._ciphertext: self._secret, forged: self._rejection(forged)}
        yield from self._expect_secrets(self._secret_key, secrets, self._output)

    def _generate(self) -> Iterator[str]:
        key = self._buffer(len(self._public_key))
        yield "run(ZEROIZE, 0, 0, 0, 0);"  # The same key may have been loaded.
        yield f"run(KEYGEN | SUPPLIED, {key}, {self._input(self._seed)}, 0, 0);"
        yield self._expect(key, self._public_key, "wrong public key")
        yield f"run(EXPORT_KEY, 0, 0, {self._output}, 0);"
        yield self._expect(self._output, self._secret_key, "wrong secret key")


class ModelScript(ExchangeScript[_KemSet, Memory]):
    """Its answers are those of a subclass's `model`."""

    model: KemModel

    def _exchange(self) -> Exchange:
        return exchange(self.model, self.params, self._seed, self._random)

    def _rejection(self, forged: bytes) -> bytes:
        return self.model.decapsulate(self.params, self._secret_key, forged)
