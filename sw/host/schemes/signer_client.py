"""The commands that make up a signer's operations."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, BinaryIO, cast

from litepqc.cores.scheme import FORM_OFFSET, Signer, SignerSet
from litepqc.soc.link import Buffer
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.results import Signature, Verification
from litepqc.sw.host.schemes.client import Client, Outcome

RESUMED, _MORE = 1 << FORM_OFFSET, 2 << FORM_OFFSET
_INDEX_BYTES = 8


class SignerClient(Client[Signer[Any, Any, Any]]):
    """It signs only without an index. A subclass must see to it that no index is used twice."""

    def sign_with(self, key: Any, index: Any, message: BinaryIO, random: bytes | None) -> Signature:  # noqa: ANN401
        """With a `HeldKey` of the scheme's kind, and the index that it has chosen."""
        loaded = self.load_key(key.params, key.secret)
        signature = self.sign_kept(key.params, index, message, random)
        self.wipe()
        return replace(signature, load_cycles=loaded.cycles)

    def sign_kept(
        self,
        params: Any,  # noqa: ANN401
        skip_to: int | None,
        message: BinaryIO,
        random: bytes | None,
    ) -> Signature:
        """It draws from the engine's generator, unless it is given the `random` bytes."""
        if self.scheme.indices(params):
            raise InputError(f"{self.scheme.title} needs a client that records its spent indices")
        before = (lambda: None) if random else self.stir
        signature, attempts = self._sign(params, message, before, random or b"")
        return replace(signature, attempts=attempts if self.scheme.random_bytes(params) else None)

    def verify(
        self, params: SignerSet, public_key: bytes, signature: bytes, message: BinaryIO
    ) -> Verification:
        self.write_public_key(public_key)
        self.order_write(Buffer.OUTPUT, bytes(self.scheme.signature_offset(params)) + signature)()
        made = self._in_parts("VERIFY", message, lambda: None)
        if made.status.name != "BAD_SIGNATURE":
            self.ok(made)
        return Verification(made.status.name == "OK", made.cycles)

    def _sign(
        self, params: SignerSet, message: BinaryIO, before: Callable[[], None], random: bytes = b""
    ) -> tuple[Signature, int]:
        """Also returns the `attempts` of the engine's result."""
        made, scheme = self.ok(self._in_parts("SIGN", message, before, random)), self.scheme
        output = self.read(Buffer.OUTPUT, scheme.output_bytes(params)["SIGN"])
        start, end = scheme.signature_offset(params), len(output) - scheme.check_bytes
        check, index, left = int.from_bytes(output[end:], "little"), None, None
        if count := scheme.indices(params):
            index = int.from_bytes(output[:_INDEX_BYTES])
            left = count - 1 - index
        return Signature(output[start:end], index, left, made.cycles - check, check), made.attempts

    def _in_parts(
        self, operation: str, message: BinaryIO, before: Callable[[], None], random: bytes = b""
    ) -> Outcome:
        """It calls `before` once the message has proved readable, and before its first command."""
        part, flags, cycles = self._next_part(message, random), 0, 0
        advance, done = self._step("Sending the message", None), 0
        while True:
            following = self._next_part(message) if len(part) == self.input_bytes else b""
            if not flags:
                before()
            more = _MORE * bool(following)
            supplied = bool(random)
            made = self.order(self.operations[operation], None, part, supplied, flags | more)()
            cycles += made.cycles
            if not following or made.status.name != "OK":
                return replace(made, cycles=cycles)
            advance(done := done + len(part))
            part, flags = following, RESUMED

    def _next_part(self, message: BinaryIO, part: bytes = b"") -> bytes:
        while len(part) < self.input_bytes:
            try:
                more = cast("bytes | None", message.read(self.input_bytes - len(part)))
            except (OSError, ValueError) as error:
                raise InputError(f"the message cannot be read: {error}") from error
            if more is None:
                raise InputError("the message's stream must block until it has bytes, or ends")
            if not more:
                break
            part += more
        return part
