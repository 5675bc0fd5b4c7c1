"""The description of a scheme: all that the SoC, the firmware and the host know of it.

A scheme subclasses `Kem` or `Signer` in `cores/<name>/scheme.py`, and has a line in
`cores/schemes.py`. Shared code asks the description, and never names a scheme.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, runtime_checkable

from litepqc.cores.engine.contract import Contract, Window, check_operations
from litepqc.cores.engine.operations import FINGERPRINT_BYTES, RANDOM_BYTES
from litepqc.cores.errors import BuildError, refusals

MOST_FLAGS = 2
"""The registers leave room for so many, so their other bits lie alike in every scheme."""
FORM_OFFSET = 4
SUPPLIED_OFFSET = FORM_OFFSET + MOST_FLAGS
"""Both are places in the register `command`."""

Operations = tuple[Any, ...]
"""Members of a scheme's `operation_type`."""


@runtime_checkable
class AnySet(Protocol):
    """A frozen dataclass of all that decides a scheme's results. Sizes are the standard's."""

    @property
    def name(self) -> str: ...
    @property
    def code_name(self) -> str:
        """The name without its form. One engine serves all sets that share it."""
        ...

    @property
    def plain(self) -> Self:
        """The set of the same engine with none of the flags of a form."""
        ...

    @property
    def seed_bytes(self) -> int: ...
    @property
    def public_key_bytes(self) -> int: ...


@runtime_checkable
class KemSet(AnySet, Protocol):
    @property
    def secret_key_bytes(self) -> int: ...
    @property
    def ciphertext_bytes(self) -> int: ...
    @property
    def shared_secret_bytes(self) -> int: ...


@runtime_checkable
class SignerSet(AnySet, Protocol):
    @property
    def signature_bytes(self) -> int: ...


@runtime_checkable
class AnyProfile(Protocol):
    """A frozen dataclass of all that decides only cycles and area."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def name(self) -> str: ...
    @property
    def port_width(self) -> int: ...


class AnyMemory(Protocol):
    """A scheme's `MemoryMap`: a frozen dataclass of all that one engine is built from."""

    @property
    def profile(self) -> AnyProfile: ...
    @property
    def operations(self) -> Operations: ...
    @property
    def window(self) -> Window: ...


@dataclass(frozen=True)
class Flag:
    """A field of the command, and its meaning there.

    One that has a meaning `in_strap` too chooses a form, and is also a field of the parameter set.
    """

    name: str
    in_command: str
    in_strap: str | None = None


@dataclass(frozen=True)
class Research:
    """The mark of a scheme that is no standard, and is here only to be studied.

    Its sets must be named, since neither a file nor a device selects one, and it cannot `seal`.

    Attributes:
        notice: One line that says what it is. It is printed whenever a key is made.
        on_every_use: Whether it is printed whenever a key is used, too.
    """

    notice: str
    on_every_use: bool = False


@dataclass(frozen=True)
class BufferLayout:
    """How a driver lays out an engine's memory. A SoC has each field as a constant.

    The public key comes first, as `rows` of `row_bytes` that lie `row_stride` apart. A signer may
    need `state_bytes` more behind it, which are public too. The memory ends with the input and then
    the output, which have `scratch_bytes` each.
    """

    scratch_bytes: int
    row_bytes: int
    row_stride: int
    rows: int = 1
    state_bytes: int = 0


Set = TypeVar("Set", bound=AnySet)
Profile = TypeVar("Profile", bound=AnyProfile)
Memory = TypeVar("Memory", bound=AnyMemory)


