"""The commands that make up a KEM's operations."""

from abc import abstractmethod
from typing import Protocol, TypeVar

from litepqc.sw.host.results import Encapsulation, KeyPair
from litepqc.sw.host.schemes.client import Client, Outcome


class Sizes(Protocol):
    @property
    def secret_key_bytes(self) -> int: ...
    @property
    def ciphertext_bytes(self) -> int: ...
    @property
    def shared_secret_bytes(self) -> int: ...


Set = TypeVar("Set", bound=Sizes)


class KemClient(Client[Set]):
    def key_pair(self, params: Set, seed: bytes | None) -> KeyPair:
        secret_key, made = self.generate(params, seed)
        return KeyPair(self.read_public_key(), secret_key, made.cycles, made.attempts)

    def generate(self, params: Set, seed: bytes | None) -> tuple[bytes, Outcome]:
        """Returns the secret key, and leaves the public key on the device."""
        made = self.keygen(params, seed)
        self.ok(self.run(self.operations["EXPORT_KEY"], params))
        return self.take_output(params.secret_key_bytes), made

    def encapsulate(self, params: Set, random: bytes | None) -> Encapsulation:
        """Uses the public key that is on the device."""
        made = self.ok(self._encap(params, random), padded="public key")
        size = params.ciphertext_bytes
        output = self.take_output(size + params.shared_secret_bytes)
        return Encapsulation(output[:size], output[size:], made.cycles, made.attempts)

    def decapsulate(self, params: Set, ciphertext: bytes) -> tuple[bytes, Outcome]:
        """Returns the shared secret. It uses the secret key that is loaded."""
        made = self.ok(self._decap(params, ciphertext), padded="ciphertext")
        return self.take_output(params.shared_secret_bytes), made

    @abstractmethod
    def kept_form(self, params: Set) -> Set:
        """The form of `params` with the ciphertext that the kept key was made for."""

    def _encap(self, params: Set, random: bytes | None) -> Outcome:
        if random is None:
            self.stir()
        return self.run(self.operations["ENCAP"], params, random or b"", random is not None)

    def _decap(self, params: Set, ciphertext: bytes) -> Outcome:
        return self.run(self.operations["DECAP"], params, ciphertext)
