"""Secret keys into the engine and out of it."""

from typing import cast

from amaranth import Signal
from amaranth.lib import wiring

from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import every
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import Status
from litepqc.cores.mceliece.machine import KemMachine
from litepqc.cores.mceliece.niederreiter.key_port import KeyPort, key_port
from litepqc.cores.mceliece.ordering.benes import Network


class KeyLoading:
    """Adds a Beneš `Network` to `machine`. It fills the private key's tables through `key`."""

    def __init__(self, machine: KemMachine) -> None:
        self.machine = machine
        network = Network(machine.code.m, machine.profile.benes_lanes, scratch=machine.scratch)
        self.network = machine.add("network", network)
        self.key = cast(KeyPort, key_port(machine.code).create(path=("loading",)))
        wiring.connect(machine.m, self.network.o, wiring.flipped(self.key.ordering))
        self.activity = Signal(Activity)

    def load(self) -> None:
        machine, m, code, key = self.machine, self.machine.m, self.machine.code, self.key
        ordering = Signal()
        with m.If(self.network.i.valid):
            m.d.sync += ordering.eq(1)
        with m.If(every(m, key.ordering, code.q)):
            m.d.sync += ordering.eq(0)
        show(m, self.activity, {Activity.CONTROL_BITS: ordering})

        machine.refuse(Status.LOCKED, when=machine.flags.locked & machine.flags.has_key)
        machine.wake(self.network, machine.key, machine.scratch)
        machine.open_input(machine.command.input, code.secret_key_bytes)
        for name, place in code.secret_key_fields.items():
            sinks = [self.network.i] if name == "control" else []
            machine.save(machine.reader.bytes, place, *sinks)
            if name == "goppa":
                machine.recall_elements(place, key.goppa)
        machine.wait(~ordering & ~key.goppa.valid & ~key.busy)
        machine.remember("has_key")


def export(machine: KemMachine) -> None:
    machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
    machine.refuse(Status.LOCKED, when=machine.flags.locked)
    machine.open_output()
    machine.recall(machine.secret_key, machine.writer.i)