class Scheme(ABC, Generic[Set, Profile, Memory]):
    """What KEMs and signers have in common. A method that refuses a build raises `BuildError`.

    A scheme's own docstring is for the page of registers, and says what else a driver must know.
    """

    name: str
    """In lower case. Its peripheral, constants, Verilog modules and folders are called so."""
    title: str
    number: int
    """By which a host asks for its engine on the link. A SoC has its engines in this order."""
    sets: Mapping[str, Set]
    """Those of the standard, by their names."""
    toys: Mapping[str, Set] = {}
    """Sets with no security, which are quick to simulate."""
    profiles: Mapping[str, Profile]
    """By their names, from the fastest to the smallest."""
    memory_type: type[Memory]
    operation_type: Any
    status_type: Any
    """Both are enumerations. Their members' docstrings add to those in `engine.operations`."""
    activity_type: Any
    """The flags of the stages that a profiler can watch."""
    main_operations: tuple[str, ...]
    """Those that an engine has unless others are asked for."""
    flags: tuple[Flag, ...] = ()
    """Those of a command, from `FORM_OFFSET` up."""
    refusal: tuple[str, str] | None = None
    """A status of its own that a user's input can cause, and the console's words for it."""
    research: Research | None = None

    @property
    def package(self) -> str:
        """That of its description, which must also hold all its own cores."""
        return type(self).__module__.rpartition(".")[0]

    @property
    def module(self) -> str:
        """The name of its engine in Verilog."""
        return f"{self.name}_engine"

    @property
    def region(self) -> str:
        """The name of its buffers on the bus."""
        return f"{self.name}_buffers"

    @property
    def set_type(self) -> type[Set]:
        return type(next(iter(self.sets.values())))

    @property
    def profile_type(self) -> type[Profile]:
        return type(next(iter(self.profiles.values())))

    @property
    def default_operations(self) -> Operations:
        return tuple(self.operation_type[name] for name in self.main_operations)

    @property
    def optional_operations(self) -> tuple[str, ...]:
        """All that an engine may be built with or without."""
        return self.main_operations

    def check_together(self, operations: Collection[str]) -> None:
        """Raises a `ValueError` if one of its own among these needs another that is missing."""
        return

    def usual_operations(self, params: Set) -> Operations:
        """Those that a simulator is built with, unless others are asked for."""
        return self.default_operations

    @property
    def forms(self) -> list[Flag]:
        """The flags that are fields of a parameter set."""
        return [flag for flag in self.flags if flag.in_strap]

    def form_of(self, params: Set) -> int:
        """The number of that set's form: its flags, from bit 0 up."""
        return sum(getattr(params, form.name) << k for k, form in enumerate(self.forms))

    def forms_of(self, params: Set) -> list[Set]:
        """All sets that the engine for `params` serves, in the order of their forms' numbers."""
        known = {**self.sets, **self.toys, params.name: params}.values()
        return sorted((s for s in known if s.code_name == params.code_name), key=self.form_of)

    def counts(self, setting: str) -> Sequence[int]:
        """The values that a profile's file may give to one of its numbers."""
        return range(1, 2**16)

    def check_profile(self, profile: Profile, given: Collection[str]) -> None:
        """Raises a `ValueError` unless its settings go together. A file has set those `given`."""
        return

    def least_profile(self, sdram_width: int) -> Profile:
        """The smallest that has a name, made to suit a memory of that width."""
        return [*self.profiles.values()][-1]

    def memory_map(
        self, params: Set, profile: Profile, sdram_width: int | None, operations: Operations
    ) -> Memory:
        """The engine's view of memory. Its port is as wide as the SDRAM, if there is one."""
        try:
            check_operations(operations, self.default_operations)
        except ValueError as error:
            raise BuildError(str(error)) from None
        profile = replace(profile, port_width=sdram_width or profile.port_width)
        ordered = tuple(each for each in self.operation_type if each in operations)
        memory = self.new_memory(params, profile, ordered)
        refusals(profile, lambda: self.contract(memory))
        return memory

    @property
    def engine(self) -> Callable[[Memory], Any]:
        """Its subclass of `Shell`, whose docstring describes the ports: by default `engine.Engine`.

        Every command loads every description, so the cores are imported only when this is needed.
        """
        return import_module(f"{self.package}.engine").Engine

    @abstractmethod
    def new_memory(self, params: Set, profile: Profile, operations: Operations) -> Memory:
        """The memory map for just these, with room for its `buffers`."""

    @abstractmethod
    def contract(self, memory: Memory) -> Contract:
        """Raises a `ValueError` if no engine can be built for `memory`."""

    @abstractmethod
    def buffers(self, memory: Memory) -> BufferLayout: ...

    @abstractmethod
    def random_bytes(self, params: Set) -> int:
        """That ENCAP or SIGN draws."""

    @abstractmethod
    def output_bytes(self, params: Set) -> dict[str, int]:
        """What each operation writes to the output, by its name. The others write nothing."""

    def sizes(self, memory: Memory) -> list[int]:
        """The numbers that tell this engine's code from another, in the list of routed builds."""
        return []

    def constants(self, params: Set, memory: Memory) -> dict[str, int | str]:
        """Those that its own C driver needs, beyond the ones that every engine has."""
        return {}


