"""The schemes that can be exported, under their names in `SCHEMES`."""

from litepqc.soc.export.exportable import Exportable
from litepqc.soc.schemes.frodo import export as frodo
from litepqc.soc.schemes.mceliece import export as mceliece
from litepqc.soc.schemes.xmss import export as xmss

EXPORTS: dict[str, Exportable] = {
    "mceliece": mceliece.EXPORT,
    "frodo": frodo.EXPORT,
    "xmss": xmss.EXPORT,
}
