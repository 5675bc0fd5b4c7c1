"""The whole of FrodoKEM behind one stream of commands."""

from functools import partial

from litepqc.cores.common.profiling import show
from litepqc.cores.engine.buffers import Extent, Extents
from litepqc.cores.engine.kem import kem_routines
from litepqc.cores.engine.operations import FINGERPRINT_BYTES
from litepqc.cores.engine.shell import Routines, Shell
from litepqc.cores.engine.supervisor import Job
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
        show(machine.m, self.activity, {Activity.HASH: machine.hasher.busy}, machine.activity)
        return kem_routines(
            machine,
            self.memory_map.operations,
            machine.lattice.public_key_bytes,
            generate=partial(keys.generate, machine),
            encapsulate=partial(encapsulate, machine),
            load=partial(keys.load, machine),
            decapsulate=lambda: Decapsulation(machine).decapsulate(),
            export=partial(keys.export, machine),
        )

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
