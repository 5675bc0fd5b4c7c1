"""A signer's secret key, while a signature is being made with it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from litepqc.cores.scheme import SignerSet


class HeldKey(ABC):
    params: SignerSet

    @abstractmethod
    def choose_index(self, params: SignerSet | None, skip_to: int | None) -> int | None:
        """The index to sign with, if it has any. If `params` are given, they must be its own."""


@dataclass
class PlainKey(HeldKey):
    """One without an index, which signing leaves as it is."""

    params: SignerSet
    secret: bytes = field(repr=False)

    def choose_index(self, params: SignerSet | None, skip_to: int | None) -> None:
        return None
