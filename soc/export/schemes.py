"""The schemes that can be exported, under their names in `SCHEMES`."""

from litepqc.soc.export.exportable import Exportable
from litepqc.soc.schemes.frodo import export as frodo
from litepqc.soc.schemes.mceliece import export as mceliece

EXPORTS: dict[str, Exportable] = {"mceliece": mceliece.EXPORT, "frodo": frodo.EXPORT}
