"""The whole KEM behind one stream of commands."""

from collections.abc import Callable

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring

from litepqc.cores.activity import Activity, Port, show
from litepqc.cores.kem import generator
from litepqc.cores.kem.buffers import bad_address
from litepqc.cores.kem.decapsulation import Decapsulation
from litepqc.cores.kem.encapsulation import Encapsulation
from litepqc.cores.kem.interface import (
    ALIGNMENT,
    MemoryMap,
    Operation,
    Status,
    check_operations,
    engine_signature,
)
from litepqc.cores.kem.key_generation import KeyGeneration
from litepqc.cores.kem.key_loading import KeyLoading, export
from litepqc.cores.kem.limits import STALL_LIMIT, time_limits
from litepqc.cores.kem.machine import Machine
from litepqc.cores.kem.supervisor import Supervisor
from litepqc.cores.memory_port import MemoryPort
from litepqc.cores.niederreiter.key_port import KeyPort
from litepqc.cores.streams import fires, forward, share
from litepqc.cores.wipe import Wiped

Routines = dict[Operation, Callable[[], None]]


class Engine(wiring.Component):
    """Classic McEliece, one `Operation` at a time, on buffers behind `memory`.

    Ports:
        command: What to do. Its buffers must not change until the result is offered.
        result: The `status`; the `attempts`, which are seeds for KEYGEN and draws for ENCAP; and
            the `cycles` since the command was taken. All output is in memory by then, and all
            scratch is wiped.
        abort: A pulse, at any time, that ends any command and wipes all as ZEROIZE does.
        busy: Low only while the engine waits for a command, when its clock may stop.
        has_key, locked: Whether a secret key is loaded, and whether LOCK has been given.
        memory: A `MemoryPort`, with the buffers and any records.
        activity: The stages at work, for a profiler. Left open, it costs no logic.
        noise: Samples from a random source, for HARVEST.
        noise_failed: High if that source has failed a health test.
    """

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

    def __init__(self, memory: MemoryMap) -> None:
        if memory.buffer_bytes <= 0 or memory.buffer_bytes % ALIGNMENT:
            raise ValueError(
                f"buffer_bytes={memory.buffer_bytes} must be a positive multiple of {ALIGNMENT}"
            )
        if memory.profile.port_width not in (16, 32, 64, 128, 256, 512):
            raise ValueError(
                f"port_width={memory.profile.port_width} must be a power of two from 16 to 512"
            )
        check_operations(memory.operations)
        self.memory_map = memory
        super().__init__(engine_signature(memory))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.supervisor = supervisor = Supervisor(time_limits(self.memory_map), STALL_LIMIT)
        job, machine = supervisor.job, Machine(Module(), self.memory_map, supervisor.job)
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
        return m

    def _write_program(self, machine: Machine) -> None:
        routines, operation = self._routines(machine), machine.command.operation
        misplaced = bad_address(machine.m, self.memory_map, machine.command)
        with machine.operation():
            machine.refuse(Status.BAD_OPERATION, when=~operation.as_value().matches(*routines))
            machine.refuse(Status.BAD_ADDRESS, when=misplaced)
            for name, routine in routines.items():
                with machine.when(operation == name):
                    routine()
        machine.finish()

    def _routines(self, machine: Machine) -> Routines:
        """Adds the units for each operation that the engine has, and returns its steps."""
        routines: Routines = {
            Operation.STIR: lambda: generator.stir(machine),
            Operation.HARVEST: lambda: generator.harvest(machine, self.noise, self.noise_failed),
            Operation.ZEROIZE: lambda: None,
        }
        key_users: dict[Operation, KeyPort] = {}
        activities: list[Port] = []
        if Operation.KEYGEN in self.memory_map.operations:
            generation = KeyGeneration(machine)
            routines[Operation.KEYGEN] = generation.generate
            routines[Operation.ZEROIZE] = generation.wipe_memory
            key_users[Operation.KEYGEN] = generation.unit.key
            activities.append(generation.activity)
        if Operation.ENCAP in self.memory_map.operations:
            encapsulation = Encapsulation(machine)
            routines[Operation.ENCAP] = encapsulation.encapsulate
            activities.append(encapsulation.activity)
            if Operation.ENCRYPT in self.memory_map.operations:
                routines[Operation.ENCRYPT] = encapsulation.encrypt
        if Operation.DECAP in self.memory_map.operations:
            loading, decapsulation = KeyLoading(machine), Decapsulation(machine)
            routines |= {
                Operation.LOAD_KEY: loading.load,
                Operation.DECAP: decapsulation.decapsulate,
            }
            key_users |= {Operation.LOAD_KEY: loading.key, Operation.DECAP: decapsulation.unit.key}
            activities += [loading.activity, decapsulation.unit.activity]
            if Operation.DECRYPT in self.memory_map.operations:
                routines[Operation.DECRYPT] = decapsulation.decrypt
                key_users[Operation.DECRYPT] = decapsulation.unit.key
        if key_users:
            routines[Operation.EXPORT_KEY] = lambda: export(machine)
            routines[Operation.LOCK] = lambda: machine.remember("locked")
            share(machine.m, machine.key.port, key_users, machine.command.operation)
            activities.append(machine.key.activity)
        show(machine.m, self.activity, {Activity.HASH: machine.hasher.busy}, *activities)
        return routines
