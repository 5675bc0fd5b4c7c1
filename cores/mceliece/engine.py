"""The whole KEM behind one stream of commands."""

from functools import partial

from amaranth import Module, Mux

from litepqc.cores.common.parity import Watched
from litepqc.cores.common.profiling import Port, show
from litepqc.cores.common.streams import share
from litepqc.cores.common.wipe import Wiped
from litepqc.cores.engine import generator
from litepqc.cores.engine.buffers import Extent, Extents
from litepqc.cores.engine.operations import FINGERPRINT_BYTES
from litepqc.cores.engine.shell import Routines, Shell
from litepqc.cores.engine.supervisor import Job, Supervisor
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.contract import contract_of
from litepqc.cores.mceliece.decapsulation import Decapsulation
from litepqc.cores.mceliece.encapsulation import Encapsulation
from litepqc.cores.mceliece.fingerprint import fingerprint
from litepqc.cores.mceliece.interface import MemoryMap, Operation
from litepqc.cores.mceliece.key_generation import KeyGeneration
from litepqc.cores.mceliece.key_loading import KeyLoading, export
from litepqc.cores.mceliece.machine import KemMachine
from litepqc.cores.mceliece.masked.decapsulation import MaskedDecapsulation
from litepqc.cores.mceliece.niederreiter.key_port import KeyPort
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES

_NEW_KEY = Operation.KEYGEN, Operation.LOAD_KEY


class Engine(Shell[KemMachine]):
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

    def __init__(self, memory: MemoryMap) -> None:
        self.memory_map = memory
        super().__init__(contract_of(memory))

    def machine_for(self, job: Job) -> KemMachine:
        return KemMachine(self.contract, job, self.memory_map)

    def routines(self, machine: KemMachine) -> Routines:
        built, is_masked = self.memory_map.operations, self.memory_map.is_masked
        steps: Routines = {}
        key_users: dict[Operation, KeyPort] = {}
        activities: list[Port] = []
        key_user = machine.command.operation
        if Operation.KEYGEN in built:
            generation = KeyGeneration(machine)
            steps[Operation.KEYGEN] = generation.generate
            steps[Operation.ZEROIZE] = generation.wipe_memory
            key_users[Operation.KEYGEN] = generation.unit.key
            activities.append(generation.activity)
        if Operation.ENCAP in built:
            encapsulation = Encapsulation(machine)
            steps[Operation.ENCAP] = encapsulation.encapsulate
            activities.append(encapsulation.activity)
            if Operation.ENCRYPT in built:
                steps[Operation.ENCRYPT] = encapsulation.encrypt
        if Operation.DECAP in built:
            loading = KeyLoading(machine)
            steps[Operation.LOAD_KEY], key_users[Operation.LOAD_KEY] = loading.load, loading.key
            activities.append(loading.activity)
        if self.memory_map.decodes_unmasked:
            plain = Decapsulation(machine)
            steps[Operation.DECAP], key_users[Operation.DECAP] = plain.decapsulate, plain.unit.key
            activities.append(plain.unit.activity)
            if Operation.DECRYPT in built:
                steps[Operation.DECRYPT] = plain.decrypt
                key_users[Operation.DECRYPT] = plain.unit.key
        if is_masked:
            masked = MaskedDecapsulation(machine)
            steps |= {name: masked.after(steps[name]) for name in _NEW_KEY if name in steps}
            steps[Operation.DECAP], key_users[Operation.DECAP] = masked.decapsulate, masked.key
            key_user = Operation(Mux(masked.splitting, Operation.DECAP, key_user))
            activities.append(masked.unit.activity)
            if machine.redundancy:
                machine.redundancy.alarms.append(masked.unit.damaged)
        if self.memory_map.has_fingerprint:
            steps[Operation.FINGERPRINT] = partial(fingerprint, machine)
        steps[Operation.RANDOM] = partial(generator.give, machine)
        if key_users:
            steps[Operation.EXPORT_KEY] = partial(export, machine)
            steps[Operation.LOCK] = partial(machine.remember, "locked")
            share(machine.m, machine.key.port, key_users, key_user)
            activities.append(machine.key.activity)
        show(machine.m, self.activity, {Activity.HASH: machine.hasher.busy}, *activities)
        return steps

    def watch(self, m: Module, machine: KemMachine, supervisor: Supervisor, program: Wiped) -> None:
        if not machine.redundancy:
            return
        makes_key = machine.job.running & machine.command.operation.as_value().matches(*_NEW_KEY)
        for unit in machine.units.values():
            if isinstance(unit, Watched):
                m.d.comb += [unit.frozen.eq(~makes_key), unit.sealed.eq(machine.redundancy.sealed)]
                machine.redundancy.alarms.append(unit.alarm)
        machine.redundancy.watch(m, self, supervisor, program)

    def extents(self, machine: KemMachine) -> dict[Operation, Extents]:
        code, command = machine.code, machine.command
        public_key = Extent(machine.memory.public_key_bytes)
        seed, secret_key = Extent(SEED_BYTES, command.supplied), Extent(code.secret_key_bytes)
        syndrome, error = Extent(code.syndrome_bytes), Extent(code.error_bytes)

        def with_confirmation(size: int) -> Extent:
            return Extent(Mux(command.confirm, size + HASH_BYTES, size))

        return {
            Operation.KEYGEN: {"public_key": public_key, "input": seed},
            Operation.ENCAP: {
                "public_key": public_key,
                "input": Extent(command.length, command.supplied),
                "output": with_confirmation(code.syndrome_bytes + HASH_BYTES),
            },
            Operation.DECAP: {
                "input": with_confirmation(code.syndrome_bytes),
                "output": Extent(machine.memory.secret_shares * HASH_BYTES),
            },
            Operation.LOAD_KEY: {"input": secret_key},
            Operation.EXPORT_KEY: {"output": secret_key},
            Operation.ENCRYPT: {"public_key": public_key, "input": error, "output": syndrome},
            Operation.DECRYPT: {"input": syndrome, "output": error},
            Operation.FINGERPRINT: {"public_key": public_key, "output": Extent(FINGERPRINT_BYTES)},
        }
