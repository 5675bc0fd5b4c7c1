"""What the host does differently with an engine for FrodoKEM."""

from dataclasses import replace

from litepqc.cores.frodo.interface import Operation, Status, form_flags
from litepqc.cores.frodo.params import ParameterSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.schemes.client import Outcome
from litepqc.sw.host.schemes.kem_client import KemClient


class FrodoClient(KemClient[ParameterSet]):
    target, operations, statuses = 1, Operation, Status

    @classmethod
    def ok(cls, outcome: Outcome, padded: str = "input") -> Outcome:
        if outcome.status is Status.BAD_KEY:
            raise InputError(
                "the secret key is damaged: its matrix S has an entry that is far too large"
            )
        return super().ok(outcome)

    def kept_form(self, params: ParameterSet) -> ParameterSet:
        return replace(params, ephemeral=bool(self._kept_flags))

    def _form_flags(self, params: ParameterSet) -> int:
        return form_flags(params)

    def _decap(self, params: ParameterSet, ciphertext: bytes) -> Outcome:
        """A masked engine draws its masks, so it needs our bytes if its own noise has failed."""
        made = super()._decap(params, ciphertext)
        if made.status not in (Status.NOT_SEEDED, Status.NOISE_FAILED):
            return made
        self.stir()
        return super()._decap(params, ciphertext)
