"""XMSS's identifiers and digests, and where its keys' state is kept."""

from contextlib import AbstractContextManager
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.cores.xmss.params import IDENTIFIER_BYTES, PARAMETER_SETS, TOY_SETS, ParameterSet
from litepqc.cores.xmss.scheme import XMSS, check_trees_fit
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import File
from litepqc.sw.host.schemes.conventions import Dialect, SignerConventions, in_octet_string
from litepqc.sw.host.schemes.xmss import kat, key_file
from litepqc.sw.host.schemes.xmss.signing_key import MAGIC
from litepqc.sw.host.schemes.xmss.unsupported import UNSUPPORTED


def _by_family(single: str, layered: str) -> dict[ParameterSet, str]:
    return {each: layered if each.layers > 1 else single for each in PARAMETER_SETS.values()}


_OLDER = Dialect(
    _by_family("0.4.0.127.0.15.1.1.13.0", "0.4.0.127.0.15.1.1.14.0"), public_key=in_octet_string
)


class Xmss(SignerConventions[ParameterSet]):
    """A public key names its set but for the family, which a PEM or a signature's size tells."""

    unsupported, key_file_magic = UNSUPPORTED, MAGIC
    dialects = {  # noqa: RUF012 - nothing changes it
        "rfc9802": Dialect(_by_family("1.3.6.1.5.5.7.6.34", "1.3.6.1.5.5.7.6.35")),
        "botan": _OLDER,
        "bouncycastle": _OLDER,
    }
    published = kat.PUBLISHED

    def find_set(self, name: str) -> ParameterSet:
        for each in UNSUPPORTED:
            if each.name.lower() == name.lower():
                raise InputError(f"{each.name} is not supported; {self.list_sets()}")
        return super().find_set(name)

    def list_sets(self) -> str:
        return (
            f"the supported sets of XMSS are {', '.join(PARAMETER_SETS)}, "
            f"and the toys {' and '.join(TOY_SETS)}"
        )

    def identifier_in(self, public_key: bytes) -> int:
        return int.from_bytes(public_key[:IDENTIFIER_BYTES])

    def check_makes_keys(self, params: ParameterSet) -> None:
        try:
            check_trees_fit(params)
        except BuildError as error:
            raise InputError(str(error)) from None

    def digested(self, public_key: bytes) -> bytes:
        return public_key[IDENTIFIER_BYTES:]

    def locked(
        self, file: File, state_folder: Path | None
    ) -> AbstractContextManager[key_file.KeyFile]:
        return key_file.locked(file, state_folder)


CONVENTIONS = Xmss(XMSS)
