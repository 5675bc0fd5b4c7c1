"""XMSS's side of the export as Verilog."""

from collections.abc import Iterator

from litepqc.cores.xmss import interface
from litepqc.cores.xmss.interface import MemoryMap, Operation
from litepqc.cores.xmss.params import NODE_BYTES, PUBLIC_KEY_BYTES, SEED_BYTES, ParameterSet
from litepqc.sage_ref.xmss import signatures
from litepqc.soc.export.script import Script
from litepqc.soc.schemes.xmss.one_leaf_key import SEED, one_leaf

_TOY_HEIGHT = 2


class _Script(Script[ParameterSet, MemoryMap]):
    """A real tree takes hours here, so it is built only if the engine can do nothing else."""

    def __init__(self, params: ParameterSet, memory: MemoryMap) -> None:
        super().__init__(params, memory)
        self._has, self._known = memory.operations, one_leaf(params)
        size = interface.key_and_tree_bytes(params) if memory.signs else PUBLIC_KEY_BYTES
        self._key = self._store(self._buffer(size), self._known.public_key)

    def lines(self) -> Iterator[str]:
        known, key, seed = self._known, self._key, self._input(SEED)
        if Operation.SIGN in self._has:
            for offset in interface.path_offsets(self.params, 0):
                self._store(key + offset, bytes(NODE_BYTES))
            output = self._buffer(len(known.signature) + interface.COUNT_BYTES)
            yield f"run(LOAD_KEY, 0, {self._input(known.secret_key)}, 0, 0);"
            yield f"run(SIGN, {key}, {seed}, {output}, {len(SEED)});"
            yield self._expect(output, known.signature, "wrong signature")
        if Operation.VERIFY in self._has:
            yield f"run(VERIFY, {key}, {seed}, {self._input(known.signature)}, {len(SEED)});"
        is_toy = self.params.tree_height <= _TOY_HEIGHT
        if self._has == (Operation.KEYGEN,) or (is_toy and Operation.KEYGEN in self._has):
            yield f"run(KEYGEN | SUPPLIED, {key}, {seed}, 0, 0);"
            yield self._expect(key, signatures.public_key(self.params, SEED), "wrong public key")

    def sizes(self) -> dict[str, int]:
        return {
            "A public key": PUBLIC_KEY_BYTES,
            "A signer's public key and trees": interface.key_and_tree_bytes(self.params),
            "A secret key": interface.secret_key_bytes(self.params),
            "A key's seed": SEED_BYTES,
            "An index, with its highest byte first": interface.INDEX_BYTES,
            "A signature, which begins with such an index": interface.signature_bytes(self.params),
            "The cycles of a fresh signature's check, which follow it": interface.COUNT_BYTES,
        }


SCRIPT = _Script
