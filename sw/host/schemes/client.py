"""The commands that every engine has, and what their statuses mean to a user."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, NamedTuple, TypeVar

from litepqc.cores.scheme import FORM_OFFSET, AnyScheme, AnySet
from litepqc.soc.link import ASIDE, Buffer
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.results import KeyPair
from litepqc.sw.host.schemes import conventions_for
from litepqc.sw.host.session import SUPPLIED, Carrier, Later, ProgressCallback, Session

HARVEST_BYTES, _STIR_BYTES = 512, 64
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
    "FAULT": "the engine has found a fault in itself, and has wiped itself and any key",
}


_Scheme = TypeVar("_Scheme", bound=AnyScheme)


@dataclass(frozen=True)
class Outcome:
    status: Enum
    attempts: int
    cycles: int


class _Coming(NamedTuple):
    """A key pair that has been ordered."""

    params: AnySet
    aside: bool
    secret: Later[tuple[bytes, Outcome]]
    public: Later[bytes]


class Client(Session, Generic[_Scheme]):
    """A session with the engine of `scheme`. Each `params` is one of its sets."""

    def __init__(self, link: Carrier, progress: ProgressCallback | None, scheme: _Scheme) -> None:
        self.scheme, self.operations = scheme, scheme.operation_type
        self.coming: _Coming | None = None
        super().__init__(link, progress, scheme.number)

    def order(
        self,
        operation: Enum,
        params: AnySet | None = None,
        data: bytes = b"",
        supplied: bool = False,
        flags: int = 0,
    ) -> Later[Outcome]:
        """One of the engine's operations, or a `Command`, on `data`."""
        command = operation.value | SUPPLIED * supplied | flags
        if params:
            command |= self.scheme.form_of(params) << FORM_OFFSET
        if operation.name in ("KEYGEN", "SELF_TEST"):
            self._public_key = None
        ran = self.order_command(command, data, _STEPS.get(operation.name))

        def outcome() -> Outcome:
            status, attempts, cycles = ran()
            try:
                return Outcome(self.scheme.status_type(status), attempts, cycles)
            except ValueError as error:
                raise self._unknown_result() from error

        return outcome

    def run(
        self,
        operation: Enum,
        params: AnySet | None = None,
        data: bytes = b"",
        supplied: bool = False,
    ) -> Outcome:
        """`order`, and the wait for it."""
        return self.order(operation, params, data, supplied)()

    def ok(self, outcome: Outcome, padded: str = "input") -> Outcome:
        """Raises the error that a status stands for. `padded` is what the command has read."""
        if (name := outcome.status.name) == "OK":
            return outcome
        if fault := conventions_for(self.scheme).input_faults.get(name):
            raise InputError(fault.replace("INPUT", padded))
        raise DeviceError(_FAILURES.get(name, f"the engine failed with status {name}"))

    def keygen(self, params: AnySet, seed: bytes | None) -> Outcome:
        """Leaves both keys on the device."""
        return self.ok(self._order_keygen(params, seed)())

    def generate(self, params: AnySet, seed: bytes | None) -> tuple[bytes, Outcome]:
        """Returns the secret key, and leaves the public key on the device."""
        made = self._order_secret_key(params, self._order_keygen(params, seed))()
        self.wipe()
        return made

    def key_pair(self, params: Any, seed: bytes | None) -> KeyPair:  # noqa: ANN401
        """Makes one, and fetches both halves."""
        keys = self._receive(self._order_pair(params, seed), then=self.wipe)
        self._public_key = keys.public_key
        return keys

    def next_in_row(self, params: AnySet, *, is_last: bool) -> KeyPair:
        """A key pair. Unless it `is_last`, the next is begun, and only this call may then follow,
        or `end_row`. The two public keys take turns in the device's two places."""
        if not self.has_place_aside:
            return self.key_pair(params, None)
        if self.coming and self.coming.params != params:
            self.end_row()
        this, self.coming = self.coming or self._order_pair(params, None), None

        def order_next() -> None:
            self.coming = self._order_pair(params, None, after=this)

        return self._receive(this, then=self.wipe if is_last else order_next)

    def end_row(self) -> None:
        """Drops any key that `next_in_row` has begun."""
        if self.coming:
            self.next_in_row(self.coming.params, is_last=True)

    def _receive(self, pair: _Coming, then: Callable[[], None]) -> KeyPair:
        """`then` comes between the halves, so its commands run while the public key travels."""
        secret_key, made = pair.secret()
        then()
        return KeyPair(pair.public(), secret_key, made.cycles, made.attempts)

    def _order_pair(
        self, params: AnySet, seed: bytes | None, after: _Coming | None = None
    ) -> _Coming:
        """One that comes `after` another takes the other place, and needs no fresh entropy."""
        aside = after is not None and not after.aside
        if after:
            made = self.order(self.operations["KEYGEN"], params, flags=ASIDE * aside)
        else:
            made = self._order_keygen(params, seed)
        secret = self._order_secret_key(params, made)
        public = self.order_made_key(Buffer.KEY_ASIDE if aside else Buffer.PUBLIC_KEY)
        return _Coming(params, aside, secret, public)

    def _order_keygen(self, params: AnySet, seed: bytes | None) -> Later[Outcome]:
        stirred = self.order_stir() if seed is None else lambda: None
        made = self.order(self.operations["KEYGEN"], params, seed or b"", seed is not None)

        def outcome() -> Outcome:
            stirred()
            return made()

        return outcome

    def _order_secret_key(
        self, params: AnySet, made: Later[Outcome]
    ) -> Later[tuple[bytes, Outcome]]:
        exported = self.order(self.operations["EXPORT_KEY"], params)
        read = self.order_output("EXPORT_KEY", params)

        def secret_key() -> tuple[bytes, Outcome]:
            outcome = self.ok(made())
            self.ok(exported())
            return read(), outcome

        return secret_key

    def prepare_to_keep(self, params: Any, public_key: bytes, *, seeded: bool) -> int:  # noqa: ANN401
        """Readies the key that has just been made to stay. Returns the indices that it skips."""
        return 0

    def load_key(self, params: AnySet, secret_key: bytes) -> Outcome:
        return self.ok(self.run(self.operations["LOAD_KEY"], params, secret_key), "secret key")

    def lock(self) -> None:
        self.ok(self.run(self.operations["LOCK"]))

    def zeroize(self, *, forget_imported: bool) -> None:
        self.ok(self.run(self.operations["ZEROIZE"], supplied=not forget_imported))

    def order_stir(self) -> Later[object]:
        """What is drawn next is unpredictable if this computer's or the device's source is."""
        stirred = self.order(self.operations["STIR"], data=os.urandom(_STIR_BYTES))
        return lambda: self.ok(stirred())

    def stir(self) -> None:
        self.order_stir()()

    def order_output(self, operation: str, params: AnySet) -> Later[bytes]:
        return self.order_read(Buffer.OUTPUT, self.scheme.output_bytes(params)[operation])

    def output_of(self, operation: str, params: AnySet) -> bytes:
        return self.take_output(self.scheme.output_bytes(params)[operation])
