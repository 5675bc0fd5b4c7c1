"""An old path, for type checkers. An import gives the new module itself."""

from litepqc.cores.mceliece.profiles import BALANCED, FAST, PROFILES, SMALL, Profile

__all__ = ["BALANCED", "FAST", "PROFILES", "SMALL", "Profile"]
