"""The program that decapsulates."""

from amaranth import Cat, Mux, Value
from amaranth.lib import stream

from litepqc.cores.common.shelf import Shelf
from litepqc.cores.common.streams import join
from litepqc.cores.engine import generator
from litepqc.cores.engine.comparison import compare
from litepqc.cores.frodo.activity import Activity
from litepqc.cores.frodo.encapsulation import encrypt, pour_ciphertext
from litepqc.cores.frodo.interface import Status
from litepqc.cores.frodo.machine import FrodoMachine
from litepqc.cores.frodo.matrix import Action, Place
from litepqc.cores.frodo.params import SIDE


class Decapsulation:
    """Adds a `copy` of the ciphertext to `machine`.

    The memory is read only once. Whoever could change it between decryption and the comparison
    would have one ciphertext decrypted and another checked, and could learn the key from that.
    """

    def __init__(self, machine: FrodoMachine) -> None:
        self.machine, lattice, width = machine, machine.lattice, machine.tile.word_bits
        self._words = 8 * lattice.packed_bytes(lattice.n + SIDE) // width
        self.copy = machine.add("copy", Shelf(width, self._words))

    def decapsulate(self) -> None:
        machine, key, hasher = self.machine, self.machine.key, self.machine.hasher
        machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
        machine.wake(key, self.copy, machine.matrix, machine.message)
        machine.open_words(
            machine.command.input, machine.by_form(lambda form: form.ciphertext_bytes)
        )
        machine.pulse(key.rewind)
        if machine.profile.masked:
            self._decrypt_with_shares()
        else:
            self._load_secret(key.secret_o)
            self._decrypt()
            machine.enter(Activity.DECODE)
        machine.begin(Action.READ, Place.SQUARE)
        machine.pour_rows(machine.matrix.o, machine.message.noisy, rows=SIDE)
        encrypt(machine, machine.own_seed_a, key.public_o, machine.own_hash)

        with machine.hashing_with_h() as message:
            accepted = self._compare(hasher.i_words)
            machine.recall(machine.salt, message)
            self._recall_key_or_rejection(accepted, message)
        machine.open_output()
        machine.copy(hasher.bytes, machine.writer.i, count=machine.lattice.hash_bytes)
        machine.clear_spare()

    def _load_secret(self, source: stream.Interface) -> None:
        machine = self.machine
        machine.enter(Activity.KEY)
        machine.pour_rows(source, machine.matrix.secrets, rows=machine.lattice.n)

    def _decrypt(self) -> None:
        """Takes the ciphertext in, and leaves B' times the secret, less C, in the square."""
        machine, intake = self.machine, self.machine.intake
        machine.enter(Activity.DECRYPT)
        for action, rows in ((Action.DECRYPT, machine.lattice.n), (Action.SUBTRACT, SIDE)):
            machine.begin(action, Place.SQUARE)
            machine.pour_packed(intake.words, self.copy.i, machine.matrix.packed_i, rows=rows)
        machine.save(intake.bytes, machine.salt)

    def _decrypt_with_shares(self) -> None:
        """S is R + (S − R). Each share has a square of its own, until both products are whole."""
        machine, matrix, hasher = self.machine, self.machine.matrix, self.machine.hasher
        generator.draw(machine)
        machine.save(hasher.bytes, machine.session_key)
        self._load_secret(self._masks())
        self._decrypt()
        machine.wait(~matrix.busy)

        machine.enter(Activity.KEY)
        secret, masks = machine.key.secret_o, self._masks()
        pairs = zip(_entries(secret.payload), _entries(masks.payload), strict=True)
        self._load_secret(join(machine.m, [secret, masks], Cat((s - r)[:16] for s, r in pairs)))
        machine.pulse(self.copy.rewind)
        machine.begin(Action.DECRYPT, Place.OTHER_SQUARE)
        machine.enter(Activity.DECRYPT)
        machine.pour_packed(self.copy.o, matrix.packed_i, rows=machine.lattice.n)
        machine.wait(~matrix.busy)

        machine.enter(Activity.DECODE)
        machine.begin(Action.READ, Place.OTHER_SQUARE)
        machine.begin(Action.ADD, Place.SQUARE)
        machine.pour_rows(matrix.o, matrix.i, rows=SIDE)

    def _masks(self) -> stream.Interface:
        """R, from its beginning. Its seed lies where k will."""
        with self.machine.hashing() as message:
            self.machine.recall(self.machine.session_key, message)
        return self.machine.hasher.words

    def _compare(self, sink: stream.Interface) -> Value:
        """Gives `sink` the ciphertext's B' and C. Returns whether they are those among the sums."""
        machine = self.machine
        both, accepted = compare(machine.m, machine.matrix.packed_o, self.copy.o, self._words)
        machine.pulse(self.copy.rewind)
        pour_ciphertext(machine, both, sink)
        machine.wipe(self.copy)
        return accepted

    def _recall_key_or_rejection(self, accepted: Value, sink: stream.Interface) -> None:
        """Reads both k and s, and gives `sink` one of them. k waits in the message's ring."""
        machine, k, s = self.machine, self.machine.message.o, self.machine.store.o
        machine.recall(machine.session_key, machine.message.i)
        machine.send(machine.store.seek, address=machine.rejection.start, read=1)
        chosen = join(machine.m, [k, s], Mux(accepted, k.payload, s.payload))
        machine.copy(chosen, sink, count=len(machine.rejection))


def _entries(word: Value) -> list[Value]:
    return [word[start : start + 16] for start in range(0, len(word), 16)]
