"""All that the export knows of a scheme, beyond its `Scheme`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from litepqc.cores.scheme import AnyScheme
from litepqc.cores.sim.trial import Trial
from litepqc.soc.export.script import Script
from litepqc.soc.parts import needed_part


@dataclass(frozen=True)
class Exportable:
    """Each `Any` below is one of the scheme's own types.

    Attributes:
        memory_table: Takes a memory map, and gives the sizes that a user needs, by their meanings.
        script: Takes a set and a memory map.
        blocks: Takes a set and a profile, and gives a way to make each block's trial, by its name.
        array: What a port means that is an array of `{length}` words.
    """

    memory_table: Callable[[Any], dict[str, int]]
    script: Callable[[Any, Any], Script]
    blocks: Callable[[Any, Any], Mapping[str, Callable[[], Trial]]]
    array: str


def exportable_of(scheme: AnyScheme) -> Exportable:
    return needed_part(scheme, "export").EXPORT
