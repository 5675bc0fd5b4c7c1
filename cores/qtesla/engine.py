"""The whole of qTESLA behind one stream of commands."""

from functools import partial

from litepqc.cores.common.profiling import show
from litepqc.cores.engine import generator
from litepqc.cores.engine.buffers import Extent, Extents
from litepqc.cores.engine.shell import Routines, Shell
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.qtesla import keys, signatures
from litepqc.cores.qtesla.contract import contract_of
from litepqc.cores.qtesla.interface import COUNT_BYTES, MemoryMap, Operation
from litepqc.cores.qtesla.machine import QTeslaMachine
from litepqc.cores.qtesla.params import SEED_BYTES


class Engine(Shell[QTeslaMachine]):
    """qTESLA for one set, one `Operation` at a time.

    Its ports are those of McEliece's engine, but for the layouts of `command` and `result`.
    """

    def __init__(self, memory: MemoryMap) -> None:
        self.memory_map = memory
        super().__init__(contract_of(memory))

    def machine_for(self, job: Job) -> QTeslaMachine:
        return QTeslaMachine(self.contract, job, self.memory_map)

    def routines(self, machine: QTeslaMachine) -> Routines:
        programs = {
            Operation.KEYGEN: {Operation.KEYGEN: keys.generate},
            Operation.SIGN: {Operation.SIGN: signatures.sign, Operation.LOAD_KEY: keys.load},
            Operation.VERIFY: {Operation.VERIFY: signatures.verify},
        }
        steps: Routines = {Operation.RANDOM: partial(generator.give, machine)}
        for built in self.memory_map.operations:
            steps |= {name: partial(program, machine) for name, program in programs[built].items()}
        if self.memory_map.has_secrets:
            steps[Operation.EXPORT_KEY] = partial(keys.export, machine)
            steps[Operation.LOCK] = partial(machine.remember, "locked")
        show(machine.m, self.activity, {}, machine.activity)
        return steps

    def extents(self, machine: QTeslaMachine) -> dict[Operation, Extents]:
        params, command, size = machine.params, machine.command, machine.params.signature_bytes
        public_key, secret_key = Extent(params.public_key_bytes), Extent(params.secret_key_bytes)
        seed, part = Extent(SEED_BYTES, command.supplied), Extent(command.length)
        return {
            Operation.KEYGEN: {"public_key": public_key, "input": seed},
            Operation.SIGN: {"input": part, "output": Extent(size + COUNT_BYTES)},
            Operation.VERIFY: {"public_key": public_key, "input": part, "output": Extent(size)},
            Operation.LOAD_KEY: {"input": secret_key},
            Operation.EXPORT_KEY: {"output": secret_key},
        }
