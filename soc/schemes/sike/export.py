"""SIKE's side of the export as Verilog."""

from litepqc.cores.sike.interface import MemoryMap
from litepqc.cores.sike.params import ParameterSet
from litepqc.soc.export.script import ModelScript
from litepqc.soc.schemes.sike import plain_model


class _Script(ModelScript[ParameterSet, MemoryMap]):
    model = plain_model


SCRIPT = _Script
