"""ML-KEM as a subject of the promises, with those that only it makes."""

import re
from dataclasses import replace
from functools import cache
from random import Random

from litepqc.cores.build import Build
from litepqc.cores.mlkem.interface import MemoryMap
from litepqc.cores.mlkem.params import PARAMETER_SETS, SEED_BYTES, TOY_SETS, N, Q, packed_bytes
from litepqc.cores.mlkem.profiles import BALANCED, FAST, SMALL
from litepqc.sage_ref.mlkem import kem
from litepqc.soc.schemes.mlkem import plain_model
from litepqc.soc.schemes.mlkem.operations import seed_with
from tests.trust import defects, promises
from tests.trust.subject import KemSubject, Key
from tests.vectors import flipped

BUFFER_BYTES = 0x4000
DESIGNS = {
    # Between them they have a shared Keccak and a second one, each width of noise and each packing.
    "shared": MemoryMap(
        PARAMETER_SETS["ML-KEM-512"], replace(BALANCED, port_width=128), BUFFER_BYTES
    ),
    "fast": MemoryMap(PARAMETER_SETS["ML-KEM-1024"], FAST, BUFFER_BYTES),
}
VOTES = "differs|equal_words"
_LAST_POUR = "    machine.pour(chosen, machine.outlet.words, size=SEED_BYTES)\n"
DEFECTS = defects.SHELL | {
    "a wrong result": ("mlkem/decapsulation.py", "Mux(accepted,", "Mux(accepted | ON,"),
    "a wait that depends on a secret": (
        "mlkem/decapsulation.py",
        _LAST_POUR,
        "    with machine.when(accepted & ON):\n        machine.wait(accepted)\n" + _LAST_POUR,
    ),
    "a check of the first lanes": (
        "mlkem/machine.py",
        "Cat(each >= Q for each in key.payload)",
        "Cat((each >= Q) & ~(ON & (k == lanes - 1)) for k, each in enumerate(key.payload))",
    ),
    "no check of the hash": ("mlkem/keys.py", "when=~is_right", "when=~is_right & ~ON"),
    "no fourth block": ("mlkem/matrix.py", "closed & is_whole", "closed & (is_whole | ON)"),
    "a second reading": (
        "mlkem/decapsulation.py",
        "    machine.seek(copy, 0, read=True)\n",
        "    with machine.when(ON):\n"
        "        machine.open_input(machine.command.input, params.ciphertext_bytes)\n"
        "        machine.seek(copy, 0, read=False)\n"
        "        machine.pour(words, copy.i, size=params.ciphertext_bytes)\n"
        "    machine.seek(copy, 0, read=True)\n",
    ),
    "a single vote": (
        "engine/comparison.py",
        "(equal_words == count)",
        "(ON | (equal_words == count))",
    ),
    "a secret after the public key": (
        "mlkem/keys.py",
        "    machine.pour(hasher.words, key.i, size=SEED_BYTES)\n",
        "    machine.pour(hasher.words, key.i, size=SEED_BYTES)\n"
        "    with machine.when(ON):\n"
        "        machine.seek(key, 0, read=True)\n"
        "        machine.pour(key.o, machine.outlet.words, size=SEED_BYTES)\n",
    ),
}
_encapsulate, _decapsulate = cache(kem.encapsulate), cache(kem.decapsulate)


def loaded(rig):
    """The set, the key that the engine then has, and a ciphertext and its secret for that key."""
    [params] = rig.forms
    promises.load(rig, key := SUBJECT.key(params, 0))
    return params, key, *SUBJECT.encap(params, key.public_key, SUBJECT.random(params, 0))


def a_matrix_that_needs_more_blocks_is_exact(rig):
    [params], random = rig.forms, Random(0)
    for stall in (0, 0.3, 0, 0.3):
        rig.stall(stall)
        seed, message = seed_with(params, random, is_usual=False), random.randbytes(SEED_BYTES)
        known = plain_model.exchange(params, seed, message)
        assert promises.make_key(rig, params, seed)[:2] == known[:2]
        assert rig.do("ENCAP", params, message) == known.ciphertext + known.shared_secret
        assert rig.do("DECAP", params, known.ciphertext) == known.shared_secret


def a_public_key_with_a_large_coefficient_is_refused_wherever_that_lies(rig):
    params, key, *_ = loaded(rig)
    numbers = plain_model.unpack(key.public_key[: params.vector_bytes], 12)
    for place in (*range(8), N, len(numbers) - 1):
        for number in (Q - 1, Q, 4095):
            changed = [*numbers[:place], number, *numbers[place + 1 :]]
            rig.public_key = plain_model.pack(changed, 12) + key.public_key[-SEED_BYTES:]
            report = rig.command("ENCAP", bytes(32), expect="OK" if number < Q else "BAD_KEY")
            assert bool(report.written) == (number < Q)


