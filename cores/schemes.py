"""The list of schemes."""

from litepqc.cores.errors import BuildError
from litepqc.cores.frodo.scheme import FRODO
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.cores.mlkem.scheme import MLKEM
from litepqc.cores.qtesla.scheme import QTESLA
from litepqc.cores.rlwe.scheme import RLWE
from litepqc.cores.scheme import AnyMemory, AnyScheme, AnySet
from litepqc.cores.sike.scheme import SIKE
from litepqc.cores.xmss.scheme import XMSS

SCHEMES: dict[str, AnyScheme] = {
    each.name: each for each in (MCELIECE, FRODO, XMSS, MLKEM, QTESLA, RLWE, SIKE)
}
"""By their names. The first is assumed where nothing names one.

`add_scheme` may add to it at any time, so read it when it is needed, and not on import.
"""


def add_scheme(scheme: AnyScheme) -> None:
    """Adds one from outside the package, for the rest of this process."""
    for other in SCHEMES.values():
        if other.name == scheme.name or other.number == scheme.number:
            raise ValueError(f"{scheme.title} needs another name and number than {other.title}")
    SCHEMES[scheme.name] = scheme


def scheme_of(part: AnySet | AnyMemory) -> AnyScheme:
    """The scheme that a parameter set or a memory map belongs to."""
    for scheme in SCHEMES.values():
        if isinstance(part, (scheme.set_type, scheme.memory_type)):
            return scheme
    raise BuildError(f"{part!r} is not a parameter set")
