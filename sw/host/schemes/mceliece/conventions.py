"""Classic McEliece's names, identifiers, digests and checks of keys."""

import math

from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, ParameterSet
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.known_answers.records import Record
from litepqc.sw.host.schemes.conventions import Checks, KemConventions
from litepqc.sw.host.schemes.mceliece import kat, parameter_sets, soundness
from litepqc.sw.host.schemes.mceliece.dialects import DIALECTS

_MOST_DRAWS = 4096  # On average. The engine cannot be stopped while it draws.


class McEliece(KemConventions[ParameterSet]):
    # An `f` set differs from its twin only in key generation, so the twin stands for both.
    told_by_sizes = tuple(each for each in PARAMETER_SETS.values() if not each.semi_systematic)
    dialects, published = DIALECTS, kat.PUBLISHED
    foreground = (
        *(
            Activity.REPLAY,
            Activity.PIVOTS,
            Activity.COLUMNS,
            Activity.RECORDS,
            Activity.PUBLIC_KEY,
        ),
        *(Activity.CHECK, Activity.ROOTS, Activity.LOCATOR, Activity.SYNDROMES),
        *(Activity.SORT, Activity.GOPPA, Activity.CONTROL_BITS, Activity.TABLES, Activity.SAMPLE),
    )
    input_faults = {  # noqa: RUF012 - nothing changes it
        "BAD_PADDING": "the INPUT has padding bits that are not zero",
        "NOT_DECODED": "decryption failed: no error vector of weight t has this ciphertext",
    }

    def claims(self, name: str) -> bool:
        return super().claims(name) or "=" in name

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
            super().check_input(kind, data, params)

    def flaw(self, secret_key: bytes, params: ParameterSet) -> str | None:
        return soundness.flaw(secret_key, params.code)

    def has_random_bytes(self, params: ParameterSet) -> bool:
        return params.code.row_bytes > 1

    def check_drawable(self, params: ParameterSet) -> None:
        code = params.code
        if math.prod(1 - k / code.n for k in range(code.t)) < 1 / _MOST_DRAWS:
            raise InputError(
                f"{params.name} cannot encapsulate: {code.t} random positions almost never all "
                "differ. `encrypt` takes an error vector of your own"
            )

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


CONVENTIONS = McEliece(MCELIECE)
