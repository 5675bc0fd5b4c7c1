"""An old path, for type checkers. An import gives the new module itself."""

from litepqc.cores.mceliece.engine import Engine

__all__ = ["Engine"]
