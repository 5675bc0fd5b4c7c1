"""An engine, less its scheme: it checks each command, runs its routine, and wipes afterwards."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring

from litepqc.cores.common.memory_port import MemoryPort
from litepqc.cores.common.streams import fires, forward
from litepqc.cores.common.wipe import Wiped
from litepqc.cores.engine import generator
from litepqc.cores.engine.buffers import Extent, Extents, bad_address
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.machine import Machine
from litepqc.cores.engine.operations import RANDOM_BYTES
from litepqc.cores.engine.supervisor import STALL_LIMIT, Job, Supervisor

_Machine = TypeVar("_Machine", bound=Machine)

Routines = dict[Any, Callable[[], None]]
"""For each operation, what adds its steps to the program."""


class Shell(wiring.Component, Generic[_Machine]):
    """The ports of `contract`, with STIR, HARVEST and ZEROIZE. A subclass adds its own routines."""

    command: stream.Interface
    result: stream.Interface
    abort: Signal
    busy: Signal
    has_key: Signal
    locked: Signal
    activity: Signal
    memory: MemoryPort
    noise: stream.Interface
    noise_failed: Signal

    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        super().__init__(contract.signature)

    def machine_for(self, job: Job) -> _Machine:
        """A new machine, with no steps yet."""
        raise NotImplementedError

    def routines(self, machine: _Machine) -> Routines:
        """Adds the scheme's units to `machine`, drives `activity`, and returns what they can do."""
        raise NotImplementedError

    def extents(self, machine: _Machine) -> dict[Any, Extents]:
        """The buffers of each operation but STIR and RANDOM. It runs only if they are in bounds."""
        raise NotImplementedError

    def watch(self, m: Module, machine: _Machine, supervisor: Supervisor, program: Wiped) -> None:
        """Adds any guards that must outlast a reset of the `program`. It has the last word."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.supervisor = supervisor = Supervisor(self.contract, STALL_LIMIT)
        job, machine = supervisor.job, self.machine_for(supervisor.job)
        self._write_program(machine)

        m.submodules.arbiter = arbiter = machine.arbiter
        wiring.connect(m, arbiter.memory, wiring.flipped(self.memory))
        forward(m, self.command, supervisor.command)
        forward(m, supervisor.result, self.result)

        units = {"program": Wiped(machine.m), **machine.units}
        for name, unit in units.items():
            m.submodules[name] = unit
            m.d.comb += unit.keep.eq(supervisor.keep)
        request, noise = self.memory.request, self.noise
        m.d.comb += [
            units["program"].use.eq(job.running),
            supervisor.abort.eq(self.abort),
            supervisor.clean.eq(Cat(unit.clean for unit in units.values()).all()),
            supervisor.idle.eq(arbiter.clients[0].idle),
            self.busy.eq(supervisor.busy),
            self.has_key.eq(job.flags.has_key),
            self.locked.eq(job.flags.locked),
        ]
        waiting = request.valid | ~self.memory.idle | noise.ready & ~noise.valid
        m.d.sync += supervisor.stalled.eq(waiting & ~fires(request))
        self.watch(m, machine, supervisor, units["program"])
        return m

    def _write_program(self, machine: _Machine) -> None:
        command, operations, status = machine.command, self.contract.operation, self.contract.status
        routines = {
            operations.STIR: lambda: generator.stir(machine),
            operations.HARVEST: lambda: generator.harvest(machine, self.noise, self.noise_failed),
            operations.ZEROIZE: lambda: None,  # The supervisor has wiped all before it.
            **self.routines(machine),
        }
        extents = self.extents(machine) | {
            operations.STIR: {"input": Extent(command.length)},
            operations.RANDOM: {"output": Extent(RANDOM_BYTES)},
        }
        uses = {name: extents.get(name, {}) for name in routines}
        misplaced = bad_address(machine.m, self.contract.window, command, uses)
        with machine.operation():
            is_built = command.operation.as_value().matches(*routines)
            machine.refuse(status.BAD_OPERATION, when=~is_built)
            machine.refuse(status.BAD_ADDRESS, when=misplaced)
            for name, routine in routines.items():
                with machine.when(command.operation == name):
                    routine()
        machine.finish()
