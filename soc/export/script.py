"""A scheme's side of the export: above all, what the testbench of its engine does."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.scheme import Memory, Set
from litepqc.cores.schemes import scheme_of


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
            yield f"run(DECAP, 0, {self._input(ciphertext)}, {at}, 0);"
            yield self._expect(at, secret, "wrong decapsulation")
