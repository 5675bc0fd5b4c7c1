"""An old path, for type checkers. An import gives the new module itself."""

from litepqc.soc.toolchain.firmware import DRIVER

__all__ = ["DRIVER"]
