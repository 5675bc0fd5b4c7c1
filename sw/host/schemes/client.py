"""The commands that every engine has, and what their statuses mean to a user."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar, Generic, TypeVar

from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.results import KeyPair
from litepqc.sw.host.session import SUPPLIED, Carrier, ProgressCallback, Session

_STIR_BYTES = 64
_STEPS = {
    "SELF_TEST": "Running the self-test",
    "KEYGEN": "Generating the key pair",
    "ENCAP": "Encapsulating",
    "DECAP": "Decapsulating",
    "ENCRYPT": "Encrypting",
    "DECRYPT": "Decrypting",
    "SIGN": "Signing",
    "VERIFY": "Verifying",
    "LOAD_KEY": "Loading the secret key",
}
_NO_ENTROPY = "the device's noise source has failed, and it has no other entropy"
_UNFINISHED = "the engine did not finish, and has wiped itself and any key"
_FAILURES = {
    "NOISE_FAILED": _NO_ENTROPY,
    "NOT_SEEDED": _NO_ENTROPY,
    "BAD_OPERATION": "the device was built without an operation that this needs",
    "NO_KEY": "the device keeps no secret key",
    "LOCKED": "the device is locked: no key can leave it, replace the one it has, or decrypt",
    "ABORTED": _UNFINISHED,
    "TIMED_OUT": _UNFINISHED,
}


Set = TypeVar("Set")


@dataclass(frozen=True)
class Outcome:
    status: Enum
    attempts: int
    cycles: int


class Client(Session, ABC, Generic[Set]):
    """A session with the engine of one scheme.

    Attributes:
        target: The scheme's number on the link.
        operations: Those of the engine.
        statuses: Those of the engine.
    """

    target: ClassVar[int]
    operations: ClassVar[type[Enum]]
    statuses: ClassVar[type[Enum]]

    def __init__(self, link: Carrier, progress: ProgressCallback | None) -> None:
        super().__init__(link, progress, self.target)

    def run(
        self,
        operation: Enum,
        params: Set | None = None,
        data: bytes = b"",
        supplied: bool = False,
        flags: int = 0,
    ) -> Outcome:
        """Runs one of the engine's operations, or a `Command`, on `data`."""
        command = operation.value | SUPPLIED * supplied | flags
        if params:
            command |= self._form_flags(params)
        if operation.name in ("KEYGEN", "SELF_TEST"):
            self._public_key = None
        status, attempts, cycles = self.execute(command, data, _STEPS.get(operation.name))
        try:
            return Outcome(self.statuses(status), attempts, cycles)
        except ValueError as error:
            raise self._unknown_result() from error

    @classmethod
    def ok(cls, outcome: Outcome, padded: str = "input") -> Outcome:
        """Raises the error that a status stands for. `padded` is what the command has read."""
        if (name := outcome.status.name) == "OK":
            return outcome
        raise DeviceError(_FAILURES.get(name, f"the engine failed with status {name}"))

    def keygen(self, params: Set, seed: bytes | None) -> Outcome:
        """Leaves both keys on the device."""
        if seed is None:
            self.stir()
        return self.ok(self.run(self.operations["KEYGEN"], params, seed or b"", seed is not None))

    @abstractmethod
    def key_pair(self, params: Set, seed: bytes | None) -> KeyPair:
        """Makes one, and fetches both halves."""

    def prepare_to_keep(self, params: Set, public_key: bytes, *, seeded: bool) -> int:
        """Readies the key that has just been made to stay. Returns the indices that it skips."""
        return 0

    def load_key(self, params: Set, secret_key: bytes) -> Outcome:
        return self.ok(self.run(self.operations["LOAD_KEY"], params, secret_key))

    def stir(self) -> None:
        """What is drawn next is unpredictable if this computer's or the device's source is."""
        self.ok(self.run(self.operations["STIR"], data=os.urandom(_STIR_BYTES)))

    def _form_flags(self, params: Set) -> int:
        return 0
