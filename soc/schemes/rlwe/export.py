"""Binary Ring-LWE's side of the export as Verilog."""

from litepqc.cores.rlwe.interface import MemoryMap
from litepqc.cores.rlwe.params import ParameterSet
from litepqc.soc.export.script import ModelScript
from litepqc.soc.schemes.rlwe import plain_model


class _Script(ModelScript[ParameterSet, MemoryMap]):
    array = "{length} coefficients, the first lowest"
    model = plain_model


SCRIPT = _Script
