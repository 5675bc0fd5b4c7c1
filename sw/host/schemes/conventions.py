"""What the host knows of a scheme beyond its description. All of it has a default."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Flag
from pathlib import Path
from typing import Any, Generic, TypeVar

from cryptography.hazmat import asn1

from litepqc.cores.scheme import AnySet, Kem, KemSet, Scheme, Signer, SignerSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.files import File
from litepqc.sw.host.known_answers.cases import Case
from litepqc.sw.host.schemes.held_key import HeldKey
from litepqc.sw.host.schemes.libraries import Library

Set = TypeVar("Set", bound=AnySet)
_KemSet = TypeVar("_KemSet", bound=KemSet)
_SignerSet = TypeVar("_SignerSet", bound=SignerSet)

Checks = dict[str, tuple[bool | None, str]]
"""By its name, whether each check has passed, or None if it was not made, and what it is of."""


def as_it_is(key: bytes, params: object) -> bytes:
    return key


def in_octet_string(key: bytes, params: object) -> bytes:
    return asn1.encode_der(key)


def _unspaced(name: str) -> str:
    return "".join(filter(str.isalnum, name))


@dataclass(frozen=True)
class Dialect(Generic[Set]):
    """How one library names the sets in PEM and DER, and how it lays out each key."""

    identifiers: Mapping[Set, str]
    public_key: Callable[[bytes, Set], bytes] = as_it_is
    secret_key: Callable[[bytes, Set], bytes] = as_it_is
    with_seed: Callable[[bytes, bytes], bytes] | None = None
    """Lays out a seed and its secret key, if the library keeps seeds."""
    seed_alone: bool = False
    """Whether that leaves the secret key out, and the library reads nothing else."""


@dataclass(frozen=True)
class Unsupported:
    """A signer's set that is known only so that it can be refused by its name.

    PEM and DER give it the same identifier as the supported set that it is `like`.
    """

    name: str
    identifier: int
    public_key_bytes: int
    signature_bytes: int
    like: SignerSet


class Conventions(Generic[Set]):
    """A method that finds fault with what the user gave raises an `InputError`."""

    told_by_sizes: Sequence[Set] = ()
    """The sets that a key and a ciphertext may be taken for when nothing names their set."""
    seed_is_key = False
    """Whether a seed may stand for its secret key, which the engine then makes again."""
    dialects: Mapping[str, Dialect[Set]] = {}
    published: Mapping[str, str] = {}
    """The digest of the first known answer, by the name of its set."""
    published_in_full: Mapping[str, str] = {}
    """The digest of all known answers."""
    input_faults: Mapping[str, str] = {}
    """The message for each status that the user's input causes. INPUT stands for what was read."""
    foreground: Sequence[Flag] = ()
    """The stages to which a profiler charges a cycle first, since others only run beside them."""

    def __init__(self, scheme: Scheme[Set, Any, Any]) -> None:
        self.scheme = scheme
        self.named = {name.lower(): each for name, each in {**scheme.sets, **scheme.toys}.items()}
        if scheme.refusal:
            self.input_faults = {**dict([scheme.refusal]), **self.input_faults}

    def claims(self, name: str) -> bool:
        """Whether `name` is meant for one of its sets, even if it is misspelt."""
        return name.lower() in self.named or self.scheme.name in name.lower()

    def find_set(self, name: str) -> Set:
        if params := self.named.get(name.lower()):
            return params
        names = [*map(str.lower, self.scheme.sets)]
        guesses = [each for each in names if _unspaced(each) == _unspaced(name.lower())]
        guesses = guesses or get_close_matches(name.lower(), names, cutoff=0.9)
        hint = f" (did you mean {self.named[guesses[0]].name}?)" if guesses else ""
        raise InputError(f"unknown parameter set {name!r}{hint}; {self.list_sets()}")

    def list_sets(self) -> str:
        return f"the sets of {self.scheme.title} are {', '.join(self.scheme.sets)}"

    def needs_search(self, params: Set) -> bool:
        """Whether it can take long to find the whole set of which `params` is the outline."""
        return False

    def outline(self, name: str) -> Set:
        """The set with at least its name and sizes, found without any long search."""
        return self.find_set(name)

    def own_sets(self, code_name: str) -> list[Set]:
        """What to take an unnamed key for on a device that the user has designed a code for."""
        return []

    def form_of(self, secret_key: bytes, params: Set) -> Set:
        """The form of `params` that the contents of a secret key show it to be of."""
        return params

    def explain_size(self, kind: FileKind, size: int, params: Set) -> str | None:
        """A likely reason why a key or a ciphertext has `size` bytes, which is wrong."""
        return None

    def public_key_in(self, secret_key: bytes, params: Set) -> bytes | None:
        """The copy of its public key that a secret key holds, if it holds one."""
        return None

    def split_seed(self, octets: bytes) -> tuple[bytes | None, bytes]:
        """Any seed that a dialect has put into PKCS#8, and the secret key, or else that seed."""
        return None, octets

    def follows_from(self, seed: bytes, secret_key: bytes, params: Set) -> bool:
        """Whether the two belong together. It is asked only of what `split_seed` gives."""
        raise NotImplementedError

    def check_makes_keys(self, params: Set) -> None:
        """Checks that an engine can generate a key of this set."""

    @property
    def rejects_draws(self) -> bool:
        """Whether encapsulation may take more than one attempt."""
        return "RANDOM_EXHAUSTED" in self.scheme.status_type.__members__

    def input_sizes(self, kind: FileKind, params: Set) -> set[int]:
        """Of the random input, or of an error vector. It is empty if many sizes will do."""
        return set() if self.rejects_draws else {self.scheme.random_bytes(params)}

    def check_input(self, kind: FileKind, data: bytes, params: Set) -> None:
        """Checks the random input, or an error vector."""
        size, each = self.scheme.random_bytes(params), " for each attempt" * self.rejects_draws
        if not size:
            raise InputError(f"{params.name} takes no {kind}")
        if len(data) < size if self.rejects_draws else len(data) != size:
            raise InputError(
                f"the {kind} has {len(data)} bytes; expected {size}{each} ({params.name})"
            )


