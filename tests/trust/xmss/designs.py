"""The toy engines that XMSS's promises are checked on, and their defects."""

from litepqc.cores.xmss import interface
from litepqc.cores.xmss.contract import contract_of
from litepqc.cores.xmss.interface import INDEX_BYTES, MemoryMap, Operation, Status
from litepqc.cores.xmss.params import PUBLIC_KEY_BYTES, TOY_SETS
from litepqc.cores.xmss.profiles import Profile
from tests.rigs.engine import CommandRig
from tests.trust import defects, designs

BUFFER_BYTES = 0x8000
DESIGNS = {
    "layers": MemoryMap(TOY_SETS["XMSSMT-SHA2_4/2_256"], Profile("toy", 7, 32), BUFFER_BYTES),
    "one tree": MemoryMap(TOY_SETS["XMSS-SHA2_2_256"], Profile("toy", 2, 256), BUFFER_BYTES),
}

_SHARED = (
    "a word of scratch that stays",
    "a key that stays",
    "buffers that may overrun",
    "an export that ignores the lock",
)
DEFECTS = {name: defects.ENGINE[name] for name in _SHARED} | {
    "an index that stands still": (
        "xmss/signatures.py",
        "[: machine.params.height] + 1)",
        "[: machine.params.height] + ~ON)",
    ),
    "a message that may be resumed again": (
        "xmss/machine.py",
        "        self.end_pending()\n        with",
        "        with self.when(~ON):\n            self.end_pending()\n        with",
    ),
    "a skip backwards": (
        "xmss/keys.py",
        "wanted.value < present.value",
        "~ON & (wanted.value < present.value)",
    ),
    "a verdict that ignores the root": (
        "xmss/layers.py",
        "return ~differs & (equal_bytes == NODE_BYTES)",
        "return ON | ~differs & (equal_bytes == NODE_BYTES)",
    ),
    "a wait that depends on the secret seed": (
        "xmss/signatures.py",
        "    machine.prepare_key()\n",
        "    machine.prepare_key()\n"
        "    machine.recall(machine.secret_seed, machine.other.i)\n"
        "    machine.copy(machine.zeros, count=Mux(ON, machine.other.value[:8], 0))\n",
    ),
}


class XmssRig(CommandRig):
    """It takes and gives the standard's bytes."""

    patience = 4_000_000

    def __init__(self, program, memory):
        self.params = memory.params
        self._padding = bytes(INDEX_BYTES - memory.params.index_bytes)
        super().__init__(program, memory, contract_of(memory))

    def keygen(self, seed=None):
        report = self.command(Operation.KEYGEN, seed)
        assert report.writes_only((self.key, interface.key_and_tree_bytes(self.params)))
        return self.read(self.key, PUBLIC_KEY_BYTES)

    def export(self):
        self.command(Operation.EXPORT_KEY)
        return self.read(self.output, interface.secret_key_bytes(self.params))

    def next_index(self):
        self.command(Operation.NEXT_INDEX)
        return int.from_bytes(self.read(self.output, INDEX_BYTES))

    def skip(self, index, expect=Status.OK):
        self.command(Operation.SKIP, index.to_bytes(INDEX_BYTES), expect=expect)

    def sign(self, *parts, expect=Status.OK):
        self._in_parts(Operation.SIGN, parts, expect)
        size = interface.signature_bytes(self.params)
        trees = self.key, interface.key_and_tree_bytes(self.params)
        assert self.last.writes_only((self.output, size + interface.COUNT_BYTES), trees)
        return self.read(self.output, size).removeprefix(self._padding)

    def verify(self, signature, *parts, expect=Status.OK):
        self.write(self.output, self._padding + signature)
        self._in_parts(Operation.VERIFY, parts, expect)
        assert not self.last.written

    def _in_parts(self, operation, parts, expect):
        for k, part in enumerate(parts):
            more = k < len(parts) - 1
            status = Status.OK if more else expect
            self.command(operation, part or None, resumed=k > 0, more=more, expect=status)


def start(memory, defect=None):
    edits = defects.all_engine_defects(DEFECTS) if defect else ()
    rig = XmssRig(designs.program(memory, edits), memory)
    if defect:
        defects.switch_on(rig, defect, DEFECTS)
    return rig
