"""An old path, for type checkers. An import gives the new module itself."""

from litepqc.soc.schemes.mceliece.peripheral import Accelerator, add_mceliece

__all__ = ["Accelerator", "add_mceliece"]
