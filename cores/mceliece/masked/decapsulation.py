"""The steps of a masked engine: handing its key over, and decapsulation."""

from collections.abc import Callable
from typing import cast

from amaranth import Mux, Signal

from litepqc.cores.common.streams import every, fires, increment
from litepqc.cores.engine import generator
from litepqc.cores.masking.trivium import MaskGenerator
from litepqc.cores.mceliece.field.gf import square
from litepqc.cores.mceliece.interface import Status
from litepqc.cores.mceliece.machine import KemMachine
from litepqc.cores.mceliece.masked.decapsulator import MaskedDecapsulator
from litepqc.cores.mceliece.niederreiter.key_port import KeyPort, key_port
from litepqc.cores.mceliece.params import HASH_BYTES


class MaskedDecapsulation:
    """Adds a `MaskedDecapsulator` and the generator of its masks to `machine`.

    Attributes:
        key: Through it the private key's tables are read, but only while `splitting`.
    """

    def __init__(self, machine: KemMachine) -> None:
        self.machine, code = machine, machine.code
        self.unit = machine.add("masked", MaskedDecapsulator(code, machine.profile.masked_lanes))
        self.masks = machine.add("masks", MaskGenerator(len(self.unit.fresh)))
        self.key = cast(KeyPort, key_port(code).create(path=("splitting",)))
        self.splitting = Signal()
        machine.m.d.comb += [
            self.unit.fresh.eq(self.masks.o.payload),
            self.unit.confirm.eq(machine.command.confirm),
        ]
        self._look_up_key()

    def after(self, make_key: Callable[[], None]) -> Callable[[], None]:
        """The steps of `make_key`, and then those that give the unit its copy of that key."""
        machine, unit = self.machine, self.unit

        def steps() -> None:
            make_key()
            machine.wake(unit, machine.key)
            machine.assign(self.splitting.eq(1))
            machine.wait(~self.splitting & unit.key.ready)
            machine.recall(machine.code.secret_key_fields["rejection"], unit.rejection)

        return steps

    def decapsulate(self) -> None:
        machine, command, unit = self.machine, self.machine.command, self.unit
        size, octets = machine.ciphertext_bytes(), machine.reader.bytes
        machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
        generator.draw(machine)
        machine.wake(unit, self.masks)
        machine.copy(machine.hasher.bytes, self.masks.seed, count=self.masks.seed_bytes)
        machine.wait(self.masks.o.valid)

        machine.open_input(command.input, size)
        machine.copy(octets, unit.i, count=machine.code.syndrome_bytes)
        if machine.code.mt % 8:
            machine.refuse(Status.BAD_PADDING, when=machine.ends_in_padding(unit.i))
        machine.copy(octets, unit.i, count=Mux(command.confirm, HASH_BYTES, 0))
        machine.open_input(command.input, size)
        machine.copy(octets, unit.i, count=size)
        machine.give_secret(*unit.o)

    def _look_up_key(self) -> None:
        """α of all n positions, and then 1/g² of the first mt, whose lookups have the tag."""
        m, code, sink = self.machine.m, self.machine.code, self.unit.key
        lookup, column = self.key.lookup, self.key.column
        position, parts = Signal(range(code.n)), Signal(2)
        scale = square(code.field, column.payload.scale)
        m.d.comb += [
            lookup.valid.eq(self.splitting & ~parts[1]),
            lookup.payload.position.eq(position),
            lookup.payload.tag.eq(parts[0]),
            sink.valid.eq(column.valid & self.splitting),
            sink.payload.eq(Mux(column.payload.tag, scale, column.payload.alpha)),
            column.ready.eq(sink.ready),
        ]
        with m.If(fires(lookup)):
            ends = increment(m, position, code.n) | parts[0] & (position == code.mt - 1)
            m.d.sync += parts.eq(parts + ends)
        with m.If(every(m, sink, code.n + code.mt)):
            m.d.sync += self.splitting.eq(0)
