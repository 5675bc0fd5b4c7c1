"""FrodoKEM's identifiers, digests and checks of keys."""

from dataclasses import replace

from litepqc.cores.frodo.activity import Activity
from litepqc.cores.frodo.params import PARAMETER_SETS, ParameterSet
from litepqc.cores.frodo.scheme import FRODO
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.schemes.conventions import KemConventions
from litepqc.sw.host.schemes.frodo import kat, soundness
from litepqc.sw.host.schemes.frodo.dialects import DIALECTS


class Frodo(KemConventions[ParameterSet]):
    """Four sets share the sizes of their keys, so no set is ever told by sizes."""

    dialects, published, published_in_full = DIALECTS, kat.FIRST, kat.ALL
    seals = True
    foreground = Activity.PRODUCT, Activity.DECRYPT, Activity.PACKING, Activity.NOISE
    input_faults = {  # noqa: RUF012 - nothing changes it
        "BAD_KEY": "the secret key is damaged: its matrix S has an entry that is far too large"
    }

    def list_sets(self) -> str:
        plain = (params.name for params in PARAMETER_SETS.values() if not params.ephemeral)
        return f"FrodoKEM's sets are {', '.join(plain)}, each also with the prefix e"

    def explain_size(self, kind: FileKind, size: int, params: ParameterSet) -> str | None:
        other = replace(params, ephemeral=not params.ephemeral)
        if kind is not FileKind.CIPHERTEXT or size != other.ciphertext_bytes:
            return None
        origin = f"{other.name}, or from round 3" if other.ephemeral else other.name
        return f"It may be from {origin}: then name the set {other.name}"

    def public_key_in(self, secret_key: bytes, params: ParameterSet) -> bytes:
        span = params.lattice.secret_key_fields["public_key"]
        return secret_key[span.start : span.stop]

    def flaw(self, secret_key: bytes, params: ParameterSet) -> str | None:
        return soundness.flaw(secret_key, params.lattice)

    def of_round_3(self, params: ParameterSet) -> ParameterSet:
        return replace(params, ephemeral=True)


CONVENTIONS = Frodo(FRODO)
