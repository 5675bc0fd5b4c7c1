"""ML-KEM's side of the export as Verilog."""

from litepqc.cores.mlkem.interface import MemoryMap
from litepqc.cores.mlkem.params import SEED_BYTES, ParameterSet
from litepqc.soc.export.script import ExchangeScript
from litepqc.soc.schemes.exchange import Exchange
from litepqc.soc.schemes.mlkem import plain_model


class _Script(ExchangeScript[ParameterSet, MemoryMap]):
    def _exchange(self) -> Exchange:
        return plain_model.exchange(self.params, self._seed, self._random)

    def _rejection(self, forged: bytes) -> bytes:
        return plain_model.rejection(self._secret_key, forged)

    def sizes(self) -> dict[str, int]:
        params = self.params
        return {
            "A public key": params.public_key_bytes,
            "A secret key": params.secret_key_bytes,
            "A shared secret": params.shared_secret_bytes,
            "A ciphertext": params.ciphertext_bytes,
            "A key's seed": params.seed_bytes,
            "An encapsulation's random bytes": SEED_BYTES,
        }


SCRIPT = _Script
