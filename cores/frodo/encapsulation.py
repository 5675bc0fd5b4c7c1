"""The program that encapsulates, and the encryption that decapsulation repeats."""

from amaranth.lib import stream

from litepqc.cores.frodo.machine import FrodoMachine
from litepqc.cores.frodo.matrix import Action, Place
from litepqc.cores.frodo.params import SEED_A_BYTES, SIDE

_ENCRYPTION_NOISE = 0x96


def encapsulate(machine: FrodoMachine) -> None:
    lattice, command, hasher = machine.lattice, machine.command, machine.hasher
    intake, outlet = machine.intake, machine.outlet

    def take_message(source: stream.Interface) -> None:
        machine.copy(source, machine.message.i, count=lattice.hash_bytes)
        machine.save(source, machine.salt)

    machine.wake(machine.message)
    machine.with_randomness(machine.by_form(lambda form: form.random_bytes), take_message)
    machine.open_words(command.public_key, lattice.public_key_bytes)
    with machine.hashing_with_h() as message:
        machine.save(intake.bytes, machine.seed_a, message)
        machine.pour_packed(intake.words, hasher.i_words, rows=lattice.n)
    machine.save(hasher.bytes, machine.key_hash)

    machine.open_words(command.public_key, lattice.public_key_bytes)
    machine.pour(intake.words, size=SEED_A_BYTES)
    encrypt(machine, machine.seed_a, intake.words, machine.key_hash)

    machine.open_outlet(command.output)
    with machine.hashing_with_h() as message:
        pour_ciphertext(machine, machine.matrix.packed_o, hasher.i_words, outlet.words)
        machine.recall(machine.salt, message, outlet.bytes)
        machine.recall(machine.session_key, message)
    machine.copy(hasher.bytes, outlet.bytes, count=lattice.hash_bytes)
    machine.clear_spare()


def encrypt(
    machine: FrodoMachine, seed_a: range, packed: stream.Interface, key_hash: range
) -> None:
    """Encrypts the `message` with the `salt`, for the public key that has these three parts.

    It leaves B' and C among the sums, and k as the `session_key`.
    """
    lattice, matrix = machine.lattice, machine.matrix
    with machine.hashing_with_h() as message:
        machine.recall(key_hash, message)
        machine.copy(machine.message.o, message, count=lattice.hash_bytes)
        machine.recall(machine.salt, message)
    machine.save(machine.hasher.bytes, machine.noise_seed)
    machine.save(machine.hasher.bytes, machine.session_key)

    with machine.sampling(_ENCRYPTION_NOISE) as noise:
        machine.pour_rows(noise, matrix.secrets, rows=lattice.n)
        machine.begin(Action.SET, Place.WIDE)
        machine.pour_rows(noise, matrix.i, rows=lattice.n)
        machine.begin(Action.SET, Place.CORNER)
        machine.pour_rows(noise, matrix.i, rows=SIDE)
    machine.begin(Action.ADD, Place.CORNER)
    machine.pour_rows(machine.message.encoded, matrix.i, rows=SIDE)
    with machine.multiplying(Action.SECRET_TIMES_A, seed_a):
        machine.pour_packed(packed, matrix.packed_i, rows=lattice.n)


def pour_ciphertext(
    machine: FrodoMachine, source: stream.Interface, *sinks: stream.Interface
) -> None:
    """Has B' and C packed, gives `sinks` as many words of `source`, and then wipes the sums."""
    for place, rows in ((Place.WIDE, machine.lattice.n), (Place.CORNER, SIDE)):
        machine.begin(Action.PACK, place)
        machine.pour_packed(source, *sinks, rows=rows)
    machine.wipe(machine.matrix)
