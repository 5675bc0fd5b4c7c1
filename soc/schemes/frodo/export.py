"""FrodoKEM's side of the export as Verilog."""

from collections.abc import Iterator
from random import Random

from litepqc.cores.engine.machine import STATE_BYTES
from litepqc.cores.frodo.interface import MemoryMap
from litepqc.cores.frodo.params import ParameterSet
from litepqc.soc.export.script import KemScript
from litepqc.soc.schemes.frodo import plain_model

_SLOWEST_BUS = 16
"""The most cycles that a testbench's memory takes for a word."""


class _Script(KemScript[ParameterSet, MemoryMap]):
    array = "A word from each of {length} rows of A, the first lowest"

    def __init__(self, params: ParameterSet, memory: MemoryMap) -> None:
        super().__init__(params, memory)
        random = Random(0)
        self._seed, self._random = map(random.randbytes, (params.seed_bytes, params.random_bytes))
        self._known = plain_model.exchange(params, self._seed, self._random)
        self._output = self._buffer(params.secret_key_bytes)

    def patience(self) -> int:
        return _SLOWEST_BUS * super().patience()

    def _encapsulate(self) -> Iterator[str]:
        known = self._known
        key, random = self._input(known.public_key), self._input(self._random)
        yield f"run(ENCAP | SUPPLIED, {key}, {random}, {self._output}, 0);"
        sent = known.ciphertext + known.shared_secret
        yield self._expect(self._output, sent, "wrong encapsulation")

    def _decapsulate(self) -> Iterator[str]:
        known = self._known
        if self.memory.profile.masked:
            yield f"run(STIR, 0, {self._input(bytes(STATE_BYTES))}, 0, {STATE_BYTES});"
        forged = bytes([known.ciphertext[0] ^ 1]) + known.ciphertext[1:]
        rejected = plain_model.rejection(self.memory.lattice, known.secret_key, forged)
        secrets = {known.ciphertext: known.shared_secret, forged: rejected}
        yield from self._expect_secrets(known.secret_key, secrets, self._output)

    def _generate(self) -> Iterator[str]:
        known = self._known
        key = self._buffer(len(known.public_key))
        yield "run(ZEROIZE, 0, 0, 0, 0);"  # The same key may have been loaded.
        yield f"run(KEYGEN | SUPPLIED, {key}, {self._input(self._seed)}, 0, 0);"
        yield self._expect(key, known.public_key, "wrong public key")
        yield f"run(EXPORT_KEY, 0, 0, {self._output}, 0);"
        yield self._expect(self._output, known.secret_key, "wrong secret key")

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
