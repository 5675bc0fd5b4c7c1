"""The commands that every engine has, and what their statuses mean to a user."""

import os
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, TypeVar

from litepqc.cores.scheme import FORM_OFFSET, AnyScheme, AnySet
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.results import KeyPair
from litepqc.sw.host.schemes import conventions_for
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


_Scheme = TypeVar("_Scheme", bound=AnyScheme)


@dataclass(frozen=True)
class Outcome:
    status: Enum
    attempts: int
    cycles: int


class Client(Session, Generic[_Scheme]):
    """A session with the engine of `scheme`. Each `params` is one of its sets."""

    def __init__(self, link: Carrier, progress: ProgressCallback | None, scheme: _Scheme) -> None:
        self.scheme, self.operations = scheme, scheme.operation_type
        super().__init__(link, progress, scheme.number)

    def run(
        self,
        operation: Enum,
        params: AnySet | None = None,
        data: bytes = b"",
        supplied: bool = False,
        flags: int = 0,
    ) -> Outcome:
        """Runs one of the engine's operations, or a `Command`, on `data`."""
        command = operation.value | SUPPLIED * supplied | flags
        if params:
            command |= self.scheme.form_of(params) << FORM_OFFSET
        if operation.name in ("KEYGEN", "SELF_TEST"):
            self._public_key = None
        status, attempts, cycles = self.execute(command, data, _STEPS.get(operation.name))
        try:
            return Outcome(self.scheme.status_type(status), attempts, cycles)
        except ValueError as error:
            raise self._unknown_result() from error

    def ok(self, outcome: Outcome, padded: str = "input") -> Outcome:
        """Raises the error that a status stands for. `padded` is what the command has read."""
        if (name := outcome.status.name) == "OK":
            return outcome
        if fault := conventions_for(self.scheme).input_faults.get(name):
            raise InputError(fault.replace("INPUT", padded))
        raise DeviceError(_FAILURES.get(name, f"the engine failed with status {name}"))

    def keygen(self, params: AnySet, seed: bytes | None) -> Outcome:
        """Leaves both keys on the device."""
        if seed is None:
            self.stir()
        return self.ok(self.run(self.operations["KEYGEN"], params, seed or b"", seed is not None))

    def generate(self, params: AnySet, seed: bytes | None) -> tuple[bytes, Outcome]:
        """Returns the secret key, and leaves the public key on the device."""
        made = self.keygen(params, seed)
        self.ok(self.run(self.operations["EXPORT_KEY"], params))
        return self.output_of("EXPORT_KEY", params), made

    def key_pair(self, params: Any, seed: bytes | None) -> KeyPair:  # noqa: ANN401
        """Makes one, and fetches both halves."""
        secret_key, made = self.generate(params, seed)
        return KeyPair(self.read_public_key(), secret_key, made.cycles, made.attempts)

    def prepare_to_keep(self, params: Any, public_key: bytes, *, seeded: bool) -> int:  # noqa: ANN401
        """Readies the key that has just been made to stay. Returns the indices that it skips."""
        return 0

    def load_key(self, params: AnySet, secret_key: bytes) -> Outcome:
        return self.ok(self.run(self.operations["LOAD_KEY"], params, secret_key))

    def lock(self) -> None:
        self.ok(self.run(self.operations["LOCK"]))

    def zeroize(self, *, forget_imported: bool) -> None:
        self.ok(self.run(self.operations["ZEROIZE"], supplied=not forget_imported))

    def stir(self) -> None:
        """What is drawn next is unpredictable if this computer's or the device's source is."""
        self.ok(self.run(self.operations["STIR"], data=os.urandom(_STIR_BYTES)))

    def output_of(self, operation: str, params: AnySet) -> bytes:
        return self.take_output(self.scheme.output_bytes(params)[operation])
