"""What the SoC needs from each scheme."""

from litepqc.soc.schemes.frodo.scheme import FRODO
from litepqc.soc.schemes.mceliece.scheme import MCELIECE
from litepqc.soc.schemes.scheme import Scheme
from litepqc.soc.schemes.xmss.scheme import XMSS

SCHEMES: dict[str, Scheme] = {scheme.name: scheme for scheme in (MCELIECE, FRODO, XMSS)}
"""In the order in which a SoC has their engines, and in which the link numbers them."""
