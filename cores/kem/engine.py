"""The whole KEM behind one stream of commands."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring

from litepqc.cores.activity import Activity, show
from litepqc.cores.kem import generator
from litepqc.cores.kem.buffers import bad_address
from litepqc.cores.kem.decapsulation import Decapsulation
from litepqc.cores.kem.encapsulation import Encapsulation
from litepqc.cores.kem.interface import ALIGNMENT, MemoryMap, Operation, Status, engine_signature
from litepqc.cores.kem.key_generation import KeyGeneration
from litepqc.cores.kem.key_loading import KeyLoading
from litepqc.cores.kem.machine import Machine
from litepqc.cores.memory_port import MemoryPort
from litepqc.cores.streams import fires, share


class Engine(wiring.Component):
    """Classic McEliece, one `Operation` at a time, on buffers behind `memory`.

    Ports:
        command: What to do. Its buffers must not change until the result is offered.
        result: The `status`; the `attempts`, which are seeds for KEYGEN and draws for ENCAP; and
            the `cycles` since the command was taken. All output is in memory by then.
        busy: Low only while the engine waits for a command, when its clock may stop.
        activity: The stages at work, for a profiler. Left open, it costs no logic.
        noise: Samples from a random source, for HARVEST.
        noise_failed: High if that source has failed a health test.
    """

    command: stream.Interface
    result: stream.Interface
    busy: Signal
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
        self.memory_map = memory
        super().__init__(engine_signature(memory))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        machine = Machine(m, self.memory_map)
        generation, loading = KeyGeneration(machine), KeyLoading(machine)
        encapsulation, decapsulation = Encapsulation(machine), Decapsulation(machine)
        operation = machine.command.operation

        wiring.connect(m, machine.arbiter.memory, wiring.flipped(self.memory))
        key_users = {
            Operation.KEYGEN: generation.unit.key,
            Operation.LOAD_KEY: loading.key,
            Operation.DECAP: decapsulation.unit.key,
        }
        share(m, machine.key.port, key_users, operation)

        routines = {
            Operation.KEYGEN: generation.generate,
            Operation.ENCAP: encapsulation.encapsulate,
            Operation.DECAP: decapsulation.decapsulate,
            Operation.LOAD_KEY: loading.load,
            Operation.EXPORT_KEY: loading.export,
            Operation.STIR: lambda: generator.stir(machine),
            Operation.HARVEST: lambda: generator.harvest(machine, self.noise, self.noise_failed),
        }
        generator.clear(machine)
        generation.wait_for_wipe()
        with machine.loop():
            # These clear themselves after use, and need the clock for that.
            machine.wait(machine.hasher.prefix.ready & encapsulation.encryptor.error.ready)
            machine.wait(~machine.error.busy)
            self._take_command(machine)
            with machine.operation():
                machine.refuse(Status.BAD_OPERATION, when=~operation.as_value().matches(*routines))
                machine.refuse(
                    Status.BAD_ADDRESS, when=bad_address(m, self.memory_map, machine.command)
                )
                for name, routine in routines.items():
                    with machine.when(operation == name):
                        routine()
            machine.clear_hasher()  # Its state would give away the secrets that it has hashed.
            machine.close_buffers()
            self._give_result(machine)
        machine.finish()
        units = (generation, loading, encapsulation, decapsulation.unit, machine.key)
        show(m, self.activity, {Activity.HASH: machine.hasher.busy}, *(u.activity for u in units))
        return m

    def _take_command(self, machine: Machine) -> None:
        m = machine.m
        waiting = machine.wait(self.command.valid)
        m.d.comb += [self.command.ready.eq(waiting), self.busy.eq(~waiting)]
        with m.If(fires(self.command)):
            m.d.sync += machine.command.eq(self.command.payload)

    def _give_result(self, machine: Machine) -> None:
        m, result = machine.m, self.result.payload
        cycles = Signal.like(result.cycles)
        with m.If(self.command.ready):
            m.d.sync += cycles.eq(1)
        with m.Elif(~self.result.valid):
            m.d.sync += cycles.eq(cycles + 1)
        m.d.comb += [
            self.result.valid.eq(machine.wait(self.result.ready)),
            result.status.eq(machine.status),
            result.attempts.eq(machine.attempts),
            result.cycles.eq(cycles),
        ]