_KemSet = TypeVar("_KemSet", bound=KemSet)
_SignerSet = TypeVar("_SignerSet", bound=SignerSet)


class Kem(Scheme[_KemSet, Profile, Memory]):
    """ENCAP writes the ciphertext and then the shared secret, of at most 64 bytes."""

    main_operations = "KEYGEN", "ENCAP", "DECAP"

    @abstractmethod
    def random_bytes(self, params: _KemSet) -> int:
        """That one attempt at encapsulation draws, or takes from the input if it is `supplied`."""

    def is_masked(self, memory: Memory) -> bool:
        """Whether DECAP draws from the random generator."""
        return False

    def output_bytes(self, params: _KemSet) -> dict[str, int]:
        return {
            "EXPORT_KEY": params.secret_key_bytes,
            "ENCAP": params.ciphertext_bytes + params.shared_secret_bytes,
            "DECAP": params.shared_secret_bytes,
            "FINGERPRINT": FINGERPRINT_BYTES,
            "RANDOM": RANDOM_BYTES,
        }


class Signer(Scheme[_SignerSet, Profile, Memory]):
    """SIGN writes a signature to the output, and VERIFY reads one from there.

    A message is in the input. One that is too long for that comes in parts, of which all but the
    last are multiples of 64 bytes. VERIFY refuses a signature with the status BAD_SIGNATURE.
    """

    main_operations = "KEYGEN", "SIGN", "VERIFY"
    flags = (
        Flag("resumed", "This part of a message is not its first."),
        Flag("more", "This part of a message is not its last."),
    )
    check_bytes = 0
    """If SIGN checks its own result, 4: the word after a signature then has the cycles of that."""

    @abstractmethod
    def secret_key_bytes(self, params: _SignerSet) -> int:
        """That EXPORT_KEY writes and LOAD_KEY reads."""

    def random_bytes(self, params: _SignerSet) -> int:
        """That SIGN draws. If they are `supplied`, they begin the message's first part."""
        return 0

    def indices(self, params: _SignerSet) -> int | None:
        """How many signatures a key can make, if it has an index that none may repeat.

        Such a signer has SKIP and NEXT_INDEX, and its signature in memory begins with the index, in
        8 bytes of which the highest is first. Without an index, a key may be copied like a KEM's.
        """
        return None

    def signature_offset(self, params: _SignerSet) -> int:
        """In the output, so many zero bytes come before the standard's signature."""
        return 0

    def output_bytes(self, params: _SignerSet) -> dict[str, int]:
        return {
            "EXPORT_KEY": self.secret_key_bytes(params),
            "SIGN": self.signature_offset(params) + params.signature_bytes + self.check_bytes,
            **({"NEXT_INDEX": 8} if self.indices(params) else {}),
            "RANDOM": RANDOM_BYTES,
        }


AnyScheme = Scheme[Any, Any, Any]