class KemConventions(Conventions[_KemSet]):
    scheme: Kem[_KemSet, Any, Any]  # pyright: ignore[reportIncompatibleVariableOverride]
    seals = False
    """Whether its sets, other than its toys, are a standard's and may protect a file."""
    needs_partner = False
    """Whether it should do so only beside another key exchange."""

    def refusal(self, kind: FileKind, key: bytes, params: _KemSet) -> str | None:
        """Why the standard, and so the engine itself, refuses a key of the right size."""
        return None

    def flaw(self, secret_key: bytes, params: _KemSet) -> str | None:
        """What is wrong with a key of the right size, if key generation cannot have made it."""
        return None

    def seed_in(self, secret_key: bytes, params: _KemSet) -> bytes | None:
        """The seed from which key generation makes this key again, if the key holds that."""
        return None

    def library(self, params: _KemSet) -> Library | None:
        """The software that can encapsulate for this set, if there is any."""
        return None

    def has_random_bytes(self, params: _KemSet) -> bool:
        """Whether its public keys have so little padding that their bytes repeat only by chance."""
        return True

    def check_drawable(self, params: _KemSet) -> None:
        """Checks that the engine can encapsulate with its own random generator."""

    # Known answers

    def seed_requests(self, params: _KemSet) -> list[int]:
        """The sizes of the parts in which the reference draws a key's seed."""
        return [params.seed_bytes]

    def most_attempts(self, params: _KemSet) -> int:
        """So many draws are enough for encapsulation, whatever the seed that they come from."""
        return 1024 if self.rejects_draws else 1

    def of_round_3(self, params: _KemSet) -> _KemSet:
        """The form that gives what this set's name stood for in round 3 of NIST's contest."""
        return params

    def published_twin(self, params: _KemSet) -> _KemSet:
        """The set with the same keys whose digest stands for that of `params`."""
        return params

    def further_checks(self, params: _KemSet, own: Case, twins: Case) -> Checks:
        """What else is known of the first case, where only that of the twin has a digest."""
        return {}


class SignerConventions(Conventions[_SignerSet]):
    scheme: Signer[_SignerSet, Any, Any]  # pyright: ignore[reportIncompatibleVariableOverride]
    unsupported: Sequence[Unsupported] = ()
    key_file_magic: bytes | None = None
    """What a secret key's file begins with, if it has a state and so a form of its own."""

    def nist_title(self, params: _SignerSet) -> str | None:
        """The set's name in its file of known answers, if those follow NIST's procedure."""
        return None

    def usual_random(self, params: _SignerSet) -> bytes:
        """What the signature of `bench` draws. It should take about the mean number of attempts."""
        return bytes(self.scheme.random_bytes(params))

    def identifier_in(self, public_key: bytes) -> int | None:
        """The number by which a raw public key names its set, if it has one."""
        return None

    def digested(self, public_key: bytes) -> bytes:
        """The part of it that a known answer's digest is of."""
        return public_key

    def locked(self, file: File, state_folder: Path | None) -> AbstractContextManager[HeldKey]:
        """The key in a file with `key_file_magic`. `state_folder` stands in for the user's."""
        raise NotImplementedError
