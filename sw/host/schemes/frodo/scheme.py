"""FrodoKEM, as the host's shared code sees it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from difflib import get_close_matches

from litepqc.cores.frodo.activity import Activity
from litepqc.cores.frodo.params import PARAMETER_SETS, TOY_SETS, ParameterSet
from litepqc.cores.frodo.profiles import PROFILES, Profile, check_count
from litepqc.cores.frodo.scheme import FRODO
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.schemes.frodo import kat, soundness
from litepqc.sw.host.schemes.frodo.client import FrodoClient
from litepqc.sw.host.schemes.frodo.dialects import DIALECTS
from litepqc.sw.host.schemes.scheme import Buffers, Kem

_BY_LOWER_CASE = {name.lower(): params for name, params in (PARAMETER_SETS | TOY_SETS).items()}
_FOREGROUND = (Activity.PRODUCT, Activity.DECRYPT, Activity.PACKING, Activity.NOISE)


class Frodo(Kem[ParameterSet, Profile]):
    """Four sets share the sizes of their keys, so no set is ever told by sizes."""

    hardware, sets, toys, profiles = FRODO, PARAMETER_SETS, TOY_SETS, PROFILES
    client = FrodoClient
    stages = (*_FOREGROUND, *(stage for stage in Activity if stage not in _FOREGROUND))
    dialects = DIALECTS
    published, published_in_full = kat.FIRST, kat.ALL

    def claims(self, name: str) -> bool:
        return "frodo" in name.lower()

    def find_set(self, name: str) -> ParameterSet:
        if params := _BY_LOWER_CASE.get(name.lower()):
            return params
        guesses = get_close_matches(name.lower(), map(str.lower, PARAMETER_SETS), cutoff=0.9)
        hint = f" (did you mean {_BY_LOWER_CASE[guesses[0]].name}?)" if guesses else ""
        plain = (params.name for params in PARAMETER_SETS.values() if not params.ephemeral)
        raise InputError(
            f"unknown parameter set {name!r}{hint}; FrodoKEM's sets are {', '.join(plain)}, "
            "each also with the prefix e"
        )

    def explain_size(self, kind: FileKind, size: int, params: ParameterSet) -> str | None:
        other = replace(params, ephemeral=not params.ephemeral)
        if kind is not FileKind.CIPHERTEXT or size != other.ciphertext_bytes:
            return None
        origin = f"{other.name}, or from round 3" if other.ephemeral else other.name
        return f"It may be from {origin}: then name the set {other.name}"

    def public_key_in(self, secret_key: bytes, params: ParameterSet) -> bytes:
        span = params.lattice.secret_key_fields["public_key"]
        return secret_key[span.start : span.stop]

    def input_sizes(self, kind: FileKind, params: ParameterSet) -> set[int]:
        return {params.random_bytes}

    def check_input(self, kind: FileKind, data: bytes, params: ParameterSet) -> None:
        if len(data) != params.random_bytes:
            raise InputError(
                f"the {kind} has {len(data)} bytes; expected {params.random_bytes} ({params.name})"
            )

    def flaw(self, secret_key: bytes, params: ParameterSet) -> str | None:
        return soundness.flaw(secret_key, params.lattice)

    def buffers(self, constant: Callable[[str], int]) -> Buffers:
        key, secret = constant("public_key_bytes"), constant("hash_bytes")
        outputs = {
            "EXPORT_KEY": constant("secret_key_bytes"),
            "ENCAP": constant("packed_bytes") + 3 * secret,  # The salt is twice as long.
            "DECAP": secret,
        }
        return Buffers(1, key, key, outputs)

    def check_count(self, key: str, count: int) -> None:
        try:
            check_count(key, count)
        except ValueError as error:
            raise InputError(str(error)) from None

    def check_profile(self, profile: Profile, given: Collection[str]) -> None:
        try:
            for params in PARAMETER_SETS.values():
                profile.tile(params.lattice)
        except ValueError as error:
            raise InputError(str(error)) from None

    def draws(self, params: ParameterSet, attempts: int) -> list[int]:
        return [params.random_bytes]

    def of_round_3(self, params: ParameterSet) -> ParameterSet:
        return replace(params, ephemeral=True)
