"""A machine for a scheme whose data are too long to move a byte at a time."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import TypeVar

from amaranth import Signal, Value
from amaranth.lib import enum, stream, wiring

from litepqc.cores.common.streams import gate
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.hasher import Hasher
from litepqc.cores.engine.machine import Machine
from litepqc.cores.engine.mover import Mover
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.engine.wide_hasher import WideHasher
from litepqc.cores.engine.word_ports import Intake, Outlet
from litepqc.cores.hashes.sponge import Hash

_Hasher = TypeVar("_Hasher", bound=Hasher | WideHasher)


class WordMachine(Machine[_Hasher]):
    """It can also `pour` words of `word_bits`, which its `intake` reads and its `outlet` writes.

    Attributes:
        activity: The stage that the program has last entered.
    """

    def __init__(
        self,
        contract: Contract,
        job: Job,
        hasher: _Hasher,
        *,
        key_bytes: int,
        spare_bytes: int,
        word_bits: int,
    ) -> None:
        super().__init__(
            contract, job, hasher, key_bytes=key_bytes, spare_bytes=spare_bytes, ports=1
        )
        m, window = self.m, self.window
        self.activity = Signal(contract.activity)
        self.intake = self.add("intake", Intake(window.width, word_bits))
        self.outlet = self.add("outlet", Outlet(window.address_width, window.width, word_bits))
        gate(m, self.reader.words, self.intake.i, self.units["intake"].use)
        m.d.comb += self.intake.restart.eq(self.reader.start.valid)
        wiring.connect(m, self.outlet.memory, self.ports[0])
        self._pourer = Mover(self, word_bits, "poured")

    def enter(self, stage: enum.Flag) -> None:
        with self.step():
            self.m.d.sync += self.activity.eq(stage)

    def pour(self, source: stream.Interface, *sinks: stream.Interface, size: int) -> None:
        """Gives each of `sinks` the next `size` bytes of `source`, in words."""
        self._pourer.copy(source, *sinks, count=8 * size // self._pourer.width)

    @contextmanager
    def hashing_with(
        self: "WordMachine[WideHasher]", kind: Hash, prefix: int | None = None
    ) -> Generator[stream.Interface]:
        """`hashing`, with any of the sponge's hashes."""
        self.assign(self.hasher.kind.eq(kind))
        with self.hashing(prefix) as message:
            yield message
        self.assign(self.hasher.kind.eq(Hash.SHAKE256))

    def open_words(self, address: Value, size: Value | int) -> None:
        """Has `intake` fetch the `size` bytes at `address`."""
        self.wake(self.intake)
        self.open_input(address, size)

    def open_outlet(self, address: Value) -> None:
        self.wake(self.outlet)
        self.send(self.outlet.start, self.word_address(address))

    def close_buffers(self) -> None:
        self.send(self.outlet.flush)
        super().close_buffers()

    def finish(self) -> None:
        self._pourer.finish()
        super().finish()
