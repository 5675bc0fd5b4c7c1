"""An old path, for type checkers. An import gives the new module itself."""

from litepqc.cores.mceliece.interface import (
    BARE,
    COMMAND,
    KEM,
    RESULT,
    MemoryMap,
    Operation,
    Status,
)

__all__ = ["BARE", "COMMAND", "KEM", "RESULT", "MemoryMap", "Operation", "Status"]
