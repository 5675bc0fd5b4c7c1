"""All that the host's shared code knows of a scheme."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Generic, TypeVar

Set = TypeVar("Set")
Settings = TypeVar("Settings")


class Scheme(ABC, Generic[Set, Settings]):
    """A method that finds fault with what the user gave raises an `InputError`."""

    title: str
    set_type: type[Set]
    sets: Mapping[str, Set]
    """Those of the standard."""
    profile_type: type[Settings]
    profiles: Mapping[str, Settings]

    @abstractmethod
    def claims(self, name: str) -> bool:
        """Whether `name` is meant for one of its sets, even if it is misspelt."""

    @abstractmethod
    def find_set(self, name: str) -> Set: ...

    @abstractmethod
    def check_count(self, key: str, count: int) -> None:
        """Checks one of a profile's numbers on its own."""

    @abstractmethod
    def check_profile(self, profile: Settings, given: Collection[str]) -> None:
        """Checks that the settings go together, in a file that has set those `given`."""
