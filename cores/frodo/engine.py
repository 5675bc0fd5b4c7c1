"""The whole of FrodoKEM behind one stream of commands."""

from functools import partial

from litepqc.cores.common.profiling import show
from litepqc.cores.engine import generator
from litepqc.cores.engine.buffers import Extent, Extents
from litepqc.cores.engine.operations import FINGERPRINT_BYTES
from litepqc.cores.engine.shell import Routines, Shell
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.engine.word_machine import fingerprint
from litepqc.cores.frodo import keys
from litepqc.cores.frodo.activity import Activity
from litepqc.cores.frodo.contract import contract_of
from litepqc.cores.frodo.decapsulation import Decapsulation
from litepqc.cores.frodo.encapsulation import encapsulate
from litepqc.cores.frodo.interface import MemoryMap, Operation
from litepqc.cores.frodo.machine import FrodoMachine


class Engine(Shell[FrodoMachine]):
    """FrodoKEM and eFrodoKEM for one lattice, one `Operation` at a time.

    Its ports are those of McEliece's engine, but for the layouts of `command` and `result`.
    """

    def __init__(self, memory: MemoryMap) -> None:
        self.memory_map = memory
        super().__init__(contract_of(memory))

    def machine_for(self, job: Job) -> FrodoMachine:
        return FrodoMachine(self.contract, job, self.memory_map)

    def routines(self, machine: FrodoMachine) -> Routines:
        built = self.memory_map.operations
        steps: Routines = {
            Operation.FINGERPRINT: partial(fingerprint, machine, machine.lattice.public_key_bytes),
            Operation.RANDOM: partial(generator.give, machine),
        }
        if Operation.KEYGEN in built:
            steps[Operation.KEYGEN] = partial(keys.generate, machine)
        if Operation.ENCAP in built:
            steps[Operation.ENCAP] = partial(encapsulate, machine)
        if Operation.DECAP in built:
            steps[Operation.LOAD_KEY] = partial(keys.load, machine)
            steps[Operation.DECAP] = Decapsulation(machine).decapsulate
        if Operation.KEYGEN in built or Operation.DECAP in built:
            steps[Operation.EXPORT_KEY] = partial(keys.export, machine)
            steps[Operation.LOCK] = partial(machine.remember, "locked")
        show(machine.m, self.activity, {Activity.HASH: machine.hasher.busy}, machine.activity)
        return steps

    def extents(self, machine: FrodoMachine) -> dict[Operation, Extents]:
        lattice, by_form, supplied = machine.lattice, machine.by_form, machine.command.supplied
        public_key, secret_key = Extent(lattice.public_key_bytes), Extent(lattice.secret_key_bytes)
        return {
            Operation.KEYGEN: {
                "public_key": public_key,
                "input": Extent(by_form(lambda form: form.seed_bytes), supplied),
            },
            Operation.ENCAP: {
                "public_key": public_key,
                "input": Extent(by_form(lambda form: form.random_bytes), supplied),
                "output": Extent(by_form(lambda form: form.ciphertext_bytes + lattice.hash_bytes)),
            },
            Operation.DECAP: {
                "input": Extent(by_form(lambda form: form.ciphertext_bytes)),
                "output": Extent(lattice.hash_bytes),
            },
            Operation.LOAD_KEY: {"input": secret_key},
            Operation.EXPORT_KEY: {"output": secret_key},
            Operation.FINGERPRINT: {"public_key": public_key, "output": Extent(FINGERPRINT_BYTES)},
        }
