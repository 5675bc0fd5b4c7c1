"""The whole of ML-KEM behind one stream of commands."""

from functools import partial

from litepqc.cores.common.profiling import show
from litepqc.cores.engine.buffers import Extents
from litepqc.cores.engine.kem import kem_extents, kem_routines
from litepqc.cores.engine.shell import Routines, Shell
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.mlkem import keys
from litepqc.cores.mlkem.activity import Activity
from litepqc.cores.mlkem.contract import contract_of
from litepqc.cores.mlkem.decapsulation import decapsulate
from litepqc.cores.mlkem.encapsulation import encapsulate
from litepqc.cores.mlkem.interface import MemoryMap, Operation
from litepqc.cores.mlkem.machine import MlKemMachine
from litepqc.cores.mlkem.params import SEED_BYTES


class Engine(Shell[MlKemMachine]):
    """ML-KEM for one set, one `Operation` at a time.

    Its ports are those of McEliece's engine, but for the layouts of `command` and `result`.
    """

    def __init__(self, memory: MemoryMap) -> None:
        self.memory_map = memory
        super().__init__(contract_of(memory))

    def machine_for(self, job: Job) -> MlKemMachine:
        return MlKemMachine(self.contract, job, self.memory_map)

    def routines(self, machine: MlKemMachine) -> Routines:
        stages = {
            Activity.HASH: machine.hasher.busy,
            Activity.MATRIX: machine.matrix.busy,
            Activity.NOISE: machine.noise.busy,
            Activity.TRANSFORM: machine.transforms.busy,
            Activity.PRODUCT: machine.products.i.valid & machine.products.i.ready,
            Activity.PACKING: machine.encoder.i.valid,
        }
        show(machine.m, self.activity, stages)
        return kem_routines(
            machine,
            self.memory_map.operations,
            machine.params.public_key_bytes,
            generate=partial(keys.generate, machine),
            encapsulate=partial(encapsulate, machine),
            load=partial(keys.load, machine),
            decapsulate=partial(decapsulate, machine),
            export=partial(keys.export, machine),
        )

    def extents(self, machine: MlKemMachine) -> dict[Operation, Extents]:
        return kem_extents(machine, machine.params, SEED_BYTES)
