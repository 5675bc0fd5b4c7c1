"""The whole of XMSS behind one stream of commands."""

from collections.abc import Callable
from functools import partial

from litepqc.cores.common.profiling import show
from litepqc.cores.engine import generator
from litepqc.cores.engine.buffers import Extent
from litepqc.cores.engine.shell import Routine, Routines, Shell
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.xmss import interface, keys, signatures
from litepqc.cores.xmss.contract import contract_of
from litepqc.cores.xmss.interface import (
    COUNT_BYTES,
    INDEX_BYTES,
    RANDOM_BYTES,
    MemoryMap,
    Operation,
)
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
        built, buffers = self.memory_map.operations, _buffers(machine)
        steps: dict[Operation, Callable[[XmssMachine], None]] = {
            Operation.RANDOM: partial(generator.give, count=RANDOM_BYTES)
        }
        if Operation.KEYGEN in built:
            steps[Operation.KEYGEN] = keys.generate
        if Operation.SIGN in built:
            steps[Operation.SIGN] = signatures.sign
            steps[Operation.LOAD_KEY] = keys.load
            steps[Operation.SKIP] = keys.skip
        if Operation.VERIFY in built:
            steps[Operation.VERIFY] = signatures.verify
        if self.memory_map.signs:
            steps[Operation.EXPORT_KEY] = XmssMachine.export_key
            steps[Operation.NEXT_INDEX] = keys.give_next_index
            steps[Operation.LOCK] = partial(XmssMachine.remember, flag="locked")
        show(machine.m, self.activity, {}, machine.activity)
        return {
            name: Routine(partial(each, machine), buffers.get(name, {}))
            for name, each in steps.items()
        }


def _buffers(machine: XmssMachine) -> dict[Operation, dict[str, Extent]]:
    params, command = machine.params, machine.command
    trees, part = Extent(interface.key_and_tree_bytes(params)), Extent(command.length)
    secret_key, signature = Extent(len(machine.secret_key)), interface.signature_bytes(params)
    public_key, counted = Extent(PUBLIC_KEY_BYTES), Extent(signature + COUNT_BYTES)
    return {
        Operation.KEYGEN: {"public_key": trees, "input": Extent(SEED_BYTES, command.supplied)},
        Operation.SIGN: {"public_key": trees, "input": part, "output": counted},
        Operation.VERIFY: {"public_key": public_key, "input": part, "output": Extent(signature)},
        Operation.LOAD_KEY: {"input": secret_key},
        Operation.EXPORT_KEY: {"output": secret_key},
        Operation.SKIP: {"input": Extent(INDEX_BYTES)},
        Operation.NEXT_INDEX: {"output": Extent(INDEX_BYTES)},
        Operation.RANDOM: {"output": Extent(RANDOM_BYTES)},
    }
