"""The programs that make, load and export a key."""

from amaranth.lib import stream

from litepqc.cores.engine.comparison import compare
from litepqc.cores.hashes.sponge import Hash
from litepqc.cores.mlkem.interface import Status
from litepqc.cores.mlkem.machine import Form, MlKemMachine, Term
from litepqc.cores.mlkem.params import SEED_BYTES


def generate(machine: MlKemMachine) -> None:
    """The transform of e waits in the key's store, where t then takes its place."""
    params, key, hasher, encoded = machine.params, machine.key, machine.hasher, machine.encoder.o
    fields, d, rho = params.secret_key_fields, machine.secret, machine.spare_words

    def take_seed(source: stream.Interface) -> None:
        machine.pour(source, d.i, size=SEED_BYTES)
        machine.seek(key, fields["rejection"].start, read=False)
        machine.pour(source, key.i, size=SEED_BYTES)

    machine.guard_replacing()
    machine.wake_all()
    machine.with_randomness(params.seed_bytes, take_seed)
    with machine.hashing_with(Hash.SHA3_512):
        machine.pour(d.o, hasher.i_words, size=SEED_BYTES)
        machine.send(hasher.prefix, params.rank)
    machine.pour(hasher.words, machine.matrix.i, rho.i, size=SEED_BYTES)
    machine.pour(hasher.words, machine.noise.i, size=SEED_BYTES)
    machine.expand_matrix(transposed=False)

    machine.multiply_noise(encrypting=False)
    machine.seek(key, 0, read=False)
    machine.encode(Form.KEY, 2 * params.rank, Term.TRANSFORM)
    machine.pour(encoded, key.i, size=2 * params.vector_bytes)
    machine.end_noise()

    for read in (False, True):
        machine.seek(key, fields["public_key"].start, read=read)
    machine.feed(key.o, machine.key_words, params.vector_bytes)
    machine.encode(Form.KEY, params.rank, Term.PRODUCT, Term.KEY)
    machine.open_outlet(machine.command.public_key)
    with machine.hashing_with(Hash.SHA3_256):
        sinks = key.i, hasher.i_words, machine.outlet.words
        machine.pour(encoded, *sinks, size=params.vector_bytes)
        machine.wipe(machine.products, machine.transforms)
        machine.pour(rho.o, *sinks, size=SEED_BYTES)
    machine.pour(hasher.words, key.i, size=SEED_BYTES)
    machine.remember("has_key")


def load(machine: MlKemMachine) -> None:
    """It checks the hash before anything is kept, so a bad key does not cost the loaded one."""
    params, words, hasher = machine.params, machine.intake.words, machine.hasher
    start = params.secret_key_fields["public_key"].start
    machine.guard_replacing()
    machine.wake(machine.key)
    machine.open_words(machine.command.input + start, params.public_key_bytes + SEED_BYTES)
    with machine.hashing_with(Hash.SHA3_256):
        machine.pour(words, hasher.i_words, size=params.public_key_bytes)
    both, is_right = compare(machine.m, hasher.words, words, machine.words_of(SEED_BYTES))
    machine.pour(both, size=SEED_BYTES)
    machine.refuse(Status.BAD_KEY, when=~is_right)

    machine.open_input(machine.command.input, params.secret_key_bytes)
    machine.seek(machine.key, 0, read=False)
    machine.pour(words, machine.key.i, size=params.secret_key_bytes)
    machine.remember("has_key")


def export(machine: MlKemMachine) -> None:
    machine.guard_export()
    machine.wake(machine.key)
    machine.open_outlet(machine.command.output)
    machine.seek(machine.key, 0, read=True)
    machine.pour(machine.key.o, machine.outlet.words, size=machine.params.secret_key_bytes)
