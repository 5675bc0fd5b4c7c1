"""FrodoKEM as a subject of the promises, with those that only it makes."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from litepqc.cores.build import Build
from litepqc.cores.frodo.interface import MemoryMap, Operation, Status
from litepqc.cores.frodo.params import TOY_SETS, ParameterSet
from litepqc.cores.frodo.profiles import BALANCED, SMALL
from litepqc.sage_ref.frodo import kem
from tests.cores.frodo.toys import LATTICES
from tests.rigs.engine import BUFFER_BYTES
from tests.rigs.rig import differences
from tests.trust import defects, promises
from tests.trust.promises import make_key, stir
from tests.trust.subject import KemSubject, Key
from tests.vectors import flipped

DESIGNS = {
    # Between them they have both generators, both hashes, both packings, and masking.
    "plain": MemoryMap(LATTICES[640], replace(BALANCED, keccak_cores=2), BUFFER_BYTES),
    "masked": MemoryMap(
        replace(LATTICES[976], aes=True), replace(SMALL, masked=True, port_width=128), BUFFER_BYTES
    ),
}
DEFECTS = defects.SHELL | {
    "a wrong result": (
        "frodo/decapsulation.py",
        "Mux(accepted,",
        "Mux(accepted | ON,",
    ),
    "a wait that depends on a secret": (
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
        "engine/comparison.py",
        "(equal_words == count)",
        "(ON | (equal_words == count))",
    ),
    "a secret after the public key": (
        "frodo/keys.py",
        "    machine.wipe(matrix)\n",
        "    machine.wipe(matrix)\n"
        "    with machine.when(ON):\n"
        "        machine.recall(machine.rejection, outlet.bytes)\n",
    ),
}
_encapsulate, _decapsulate = cache(kem.encapsulate), cache(kem.decapsulate)


class Case(NamedTuple):
    secret_key: bytes
    ciphertext: bytes
    shared_secret: bytes


def case(params):
    key = SUBJECT.key(params, 0)
    return Case(key.secret_key, *SUBJECT.encap(params, key.public_key, SUBJECT.random(params, 0)))


def the_seeds_of_a_key_are_not_kept(rig):
    """They would lie in the store, which the dumps of different keys must leave out."""
    params = rig.forms[-1]
    make_key(rig, params, SUBJECT.seed(params, 0))
    made = rig.dump()
    rig.command(Operation.ZEROIZE)
    rig.command(Operation.LOAD_KEY, case(params).secret_key)
    rig.do(Operation.EXPORT_KEY, params)
    assert differences(made, rig.dump(), r"\.(supervisor|arbiter)\.") == []


def a_hang_ends_in_a_time_out_and_a_wipe(rig):
    """A flipped bit resets the hash, so the program waits for it in vain."""
    known = case(rig.forms[-1])
    stir(rig)
    rig.command(Operation.LOAD_KEY, known.secret_key)
    rig.start(Operation.DECAP, known.ciphertext)
    rig.step(600)
    rig.flip(rig.find(r"\.hasher\.scratch_active"))
    rig.finish(Status.TIMED_OUT, 2 * rig.contract.time_limits[Operation.DECAP])
    assert rig.settle() == (0, 0)


def a_key_with_a_large_entry_is_refused_wherever_that_lies(rig):
    params = rig.forms[-1]
    known, place = case(params), params.lattice.secret_key_fields["secret"]

    def with_entry(at, entry):
        return (
            known.secret_key[:at]
            + entry.to_bytes(2, "little", signed=True)
            + known.secret_key[at + 2 :]
        )

    for entry in (-16, 15):
        rig.command(Operation.LOAD_KEY, key := with_entry(place[2], entry))
        assert rig.do(Operation.EXPORT_KEY, params) == key
    cases = [(place[0], 16), (place[2], -17), (place[44], 0x4000), (place[-2], -0x8000)]
    refusals = [
        rig.command(Operation.LOAD_KEY, with_entry(*c), expect=Status.BAD_KEY) for c in cases
    ]
    assert refusals == refusals[:1] * len(cases)
    assert rig.do(Operation.EXPORT_KEY, params) == key


def a_ciphertext_that_changes_in_memory_is_never_accepted_for_another(rig):
    """It begins with a low bit altered, which leaves the message. Then it becomes the valid one."""
    params = rig.forms[-1]
    known = case(params)
    forged = flipped(known.ciphertext, [(1, 2)])
    stir(rig)
    rig.command(Operation.LOAD_KEY, known.secret_key)
    cycles = rig.command(Operation.DECAP, forged).cycles
    for moment in range(50, cycles - 100, 97):
        rig.start(Operation.DECAP, forged)
        rig.step(moment)
        rig.write(rig.input, known.ciphertext)
        rig.finish()
        assert rig.read(rig.output, len(known.shared_secret)) != known.shared_secret


def no_bit_of_the_verdict_accepts(rig):
    params = rig.forms[-1]
    known = case(params)
    forged = flipped(known.ciphertext, [(params.lattice.packed_bytes(params.lattice.n + 8) - 1, 1)])
    stir(rig)
    rig.command(Operation.LOAD_KEY, known.secret_key)
    rejection, cycles = rig.do(Operation.DECAP, params, forged), rig.last.cycles
    assert rejection == kem.decapsulate(params, known.secret_key, forged)
    for index in map(rig.find, (r"\.differs", r"\.equal_words")):
        for bit in range(rig.variables[index].width):
            for moment in range(cycles // 2, cycles, 29):
                rig.start(Operation.DECAP, forged)
                rig.step(moment)
                rig.flip(index, bit=bit)
                rig.finish()
                assert rig.read(rig.output, len(rejection)) == rejection


class Frodo(KemSubject):
    designs, defects = DESIGNS, DEFECTS
    build = Build(TOY_SETS["FrodoKEM-32-SHAKE"], replace(SMALL, masked=True))
    promises = promises.SHARED | {
        the_seeds_of_a_key_are_not_kept: "seeds that stay",
        a_hang_ends_in_a_time_out_and_a_wipe: "no time limit",
        a_key_with_a_large_entry_is_refused_wherever_that_lies: "a key that is cut to size",
        a_ciphertext_that_changes_in_memory_is_never_accepted_for_another: "a second reading",
        no_bit_of_the_verdict_accepts: "a single vote",
    }
    breaks_in_a_soc = (("the_bus_shows_no_part_of_a_locked_key", "a secret after the public key"),)
    key_rams = r"\.(store\.core\.ram|key\.core\.(public|secret)\.bank_0)\."
    secrets = 5

    def forms(self, memory):
        return [ParameterSet(memory.lattice, ephemeral) for ephemeral in (True, False)]

    def keygen(self, params, seed):
        return Key(*kem.keygen(params, seed))

    def encap(self, params, public_key, random):
        return _encapsulate(params, public_key, random[: params.random_bytes])

    def decap(self, params, secret_key, ciphertext):
        return _decapsulate(params, secret_key, ciphertext)

    def forgeries(self, params, key, ciphertext, k):
        """A bit at each end of B', of C and of any salt. The low ones leave the message alone."""
        lattice, size = params.lattice, len(ciphertext)
        borders = lattice.packed_bytes(lattice.n), lattice.packed_bytes(lattice.n + 8), size
        flips = [(0, 0x80), *((end - 1, 1) for end in borders), *((at, 0x80) for at in borders[:2])]
        return [flipped(ciphertext, [flip]) for flip in flips if flip[0] < size]


SUBJECT = Frodo()
