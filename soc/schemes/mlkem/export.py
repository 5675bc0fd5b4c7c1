"""ML-KEM's side of the export as Verilog."""

from litepqc.cores.mlkem.interface import MemoryMap
from litepqc.cores.mlkem.params import ParameterSet
from litepqc.soc.export.script import ExchangeScript
from litepqc.soc.schemes.exchange import Exchange
from litepqc.soc.schemes.mlkem import plain_model


class _Script(ExchangeScript[ParameterSet, MemoryMap]):
    def _exchange(self) -> Exchange:
        return plain_model.exchange(self.params, self._seed, self._random)

    def _rejection(self, forged: bytes) -> bytes:
        return plain_model.rejection(self._secret_key, forged)


SCRIPT = _Script
