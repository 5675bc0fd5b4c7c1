"""Classic McEliece, as the host's shared code sees it."""

from collections.abc import Callable, Collection

from litepqc.cores.engine.contract import WIDEST_PORT
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import KEM, OPTIONAL, Operation
from litepqc.cores.mceliece.params import CODES, HASH_BYTES, PARAMETER_SETS, ParameterSet
from litepqc.cores.mceliece.profiles import PROFILES, Profile
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.known_answers.records import Record
from litepqc.sw.host.schemes.mceliece import kat, limits, parameter_sets, soundness
from litepqc.sw.host.schemes.mceliece.client import McElieceClient
from litepqc.sw.host.schemes.mceliece.dialects import DIALECTS
from litepqc.sw.host.schemes.scheme import Buffers, Checks, Kem

_MAX_SETTING = 2**13  # No code is longer, so nothing wider could be kept busy.
_FOREGROUND = (
    *(Activity.REPLAY, Activity.PIVOTS, Activity.COLUMNS, Activity.RECORDS, Activity.PUBLIC_KEY),
    *(Activity.CHECK, Activity.ROOTS, Activity.LOCATOR, Activity.SYNDROMES),
    *(Activity.SORT, Activity.GOPPA, Activity.CONTROL_BITS, Activity.TABLES, Activity.SAMPLE),
)


class McEliece(Kem[ParameterSet, Profile]):
    hardware, sets, profiles = MCELIECE, PARAMETER_SETS, PROFILES
    # An `f` set differs from its twin only in key generation, so the twin stands for both.
    told_by_sizes = tuple(each for each in PARAMETER_SETS.values() if not each.semi_systematic)
    client = McElieceClient
    stages = (*_FOREGROUND, *(stage for stage in Activity if stage not in _FOREGROUND))
    dialects = DIALECTS
    published = kat.PUBLISHED

    def claims(self, name: str) -> bool:
        return "mceliece" in name.lower() or "=" in name

    def find_set(self, name: str) -> ParameterSet:
        return parameter_sets.parameter_set(name)

    def needs_search(self, params: ParameterSet) -> bool:
        return params.name not in PARAMETER_SETS

    def outline(self, name: str) -> ParameterSet:
        return parameter_sets.sizes_only(name)

    def own_sets(self, code_name: str) -> list[ParameterSet]:
        return [] if code_name in CODES else [self.find_set(code_name)]

    def form_of(self, secret_key: bytes, params: ParameterSet) -> ParameterSet:
        """Only an `f` form moves the pivots, and a library must know that to rebuild the key."""
        span = params.code.secret_key_fields["pivots"]
        pivots = int.from_bytes(secret_key[span.start : span.stop], "little")
        return params if pivots == 2**params.code.mu - 1 else self.find_set(f"{params.name}f")

    def explain_size(self, kind: FileKind, size: int, params: ParameterSet) -> str | None:
        return parameter_sets.explain_size(kind, size, params)

    def input_sizes(self, kind: FileKind, params: ParameterSet) -> set[int]:
        return {params.code.error_bytes} if kind is FileKind.ERROR else set()

    def check_input(self, kind: FileKind, data: bytes, params: ParameterSet) -> None:
        if kind is FileKind.ERROR:
            parameter_sets.check_error(data, params)
        else:
            parameter_sets.check_random(data, params)

    def flaw(self, secret_key: bytes, params: ParameterSet) -> str | None:
        return soundness.flaw(secret_key, params.code)

    def has_random_bytes(self, params: ParameterSet) -> bool:
        return params.code.row_bytes > 1

    def check_drawable(self, params: ParameterSet) -> None:
        limits.check_drawable(params)

    def usual_operations(self, params: ParameterSet) -> tuple[Operation, ...]:
        return KEM if params.code in CODES.values() else OPTIONAL

    def buffers(self, constant: Callable[[str], int]) -> Buffers:
        syndrome = constant("syndrome_bytes")
        outputs = {
            "EXPORT_KEY": constant("secret_key_bytes"),
            "ENCAP": syndrome + 2 * HASH_BYTES,
            "DECAP": HASH_BYTES,
            "ENCRYPT": syndrome,
            "DECRYPT": (constant("code_length") + 7) // 8,
        }
        return Buffers(constant("rows"), constant("row_bytes"), constant("row_stride"), outputs)

    def check_count(self, key: str, count: int) -> None:
        most = WIDEST_PORT if key == "port_width" else _MAX_SETTING
        if not (0 < count <= most and count.bit_count() == 1):
            raise InputError(f"{key} must be a power of two from 1 to {most}, not {count}")

    def check_profile(self, profile: Profile, given: Collection[str]) -> None:
        """A wider port rules out key generation, so a file must ask for one and not inherit it."""
        if "port_width" not in given and not profile.port_fits_strip:
            raise InputError(
                f"port_width is {profile.port_width}: set it to strip ({profile.strip}) or less"
            )

    def draws(self, params: ParameterSet, attempts: int) -> list[int]:
        return [params.code.draw_bytes] * attempts

    def of_round_3(self, params: ParameterSet) -> ParameterSet:
        return parameter_sets.with_confirmation(params)

    def published_twin(self, params: ParameterSet) -> ParameterSet:
        return kat.without_confirmation(params)

    def further_checks(self, params: ParameterSet, own: Record, twins: Record) -> Checks:
        if not params.confirm:
            return {}
        twin, secret = self.published_twin(params).name, kat.PUBLISHED_SECRETS.get(params.name)
        return {
            "syndrome": (own.ct.startswith(twins.ct), f"the ciphertext extends that of {twin}"),
            "shared_secret": (
                (own.ss.hex() == secret, "the published shared secret")
                if secret
                else (None, f"the shared secret: litepqc knows no published one for {params.name}")
            ),
        }
