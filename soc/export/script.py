"""What an engine's testbench does, which each scheme writes for itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import Window


class Script(ABC):
    """Commands for an engine, the first contents of its memory, and the checks on the results.

    Answers lie after the engine's own memory, out of its reach.

    Attributes:
        parts: The files of export/verilog whose tasks it calls, beyond those that all have.
        values: The parameters that those need, and `PATIENCE`, the cycles that a command may take.
    """

    parts: tuple[str, ...] = ()
    values: dict[str, int]

    def __init__(self, window: Window) -> None:
        self.image, self.end = "", window.total_bytes
        self._alignment, self._free = window.alignment, 0

    @abstractmethod
    def lines(self) -> Iterator[str]:
        """The statements. `image` and `end` are complete only once these have all been taken."""

    def _expect(self, address: int, data: bytes, cause: str) -> str:
        return f'same({address}, {self._answer(data)}, {len(data)}, "{cause}");'

    def _buffer(self, size: int) -> int:
        address = self._free
        self._free += ceil_div(size, self._alignment) * self._alignment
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
