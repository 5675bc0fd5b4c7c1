"""FrodoKEM's side of the export as Verilog."""

from collections.abc import Iterator

from litepqc.cores.engine.machine import STATE_BYTES
from litepqc.cores.frodo.interface import MemoryMap
from litepqc.cores.frodo.params import ParameterSet
from litepqc.soc.export.script import ExchangeScript
from litepqc.soc.schemes.exchange import Exchange
from litepqc.soc.schemes.frodo import plain_model


class _Script(ExchangeScript[ParameterSet, MemoryMap]):
    array = "A word from each of {length} rows of A, the first lowest"

    def _exchange(self) -> Exchange:
        return plain_model.exchange(self.params, self._seed, self._random)

    def _rejection(self, forged: bytes) -> bytes:
        return plain_model.rejection(self.memory.lattice, self._secret_key, forged)

    def _decapsulate(self) -> Iterator[str]:
        if self.memory.profile.masked:
            yield f"run(STIR, 0, {self._input(bytes(STATE_BYTES))}, 0, {STATE_BYTES});"
        yield from super()._decapsulate()

    def sizes(self) -> dict[str, int]:
        plain, ephemeral = (ParameterSet(self.memory.lattice, form) for form in (False, True))
        return {
            "A public key": plain.public_key_bytes,
            "A secret key": plain.secret_key_bytes,
            "A shared secret": plain.shared_secret_bytes,
            "A ciphertext": plain.ciphertext_bytes,
            "The same, if `ephemeral`": ephemeral.ciphertext_bytes,
            "A key's seed": plain.seed_bytes,
            "That seed, if `ephemeral`": ephemeral.seed_bytes,
            "An encapsulation's random bytes": plain.random_bytes,
            "Those bytes, if `ephemeral`": ephemeral.random_bytes,
        }


SCRIPT = _Script
