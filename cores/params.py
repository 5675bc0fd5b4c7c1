"""An old path, for type checkers. An import gives the new module itself."""

from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, Code, ParameterSet

__all__ = ["CODES", "PARAMETER_SETS", "Code", "ParameterSet"]
