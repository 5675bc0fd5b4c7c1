"""Classic McEliece's names, identifiers, digests and checks of keys."""

import math
from dataclasses import replace

from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.params import CODES, HASH_BYTES, PARAMETER_SETS, ParameterSet
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.known_answers.cases import Case
from litepqc.sw.host.schemes.conventions import Checks, KemConventions
from litepqc.sw.host.schemes.libraries import Library, from_pqcrypto
from litepqc.sw.host.schemes.mceliece import kat, parameter_sets, soundness
from litepqc.sw.host.schemes.mceliece.dialects import DIALECTS

_MOST_DRAWS = 4096  # On average. The engine cannot be stopped while it draws.
_ROUND_2_LACKS = 40  # Bytes of a secret key: the seed and the pivots.


class McEliece(KemConventions[ParameterSet]):
    # An `f` set differs from its twin only in key generation, so the twin stands for both.
    told_by_sizes = tuple(each for each in PARAMETER_SETS.values() if not each.semi_systematic)
    dialects, published = DIALECTS, kat.PUBLISHED
    seals = needs_partner = True
    foreground = (
        Activity.REPLAY,
        Activity.PIVOTS,
        Activity.COLUMNS,
        Activity.RECORDS,
        Activity.PUBLIC_KEY,
        Activity.CHECK,
        Activity.ROOTS,
        Activity.LOCATOR,
        Activity.SYNDROMES,
        Activity.SORT,
        Activity.GOPPA,
        Activity.CONTROL_BITS,
        Activity.TABLES,
        Activity.SAMPLE,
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
        return parameter_sets.parameter_set(name, search=False)

    def own_sets(self, code_name: str) -> list[ParameterSet]:
        return [] if code_name in CODES else [self.find_set(code_name)]

    def form_of(self, secret_key: bytes, params: ParameterSet) -> ParameterSet:
        """Only an `f` form moves the pivots, and a library must know that to rebuild the key."""
        span = params.code.secret_key_fields["pivots"]
        pivots = int.from_bytes(secret_key[span.start : span.stop], "little")
        return params if pivots == 2**params.code.mu - 1 else self.find_set(f"{params.name}f")

    def explain_size(self, kind: FileKind, size: int, params: ParameterSet) -> str | None:
        code = params.code
        if kind is FileKind.CIPHERTEXT and size == code.syndrome_bytes + HASH_BYTES:
            confirming = self.of_round_3(params).name
            return (
                f"It is {HASH_BYTES} bytes too long: it may be from {confirming}, or from round "
                f"3 of the standard. To decapsulate either, name the set {confirming}"
            )
        round_2 = code in CODES.values() and size == code.secret_key_bytes - _ROUND_2_LACKS
        if kind is FileKind.SECRET_KEY and round_2:
            return (
                f"It is {_ROUND_2_LACKS} bytes too short for {params.name}: it may be from "
                "round 2 of the standard, whose keys are not supported"
            )
        if kind is FileKind.SECRET_KEY and size == code.secret_key_bytes + code.public_key_bytes:
            return (
                "It may be followed by a public key, of which it holds no copy to compare: give "
                f"only the key's first {code.secret_key_bytes} bytes"
            )
        return None

    def input_sizes(self, kind: FileKind, params: ParameterSet) -> set[int]:
        return {params.code.error_bytes} if kind is FileKind.ERROR else set()

    def check_input(self, kind: FileKind, data: bytes, params: ParameterSet) -> None:
        """An error vector must have n bits, of which t are ones."""
        if kind is not FileKind.ERROR:
            return super().check_input(kind, data, params)
        code, bits = params.code, int.from_bytes(data, "little")
        if len(data) != code.error_bytes:
            problem = f"{len(data)} bytes; expected {code.error_bytes}"
        elif bits >> code.n:
            problem = f"a one in its padding, after bit {code.n - 1}"
        elif bits.bit_count() != code.t:
            problem = f"weight {bits.bit_count()}; expected {code.t}"
        else:
            return None
        raise InputError(f"the error vector has {problem} ({params.name})")

    def flaw(self, secret_key: bytes, params: ParameterSet) -> str | None:
        return soundness.flaw(secret_key, params.code)

    def seed_in(self, secret_key: bytes, params: ParameterSet) -> bytes:
        return secret_key[: params.seed_bytes]

    def library(self, params: ParameterSet) -> Library | None:
        if params.confirm or params.name not in PARAMETER_SETS:
            return None
        return from_pqcrypto(params.name.replace("mceliece", "mceliece_"))

    def has_random_bytes(self, params: ParameterSet) -> bool:
        return params.code.row_bytes > 1

    def check_drawable(self, params: ParameterSet) -> None:
        if _chance_of_distinct_positions(params) < 1 / _MOST_DRAWS:
            raise InputError(
                f"{params.name} cannot encapsulate: {params.code.t} random positions almost never "
                "all differ. `encrypt` takes an error vector of your own"
            )

    def most_attempts(self, params: ParameterSet) -> int:
        return 128 + round(16 / max(_chance_of_distinct_positions(params), 1 / _MOST_DRAWS))

    def of_round_3(self, params: ParameterSet) -> ParameterSet:
        form = "pcf" if params.semi_systematic else "pc"
        return replace(params, name=params.code_name + form, confirm=True)

    def published_twin(self, params: ParameterSet) -> ParameterSet:
        return replace(params, name=params.name.replace("pc", ""), confirm=False)

    def further_checks(self, params: ParameterSet, own: Case, twins: Case) -> Checks:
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


def _chance_of_distinct_positions(params: ParameterSet) -> float:
    return math.prod(1 - k / params.code.n for k in range(params.code.t))


CONVENTIONS = McEliece(MCELIECE)
