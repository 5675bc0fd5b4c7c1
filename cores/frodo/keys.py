"""The programs that make, load and export a key."""

from amaranth import Signal
from amaranth.lib import stream

from litepqc.cores.frodo.activity import Activity
from litepqc.cores.frodo.interface import Status
from litepqc.cores.frodo.machine import FrodoMachine
from litepqc.cores.frodo.matrix import Action, Place
from litepqc.cores.frodo.sampler import narrowed, widened

_KEY_NOISE = 0x5F


def generate(machine: FrodoMachine) -> None:
    n, matrix, key, outlet = machine.lattice.n, machine.matrix, machine.key, machine.outlet
    z = machine.seed_a

    def take_seed(source: stream.Interface) -> None:
        for place in (machine.rejection, machine.noise_seed, z):
            machine.save(source, place)

    machine.guard_replacing()
    machine.with_randomness(machine.by_form(lambda form: form.seed_bytes), take_seed)
    machine.wake(key)
    with machine.hashing_with_h() as message:
        machine.recall(z, message)
    machine.save(machine.hasher.bytes, machine.own_seed_a)

    with machine.sampling(_KEY_NOISE) as noise:
        machine.pour_rows(noise, matrix.secrets, key.secret_i, rows=n)
        machine.begin(Action.SET, Place.TALL)
        machine.pour_rows(noise, matrix.i, rows=n)
    with machine.multiplying(Action.A_TIMES_SECRET, machine.own_seed_a):
        machine.save(machine.zeros, machine.spare)

    machine.open_outlet(machine.command.public_key)
    with machine.hashing_with_h() as message:
        machine.recall(machine.own_seed_a, message, outlet.bytes)
        machine.begin(Action.PACK, Place.TALL)
        sinks = machine.hasher.i_words, outlet.words, key.public_i
        machine.pour_packed(matrix.packed_o, *sinks, rows=n)
    machine.wipe(matrix)
    machine.save(machine.hasher.bytes, machine.own_hash)
    machine.remember("has_key")


def load(machine: FrodoMachine) -> None:
    lattice, intake, key = machine.lattice, machine.intake, machine.key
    machine.guard_replacing()
    machine.enter(Activity.KEY)
    machine.refuse(Status.BAD_KEY, when=_has_large_entry(machine))
    machine.wake(key)
    machine.open_words(machine.command.input, lattice.secret_key_bytes)
    machine.save(intake.bytes, machine.rejection)
    machine.save(intake.bytes, machine.own_seed_a)
    machine.pour_packed(intake.words, key.public_i, rows=lattice.n)
    machine.pour_rows(intake.words, key.secret_i, rows=lattice.n)
    machine.save(intake.bytes, machine.own_hash)
    machine.remember("has_key")


def _has_large_entry(machine: FrodoMachine) -> Signal:
    """Reads all of S before anything is kept, so that a bad key does not cost the loaded one."""
    m, secret = machine.m, machine.lattice.secret_key_fields["secret"]
    words, found = stream.Signature(machine.tile.word_bits).create(), Signal()
    m.d.comb += words.ready.eq(1)
    m.d.sync += found.eq(found | words.valid & (widened(narrowed(words.payload)) != words.payload))

    early = secret.start % machine.window.alignment
    machine.open_words(machine.command.input + (secret.start - early), early + len(secret))
    machine.pour(machine.intake.words, size=early)
    machine.pour(machine.intake.words, words, size=len(secret))
    return found


def export(machine: FrodoMachine) -> None:
    n, key, outlet = machine.lattice.n, machine.key, machine.outlet
    machine.guard_export()
    machine.wake(key)
    machine.open_outlet(machine.command.output)
    machine.pulse(key.rewind)
    machine.recall(machine.rejection, outlet.bytes)
    machine.recall(machine.own_seed_a, outlet.bytes)
    machine.pour_packed(key.public_o, outlet.words, rows=n)
    machine.pour_rows(key.secret_o, outlet.words, rows=n)
    machine.recall(machine.own_hash, outlet.bytes)
