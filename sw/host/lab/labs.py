"""Each scheme's cores, by the type of its sets."""

from litepqc.cores.frodo import params as frodo
from litepqc.cores.mceliece import params as mceliece
from litepqc.cores.xmss import params as xmss
from litepqc.soc.schemes.frodo.lab import LAB as FRODO
from litepqc.soc.schemes.lab import Lab
from litepqc.soc.schemes.mceliece.lab import LAB as MCELIECE
from litepqc.soc.schemes.xmss.lab import LAB as XMSS
from litepqc.sw.host.schemes import AnySet

LABS = {mceliece.ParameterSet: MCELIECE, frodo.ParameterSet: FRODO, xmss.ParameterSet: XMSS}


def lab_of(params: AnySet | None) -> Lab:
    """Without a set, that of Classic McEliece."""
    return MCELIECE if params is None else LABS[type(params)]