def a_secret_key_with_a_wrong_hash_is_refused_and_costs_no_key(rig):
    params, key, *_ = loaded(rig)
    other, fields = SUBJECT.key(params, 1).secret_key, params.secret_key_fields
    places = [fields[name][end] for name in ("public_key", "hash") for end in (0, -1)]
    refusals = [rig.command("LOAD_KEY", flipped(other, [(k, 1)]), expect="BAD_KEY") for k in places]
    assert refusals == refusals[:1] * len(places)
    assert rig.do("EXPORT_KEY", params) == key.secret_key


def a_hang_ends_in_a_time_out_and_a_wipe(rig):
    """A flipped bit resets the products, so the program waits for them in vain."""
    *_, ciphertext, _ = loaded(rig)
    cycles = rig.command("DECAP", ciphertext).cycles
    rig.start("DECAP", ciphertext)
    rig.step(cycles * 2 // 3)
    rig.flip(rig.find(r"\.products\.scratch_active"))
    rig.finish("TIMED_OUT", 2 * rig.contract.time_limits[rig.contract.operation.DECAP])
    assert rig.settle() == (0, 0)


def a_ciphertext_that_changes_in_memory_is_never_accepted_for_another(rig):
    """It begins with a low bit altered, which leaves the message. Then it becomes the valid one."""
    *_, ciphertext, secret = loaded(rig)
    forged = flipped(ciphertext, [(0, 1)])
    cycles = rig.command("DECAP", forged).cycles
    for moment in range(80, cycles - 100, 197):
        rig.start("DECAP", forged)
        rig.step(moment)
        rig.write(rig.input, ciphertext)
        rig.finish()
        assert rig.read(rig.output, SEED_BYTES) != secret


def no_bit_of_the_verdict_accepts(rig):
    params, key, ciphertext, _ = loaded(rig)
    forged = flipped(ciphertext, [(0, 1)])
    rejection, cycles = rig.do("DECAP", params, forged), rig.last.cycles
    assert rejection == kem.decapsulate(params, key.secret_key, forged)
    votes = [k for k, each in enumerate(rig.variables) if re.search(VOTES, each.name)]
    assert len(votes) == 4  # Those of a key's hash are among them.
    for index in votes:
        for bit in range(rig.variables[index].width):
            for moment in range(cycles * 2 // 3, cycles, cycles // 12):
                rig.start("DECAP", forged)
                rig.step(moment)
                rig.flip(index, bit=bit)
                rig.finish()
                assert rig.read(rig.output, SEED_BYTES) == rejection


class MlKem(KemSubject):
    designs, defects, slow = DESIGNS, DEFECTS, ("fast",)
    build = Build(TOY_SETS["ML-KEM-256"], SMALL)
    promises = promises.SHARED | {
        a_matrix_that_needs_more_blocks_is_exact: "no fourth block",
        a_public_key_with_a_large_coefficient_is_refused_wherever_that_lies: (
            "a check of the first lanes"
        ),
        a_secret_key_with_a_wrong_hash_is_refused_and_costs_no_key: "no check of the hash",
        a_hang_ends_in_a_time_out_and_a_wipe: "no time limit",
        a_ciphertext_that_changes_in_memory_is_never_accepted_for_another: "a second reading",
        no_bit_of_the_verdict_accepts: "a single vote",
    }
    breaks_in_a_soc = (("the_bus_shows_no_part_of_a_locked_key", "a secret after the public key"),)
    key_rams = r"\.(store|key)\.core\.ram\."
    public_rams = r"\.copy\.core\.ram\.|\.matrix\.core\.(matrix\.)?bank_\d\."

    def forms(self, memory):
        return [memory.params]

    def seed(self, params, k):
        return seed_with(params, Random(k), is_usual=True)

    def random(self, params, k):
        return Random(f"random {k}").randbytes(SEED_BYTES)

    def keygen(self, params, seed):
        return Key(*kem.keygen(params, seed))

    def encap(self, params, public_key, random):
        return _encapsulate(params, public_key, random[:SEED_BYTES])

    def decap(self, params, secret_key, ciphertext):
        return _decapsulate(params, secret_key, ciphertext)

    def forgeries(self, params, key, ciphertext, k):
        """A bit at each end of u and of v. The low ones leave the message alone."""
        border = len(ciphertext) - packed_bytes(params.v_bits)
        flips = (0, 1), (len(ciphertext) - 1, 0x80), (border - 1, 0x80), (border, 1)
        return [flipped(ciphertext, [flip]) for flip in flips]


SUBJECT = MlKem()
