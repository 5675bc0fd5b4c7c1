"""The engine of a KEM that has the commands of `kem_interface`, and its secret key in the store."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol, TypeVar

from amaranth import Value

from litepqc.cores.common.profiling import show
from litepqc.cores.engine.buffers import Extents
from litepqc.cores.engine.kem import kem_extents, kem_routines
from litepqc.cores.engine.kem_interface import KemMemory
from litepqc.cores.engine.machine import Machine
from litepqc.cores.engine.shell import Routines, Shell

_Machine = TypeVar("_Machine", bound=Machine[Any])


class Programs(Protocol):
    """A module of functions, each of which adds the steps of an operation to a machine."""

    generate: Callable[[Any], None]
    encapsulate: Callable[[Any], None]
    decapsulate: Callable[[Any], None]


class KemShell(Shell[_Machine]):
    """Its ports are those of McEliece's engine, but for the layouts of `command` and `result`.

    A subclass gives `machine_for`, its `programs` and its `stages`.
    """

    programs: Programs

    def __init__(self, memory: KemMemory[Any, Any]) -> None:
        self.memory_map = memory
        super().__init__(memory.contract)

    def stages(self, machine: _Machine) -> Mapping[Any, Value]:
        """For each flag of `activity`, whether it is at work."""
        raise NotImplementedError

    def routines(self, machine: _Machine) -> Routines:
        show(machine.m, self.activity, self.stages(machine))
        return kem_routines(
            machine,
            self.memory_map.operations,
            self.memory_map.params.public_key_bytes,
            generate=partial(self.programs.generate, machine),
            encapsulate=partial(self.programs.encapsulate, machine),
            load=partial(_load, machine),
            decapsulate=partial(self.programs.decapsulate, machine),
            export=machine.export_key,
        )

    def extents(self, machine: _Machine) -> dict[Any, Extents]:
        params = self.memory_map.params
        return kem_extents(machine, params, params.random_bytes)


def _load(machine: Machine[Any]) -> None:
    machine.guard_replacing()
    machine.open_input(machine.command.input, len(machine.secret_key))
    machine.save(machine.reader.bytes, machine.secret_key)
    machine.remember("has_key")
