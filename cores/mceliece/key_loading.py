"""Secret keys into the engine and out of it."""

from typing import cast

from amaranth import Signal

from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import every, gate
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.machine import KemMachine
from litepqc.cores.mceliece.niederreiter.key_port import KeyPort, key_port
from litepqc.cores.mceliece.ordering.benes import Network

export = KemMachine.export_key


class KeyLoading:
    """Adds a Beneš `Network` to `machine`. It fills the private key's tables through `key`."""

    def __init__(self, machine: KemMachine) -> None:
        self.machine = machine
        network = Network(machine.code.m, machine.profile.benes_lanes, scratch=machine.scratch)
        self.network = machine.add("network", network)
        self.key = cast(KeyPort, key_port(machine.code).create(path=("loading",)))
        self.activity = Signal(Activity)

    def load(self) -> None:
        """Only the first n entries of the field ordering are entered: no others are ever used."""
        machine, m, code, key = self.machine, self.machine.m, self.machine.code, self.key
        fields, reader, ordering = code.secret_key_fields, machine.reader, Signal()
        gate(m, self.network.o, key.ordering, ordering)
        with m.If(every(m, key.ordering, code.n)):
            m.d.sync += ordering.eq(0)
        show(m, self.activity, {Activity.CONTROL_BITS: ordering})

        machine.guard_replacing()
        machine.wake(self.network, machine.key, machine.scratch)
        machine.open_input(machine.command.input, code.secret_key_bytes)
        machine.send(key.clear)
        machine.save(reader.bytes, range(fields["control"].start))
        with machine.step():
            m.d.sync += ordering.eq(1)
        with machine.recalling_elements(fields["goppa"], key.goppa):
            sinks = machine.store.i, self.network.i
            machine.copy(reader.bytes, *sinks, count=len(fields["control"]))
        machine.save(reader.bytes, fields["rejection"])
        machine.wait(~ordering & ~key.goppa.valid & ~key.busy)
        machine.remember("has_key")
