"""The whole of binary Ring-LWE behind one stream of commands."""

from amaranth import Value

from litepqc.cores.common.streams import fires
from litepqc.cores.engine.kem_shell import KemShell
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.rlwe import programs
from litepqc.cores.rlwe.interface import Activity
from litepqc.cores.rlwe.machine import RlweMachine


class Engine(KemShell[RlweMachine]):
    """Binary Ring-LWE for one set, one operation at a time."""

    programs = programs

    def machine_for(self, job: Job) -> RlweMachine:
        return RlweMachine(self.contract, job, self.memory_map)

    def stages(self, machine: RlweMachine) -> dict[Activity, Value]:
        return {
            Activity.HASH: machine.hasher.busy,
            Activity.PRODUCT: fires(machine.factor),
            Activity.SUM: fires(machine.product),
        }
