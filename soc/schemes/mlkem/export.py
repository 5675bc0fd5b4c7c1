"""ML-KEM's side of the export as Verilog."""

from collections.abc import Iterator
from random import Random

from litepqc.cores.mlkem.interface import MemoryMap
from litepqc.cores.mlkem.params import SEED_BYTES, ParameterSet
from litepqc.soc.export.script import KemScript
from litepqc.soc.schemes.mlkem import plain_model

_SLOWEST_BUS = 16
"""The most cycles that a testbench's memory takes for a word."""


class _Script(KemScript[ParameterSet, MemoryMap]):
    def __init__(self, params: ParameterSet, memory: MemoryMap) -> None:
        super().__init__(params, memory)
        self._seed, self._random = map(Random(0).randbytes, (params.seed_bytes, SEED_BYTES))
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
        _, key, ciphertext, shared_secret = self._known
        forged = bytes([ciphertext[0] ^ 1]) + ciphertext[1:]
        secrets = {ciphertext: shared_secret, forged: plain_model.rejection(key, forged)}
        yield from self._expect_secrets(key, secrets, self._output)

    def _generate(self) -> Iterator[str]:
        known = self._known
        key = self._buffer(len(known.public_key))
        yield "run(ZEROIZE, 0, 0, 0, 0);"  # The same key may have been loaded.
        yield f"run(KEYGEN | SUPPLIED, {key}, {self._input(self._seed)}, 0, 0);"
        yield self._expect(key, known.public_key, "wrong public key")
        yield f"run(EXPORT_KEY, 0, 0, {self._output}, 0);"
        yield self._expect(self._output, known.secret_key, "wrong secret key")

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
