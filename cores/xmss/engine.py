"""The whole of XMSS behind one stream of commands."""

from functools import partial

from litepqc.cores.common.profiling import show
from litepqc.cores.engine import generator
from litepqc.cores.engine.buffers import Extent, Extents
from litepqc.cores.engine.shell import Routines, Shell
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.xmss import interface, keys, signatures
from litepqc.cores.xmss.contract import contract_of
from litepqc.cores.xmss.interface import COUNT_BYTES, INDEX_BYTES, MemoryMap, Operation
from litepqc.cores.xmss.machine import XmssMachine
from litepqc.cores.xmss.params import PUBLIC_KEY_BYTES, SEED_BYTES


class Engine(Shell[XmssMachine]):
    """XMSS or XMSS^MT for one set, one `Operation` at a time.

    Its ports are those of McEliece's engine, but for the layouts of `command` and `result`.
    """

    def __init__(self, memory: MemoryMap) -> None:
        self.memory_map = memory
        super().__init__(contract_of(memory))

    def machine_for(self, job: Job) -> XmssMachine:
        return XmssMachine(self.contract, job, self.memory_map)

    def routines(self, machine: XmssMachine) -> Routines:
        built = self.memory_map.operations
        steps: Routines = {Operation.RANDOM: partial(generator.give, machine)}
        if Operation.KEYGEN in built:
            steps[Operation.KEYGEN] = partial(keys.generate, machine)
        if Operation.SIGN in built:
            steps[Operation.SIGN] = partial(signatures.sign, machine)
            steps[Operation.LOAD_KEY] = partial(keys.load, machine)
            steps[Operation.SKIP] = partial(keys.skip, machine)
        if Operation.VERIFY in built:
            steps[Operation.VERIFY] = partial(signatures.verify, machine)
        if self.memory_map.signs:
            steps[Operation.EXPORT_KEY] = machine.export_key
            steps[Operation.NEXT_INDEX] = partial(keys.give_next_index, machine)
            steps[Operation.LOCK] = partial(machine.remember, "locked")
        show(machine.m, self.activity, {}, machine.activity)
        return steps

    def extents(self, machine: XmssMachine) -> dict[Operation, Extents]:
        params, command = machine.params, machine.command
        trees, part = Extent(interface.key_and_tree_bytes(params)), Extent(command.length)
        secret_key, signature = Extent(len(machine.secret_key)), interface.signature_bytes(params)
        key, counted = Extent(PUBLIC_KEY_BYTES), Extent(signature + COUNT_BYTES)
        return {
            Operation.KEYGEN: {"public_key": trees, "input": Extent(SEED_BYTES, command.supplied)},
            Operation.SIGN: {"public_key": trees, "input": part, "output": counted},
            Operation.VERIFY: {"public_key": key, "input": part, "output": Extent(signature)},
            Operation.LOAD_KEY: {"input": secret_key},
            Operation.EXPORT_KEY: {"output": secret_key},
            Operation.SKIP: {"input": Extent(INDEX_BYTES)},
            Operation.NEXT_INDEX: {"output": Extent(INDEX_BYTES)},
        }
