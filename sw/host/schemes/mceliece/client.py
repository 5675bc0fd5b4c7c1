"""What the host does differently with an engine for Classic McEliece."""

from litepqc.cores.mceliece.interface import COMMAND, Operation, Status, form_flags
from litepqc.cores.mceliece.params import ParameterSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.schemes.client import Outcome
from litepqc.sw.host.schemes.kem_client import KemClient
from litepqc.sw.host.schemes.mceliece.limits import check_drawable
from litepqc.sw.host.schemes.mceliece.parameter_sets import with_confirmation

_DRAWS_AT_ONCE = 32  # All are rejected about once in 50,000 times at worst.


class McElieceClient(KemClient[ParameterSet]):
    target, operations, statuses = 0, Operation, Status

    @classmethod
    def ok(cls, outcome: Outcome, padded: str = "input") -> Outcome:
        if outcome.status is Status.BAD_PADDING:
            raise InputError(f"the {padded} has padding bits that are not zero")
        if outcome.status is Status.NOT_DECODED:
            raise InputError("decryption failed: no error vector of weight t has this ciphertext")
        return super().ok(outcome)

    def kept_form(self, params: ParameterSet) -> ParameterSet:
        confirms = self._kept_flags >> COMMAND["confirm"].offset & 1
        return with_confirmation(params) if confirms else params.plain

    def _form_flags(self, params: ParameterSet) -> int:
        return form_flags(params)

    def _encap(self, params: ParameterSet, random: bytes | None) -> Outcome:
        if random is not None:
            return self._encap_in_batches(params, random)
        check_drawable(params)
        return super()._encap(params, None)

    def _encap_in_batches(self, params: ParameterSet, random: bytes) -> Outcome:
        """A rejected draw leaves no trace, so the draws can go in batches until one is accepted."""
        size = params.code.draw_bytes
        draws, batch, cycles = len(random) // size, min(_DRAWS_AT_ONCE, self.input_bytes // size), 0
        for first in range(0, draws, batch):
            made = super()._encap(params, random[first * size : min(first + batch, draws) * size])
            cycles += made.cycles
            if made.status is not Status.RANDOM_EXHAUSTED:
                return Outcome(made.status, first + made.attempts, cycles)
        raise InputError(
            f"the random input ran out: its {len(random)} bytes give {draws} of the draws of "
            f"{size} bytes, and none is usable; supply more"
        )
