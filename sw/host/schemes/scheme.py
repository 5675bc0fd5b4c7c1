"""All that the host's shared code knows of a scheme."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Flag
from typing import Any, Generic, TypeVar

from cryptography.hazmat import asn1

from litepqc.cores.scheme import AnyScheme
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.known_answers.records import Record
from litepqc.sw.host.schemes.client import Client

Set = TypeVar("Set")
Settings = TypeVar("Settings")

Checks = dict[str, tuple[bool | None, str]]
"""By its name, whether each check has passed, or None if it was not made, and what it is of."""


def as_it_is(key: bytes, params: object) -> bytes:
    return key


def in_octet_string(key: bytes, params: object) -> bytes:
    return asn1.encode_der(key)


@dataclass(frozen=True)
class Dialect(Generic[Set]):
    """How one library names the sets in PEM and DER, and how it lays out each key."""

    identifiers: Mapping[Set, str]
    public_key: Callable[[bytes, Set], bytes] = as_it_is
    secret_key: Callable[[bytes, Set], bytes] = as_it_is


@dataclass(frozen=True)
class Unsupported:
    """A signer's set that is known only so that it can be refused by its name.

    PEM and DER give it the same identifier as the supported set that it is `like`.
    """

    name: str
    identifier: int
    public_key_bytes: int
    signature_bytes: int
    like: object


@dataclass(frozen=True)
class Buffers:
    """How a public key lies in an engine's memory, and the most that each operation writes.

    If a key from a file must never pass for a kept one, `mark_offset` is that of 8 spare bytes.
    A signer's kept key has its `label` in some more.
    """

    rows: int
    row_bytes: int
    row_stride: int
    output_bytes: Mapping[str, int]
    mark_offset: int | None = None
    label: range | None = None


class Scheme(ABC, Generic[Set, Settings]):
    """A method that finds fault with what the user gave raises an `InputError`."""

    hardware: AnyScheme
    sets: Mapping[str, Set]
    """Those of the standard."""
    toys: Mapping[str, Set] = {}
    unsupported: Sequence[Unsupported] = ()
    told_by_sizes: Sequence[Set] = ()
    """Those that a key and a ciphertext may be taken for when nothing names their set."""
    profiles: Mapping[str, Settings]
    client: type[Client[Any]]
    stages: Sequence[Flag]
    """Those that a profiler sees. The ones that others only run beside come first."""
    dialects: Mapping[str, Dialect[Set]]
    key_file_magic: bytes | None = None
    """What a secret key's file begins with, if it has a state and so a form of its own."""
    published: Mapping[str, str]
    """The digest of the first known answer, by the name of its set."""

    # Names and sizes

    @property
    def name(self) -> str:
        return self.hardware.name

    @property
    def title(self) -> str:
        return self.hardware.title

    @abstractmethod
    def claims(self, name: str) -> bool:
        """Whether `name` is meant for one of its sets, even if it is misspelt."""

    @abstractmethod
    def find_set(self, name: str) -> Set: ...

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

    def identifier_in(self, public_key: bytes) -> int | None:
        """The number by which a raw public key names its set, if it has one."""
        return None

    def public_key_in(self, secret_key: bytes, params: Set) -> bytes | None:
        """The copy of its public key that a secret key holds, if it holds one."""
        return None

    def check_makes_keys(self, params: Set) -> None:
        """Checks that an engine can generate a key of this set."""

    # Hardware

    def usual_operations(self, params: Set) -> tuple[Any, ...]:
        """Those that a simulator is built with, unless others are asked for."""
        return self.hardware.default_operations

    @abstractmethod
    def buffers(self, constant: Callable[[str], int]) -> Buffers:
        """Those of an engine in a SoC, from the constants of its build."""

    @abstractmethod
    def check_count(self, key: str, count: int) -> None:
        """Checks one of a profile's numbers on its own."""

    @abstractmethod
    def check_profile(self, profile: Settings, given: Collection[str]) -> None:
        """Checks that the settings go together, in a file that has set those `given`."""


class Kem(Scheme[Set, Settings]):
    published_in_full: Mapping[str, str] = {}
    """The digest of all known answers."""

    @abstractmethod
    def input_sizes(self, kind: FileKind, params: Set) -> set[int]:
        """Of the random input, or of an error vector. It is empty if many sizes will do."""

    @abstractmethod
    def check_input(self, kind: FileKind, data: bytes, params: Set) -> None:
        """Checks the random input, or an error vector."""

    @abstractmethod
    def flaw(self, secret_key: bytes, params: Set) -> str | None:
        """What is wrong with a key of the right size, if key generation cannot have made it."""

    def has_random_bytes(self, params: Set) -> bool:
        """Whether its public keys have so little padding that their bytes repeat only by chance."""
        return True

    def check_drawable(self, params: Set) -> None:
        """Checks that the engine can encapsulate with its own random generator."""

    # Known answers

    @abstractmethod
    def draws(self, params: Set, attempts: int) -> list[int]:
        """The bytes in each of encapsulation's requests, if it makes at most so many attempts."""

    @abstractmethod
    def of_round_3(self, params: Set) -> Set:
        """The form that gives what this set's name stood for in round 3 of NIST's contest."""

    def published_twin(self, params: Set) -> Set:
        """The set with the same keys whose digest stands for that of `params`."""
        return params

    def further_checks(self, params: Set, own: Record, twins: Record) -> Checks:
        """What else is known of the first record, where only that of the twin has a digest."""
        return {}
