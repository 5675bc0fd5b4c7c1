"""An old path, for type checkers. An import gives the new module itself."""

from litepqc.cores.mceliece.codes import find_code, find_set

__all__ = ["find_code", "find_set"]
