"""The toy engines that FrodoKEM's promises are checked on, and their defects."""

from dataclasses import replace

from litepqc.cores.frodo.contract import contract_of
from litepqc.cores.frodo.interface import MemoryMap, Operation
from litepqc.cores.frodo.profiles import BALANCED, SMALL
from tests.cores.frodo.toys import LATTICES
from tests.rigs.engine import BUFFER_BYTES, CommandRig
from tests.trust import defects, designs

DESIGNS = {
    # Between them they have both generators, both hashes, both packings, and masking.
    "plain": MemoryMap(LATTICES[640], replace(BALANCED, keccak_cores=2), BUFFER_BYTES),
    "masked": MemoryMap(
        replace(LATTICES[976], aes=True), replace(SMALL, masked=True, port_width=128), BUFFER_BYTES
    ),
}

_SHARED = (
    *("a generator that repeats itself", "a word of scratch that stays", "a key that stays"),
    *("a withdrawn request", "a read too many", "buffers that may overrun", "no time limit"),
    "an export that ignores the lock",
)
DEFECTS = {name: defects.ENGINE[name] for name in _SHARED} | {
    "a rejection without s": (
        "frodo/decapsulation.py",
        "Mux(accepted,",
        "Mux(accepted | ON,",
    ),
    "a slower acceptance": (
        "frodo/decapsulation.py",
        "            machine.recall(machine.salt, message)\n",
        "            machine.recall(machine.salt, message)\n"
        "            with machine.when(accepted & ON):\n"
        "                machine.wait(accepted)\n",
    ),
    "a key that is cut to size": (
        "frodo/keys.py",
        "when=_has_large_entry(machine)",
        "when=_has_large_entry(machine) & ~ON",
    ),
    "seeds that stay": (
        "frodo/keys.py",
        "        machine.save(machine.zeros, machine.spare)",
        "        with machine.when(~ON):\n            machine.save(machine.zeros, machine.spare)",
    ),
    "a second reading": (
        "frodo/decapsulation.py",
        "        machine.pulse(self.copy.rewind)\n        pour_ciphertext",
        "        with machine.when(ON):\n"
        "            machine.open_words(machine.command.input, 1024)\n"
        "            machine.pour_packed(machine.intake.words, self.copy.i, rows=16 + SIDE)\n"
        "        machine.pulse(self.copy.rewind)\n        pour_ciphertext",
    ),
    "a single vote": (
        "frodo/decapsulation.py",
        "(equal_words == self._words)",
        "(ON | (equal_words == self._words))",
    ),
}


class FrodoRig(CommandRig):
    """Its methods named for operations return what those in `sage_ref.frodo.kem` do."""

    def do(self, operation, params, data, size):
        report = self.command(operation, data, ephemeral=params.ephemeral)
        place = self.key if operation is Operation.KEYGEN else self.output
        assert report.writes_only((place, size))
        return self.read(place, size)

    def keygen(self, params, seed=None):
        return self.do(Operation.KEYGEN, params, seed, params.public_key_bytes), self.export(params)

    def export(self, params):
        return self.do(Operation.EXPORT_KEY, params, None, params.secret_key_bytes)

    def encapsulate(self, params, public_key, random=None):
        self.write(self.key, public_key)
        size = params.ciphertext_bytes
        output = self.do(Operation.ENCAP, params, random, size + params.shared_secret_bytes)
        return output[:size], output[size:]

    def decapsulate(self, params, ciphertext):
        return self.do(Operation.DECAP, params, ciphertext, params.shared_secret_bytes)


def start(memory, defect=None):
    edits = defects.all_engine_defects(DEFECTS) if defect else ()
    rig = FrodoRig(designs.program(memory, edits), memory, contract_of(memory))
    if defect:
        defects.switch_on(rig, defect, DEFECTS)
    return rig
