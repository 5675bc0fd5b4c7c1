"""RAMs for words in two shares."""

from amaranth import Module, Signal, Value

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import delayed
from litepqc.cores.masking.shares import Shared


class SharedRam:
    """A RAM for each share, in `m`. `data` is the word at the last cycle's `address`."""

    def __init__(
        self, m: Module, name: str, width: int, depth: int, *, persistent: bool = False
    ) -> None:
        self._m, self.address = m, Signal(range(depth), name=f"{name}_address")
        rams = [ram(width, depth, persistent=persistent) for _ in range(2)]
        reads, self._writes = [each.read_port() for each in rams], [x.write_port() for x in rams]
        for k, each in enumerate(rams):
            m.submodules[f"{name}_share_{k}"] = each
            m.d.comb += reads[k].addr.eq(self.address)
        self.data = Shared(read.data for read in reads)

    def write(self, address: Value | int, word: Shared) -> None:
        """Writes for as long as the enclosing `If` holds."""
        for port, share in zip(self._writes, word.shares, strict=True):
            self._m.d.comb += [port.en.eq(1), port.addr.eq(address), port.data.eq(share)]


class KeyRam(SharedRam):
    """A persistent one of `size` words, with one more behind them that makes their sum zero.

    Its owner shares the key anew by writing back every word, that one too. A fault in that pass
    would spoil the key for good, so all that is written is summed.

    Attributes:
        check: A pulse, a cycle or more after such a pass.
        damaged: A pulse two cycles after that, unless the sum is zero.
    """

    def __init__(self, m: Module, name: str, width: int, size: int) -> None:
        super().__init__(m, name, width, size + 1, persistent=True)
        self._size, self._sum = size, Shared.signal(width, f"{name}_sum")
        with m.If(self._writes[0].en):
            m.d.sync += self._sum.eq(self._sum ^ Shared(port.data for port in self._writes))
        self.check = Signal(name=f"{name}_check")
        # The two shares meet only once their sum is known to be zero.
        first, second = self._sum.when(self.check).registered(m, "revealed").shares
        self.damaged: Value = delayed(m, first != second, reset=True)

    def load(self, valid: Value, address: Value, word: Value) -> None:
        """Enters each unmasked `word` once after a reset. The sum follows in the next cycle."""
        m = self._m
        with m.If(valid):
            self.write(address, Shared.public(word))
        with m.If(delayed(m, valid & (address == self._size - 1), reset=True)):
            self.write(self._size, self._sum)
