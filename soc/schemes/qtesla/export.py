"""qTESLA's side of the export as Verilog."""

from collections.abc import Iterator
from random import Random

from litepqc.cores.qtesla.interface import COUNT_BYTES, MemoryMap, Operation
from litepqc.cores.qtesla.params import SEED_BYTES, ParameterSet
from litepqc.sage_ref.qtesla.signatures import Model
from litepqc.soc.export.script import Script
from litepqc.soc.schemes.qtesla.operations import MESSAGE


class _Script(Script[ParameterSet, MemoryMap]):
    def lines(self) -> Iterator[str]:
        model, has = Model(self.params, sage=False), self.memory.operations
        seed, random = map(Random(0).randbytes, (SEED_BYTES, SEED_BYTES))
        public_key, secret_key, _ = model.keygen(seed)
        signature = model.sign(secret_key, MESSAGE, random).signature
        key, output = self._input(public_key), self._buffer(len(secret_key))
        if Operation.VERIFY in has:
            message, given = self._input(MESSAGE), self._input(signature)
            yield f"run(VERIFY, {key}, {message}, {given}, {len(MESSAGE)});"
        if Operation.SIGN in has:
            part = random + MESSAGE
            yield f"run(LOAD_KEY, 0, {self._input(secret_key)}, 0, 0);"
            yield f"run(SIGN | SUPPLIED, 0, {self._input(part)}, {output}, {len(part)});"
            yield self._expect(output, signature, "wrong signature")
        if Operation.KEYGEN in has:
            key = self._buffer(len(public_key))
            yield "run(ZEROIZE, 0, 0, 0, 0);"  # The same key may have been loaded.
            yield f"run(KEYGEN | SUPPLIED, {key}, {self._input(seed)}, 0, 0);"
            yield self._expect(key, public_key, "wrong public key")
            yield f"run(EXPORT_KEY, 0, 0, {output}, 0);"
            yield self._expect(output, secret_key, "wrong secret key")

    def patience(self) -> int:
        """A time limit is for one attempt."""
        return 16 * super().patience()

    def sizes(self) -> dict[str, int]:
        return {
            "A public key": self.params.public_key_bytes,
            "A secret key": self.params.secret_key_bytes,
            "A key's seed": SEED_BYTES,
            "A signature's random bytes": SEED_BYTES,
            "A signature": self.params.signature_bytes,
            "The cycles of a fresh signature's check, which follow it": COUNT_BYTES,
        }


SCRIPT = _Script
