"""Classic McEliece's side of the export as Verilog."""

from collections.abc import Iterator
from random import Random

from litepqc.cores.common.bits import joined
from litepqc.cores.mceliece.interface import KEM, MemoryMap
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, ParameterSet
from litepqc.cores.mceliece.prefixes import Prefix
from litepqc.soc.export.script import KemScript
from litepqc.soc.schemes.mceliece.plain_model import expand, extension, hashed
from litepqc.soc.schemes.mceliece.samples import Message

_SEEDS = 256
"""Attempts at a key whose seeds the engine's testbench knows."""


class _Script(KemScript[ParameterSet, MemoryMap]):
    array = "{length} planes: bit j of plane k is bit k of element j"
    parts = ("key",)

    def __init__(self, params: ParameterSet, memory: MemoryMap) -> None:
        super().__init__(params, memory)
        self._code = code = params.code
        self.values = {"M": code.m, "T": code.t, "N": code.n, "MODULUS": code.field.modulus}
        self.values["STRIDE"] = memory.row_stride
        self._key = self._buffer(memory.public_key_bytes)
        self._sent, self._output = (self._buffer(code.secret_key_bytes + 64) for _ in "ab")
        self._message = Message.made_up(params)
        self._draw = self._input(self._message.draw)

    def patience(self) -> int:
        code, key_bytes = self._code, self.memory.public_key_bytes
        return 64 * (8 * code.m * code.q + 4 * code.t**3 + (8 + code.mt) * key_bytes)

    def lines(self) -> Iterator[str]:
        yield from super().lines()
        if set(KEM) <= set(self.memory.operations):
            yield self._run_encap()
            yield from self._run_decap(self._sent, self._output)
            sent = self._sent + self.params.ciphertext_bytes
            yield f'same({self._output}, {sent}, {HASH_BYTES}, "the new key does not work");'

    def _encapsulate(self) -> Iterator[str]:
        message, stride = self._message, self.memory.row_stride
        self._store(self._key, b"".join(row.ljust(stride, b"\0") for row in message.rows))
        yield self._run_encap()
        yield self._expect(self._sent, message.ciphertext + message.secret, "wrong encapsulation")

    def _run_encap(self) -> str:
        buffers = f"{self._key}, {self._draw}, {self._sent}"
        return f"run(ENCAP | SUPPLIED, {buffers}, {self._code.draw_bytes});"

    def _run_decap(self, ciphertext: int, secret: int) -> Iterator[str]:
        if self.memory.is_masked:  # Any bytes will do as a seed for the test's masks.
            yield f"run(STIR, 0, {self._input(bytes(SEED_BYTES))}, 0, {SEED_BYTES});"
        yield from super()._run_decap(ciphertext, secret)
        if self.memory.is_masked:
            yield f"join_shares({secret}, {HASH_BYTES});"

    def _decapsulate(self) -> Iterator[str]:
        """Errors among the first mt positions are their own syndrome, under any key."""
        code, fields = self._code, self._code.secret_key_fields
        key = bytearray(Random(0).randbytes(code.secret_key_bytes))
        key[fields["goppa"].start : fields["goppa"].stop] = joined(extension(code), 2)
        message = Message.made_up(self.params, among=code.mt)
        zeros = bytes(self.params.ciphertext_bytes)
        rejected = hashed(Prefix.REJECTED, bytes(key[fields["rejection"].start :]) + zeros)
        secrets = {message.ciphertext: message.secret, zeros: rejected}
        yield from self._expect_secrets(bytes(key), secrets, self._output)

    def _generate(self) -> Iterator[str]:
        """A secret key holds the seed of the attempt that succeeded, and the s that it gives."""
        code, seed, table = self._code, bytes(range(SEED_BYTES)), b""
        yield f"run(KEYGEN | SUPPLIED, {self._key}, {self._input(seed)}, 0, 0);"
        for _ in range(_SEEDS):
            drawn = expand(code, seed)
            table, seed = table + seed + drawn.rejection[:1], drawn.next_seed
        yield f"entry = {self._answer(table)} + {SEED_BYTES + 1} * (attempts - 1);"
        yield f"run(EXPORT_KEY, 0, 0, {self._output}, 0);"
        yield f'same({self._output}, entry, {SEED_BYTES}, "wrong seed in the secret key");'
        at = {name: self._output + part.start for name, part in code.secret_key_fields.items()}
        yield f'same({at["rejection"]}, entry + {SEED_BYTES}, 1, "wrong s in the secret key");'
        yield f"check_pair({self._key}, {at['goppa']}, {at['control']});"

    def sizes(self) -> dict[str, int]:
        code, memory = self._code, self.memory
        return {
            "A public key": memory.public_key_bytes,
            "From one of its rows to the next": memory.row_stride,
            "A row": code.row_bytes,
            "A secret key": code.secret_key_bytes,
            "A draw of random bytes": code.draw_bytes,
            **({"Both shares of a shared secret": 2 * HASH_BYTES} if memory.is_masked else {}),
        }


SCRIPT = _Script
