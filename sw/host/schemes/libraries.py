"""Software that encapsulates in place of an engine, for a sender who has none."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module

from litepqc.sw.host.errors import InputError


@dataclass(frozen=True)
class Library:
    """One set of a package. `call` gives the ciphertext and the shared secret for a public key."""

    package: str
    call: Callable[[bytes], tuple[bytes, bytes]]

    @property
    def name(self) -> str:
        return f"{self.package} {import_module(self.package).__version__}"

    def encapsulate(self, public_key: bytes) -> tuple[bytes, bytes]:
        try:
            return self.call(public_key)
        except ValueError as error:
            raise InputError(f"{self.name} refuses the public key: {error}") from None


def no_library(names: Iterable[str]) -> str:
    return f"no software library that litepqc uses has {' or '.join(names)}"


def from_pqcrypto(module: str) -> Library:
    return Library("pqcrypto", import_module(f"pqcrypto.kem.{module}").encaps)
