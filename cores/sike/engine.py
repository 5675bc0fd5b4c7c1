"""The whole of SIKE behind one stream of commands."""

from amaranth import Value

from litepqc.cores.engine.kem_shell import KemShell
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.sike import programs
from litepqc.cores.sike.interface import Activity
from litepqc.cores.sike.machine import SikeMachine


class Engine(KemShell[SikeMachine]):
    """SIKE for one set, one operation at a time."""

    programs = programs

    def machine_for(self, job: Job) -> SikeMachine:
        return SikeMachine(self.contract, job, self.memory_map)

    def stages(self, machine: SikeMachine) -> dict[Activity, Value]:
        return {Activity.HASH: machine.hasher.busy, Activity.WALK: machine.walker.busy}
