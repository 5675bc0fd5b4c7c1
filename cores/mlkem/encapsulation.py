"""The program that encapsulates, and the encryption that decapsulation repeats."""

from amaranth.lib import stream

from litepqc.cores.hashes.sponge import Hash
from litepqc.cores.mlkem.interface import Status
from litepqc.cores.mlkem.machine import Form, MlKemMachine, Term
from litepqc.cores.mlkem.params import SEED_BYTES, packed_bytes


def encapsulate(machine: MlKemMachine) -> None:
    """The matrix takes longest, so its seed is read first."""
    params, hasher, words = machine.params, machine.hasher, machine.intake.words
    key, message, key_hash = machine.command.public_key, machine.message, machine.spare_words
    machine.wake_all()
    machine.open_input(key + params.vector_bytes, SEED_BYTES)
    machine.pour(words, machine.matrix.i, size=SEED_BYTES)
    machine.expand_matrix(transposed=True)
    machine.with_randomness(SEED_BYTES, lambda m: machine.pour(m, message.i, size=SEED_BYTES))

    machine.open_input(key, params.public_key_bytes)
    machine.set_checking(1)
    with machine.hashing_with(Hash.SHA3_256):
        machine.pour(words, hasher.i_words, machine.checked, size=params.vector_bytes)
        machine.pour(words, hasher.i_words, size=SEED_BYTES)
    machine.refuse(Status.BAD_KEY, when=machine.is_too_large)
    machine.set_checking(0)
    machine.open_input(key, params.vector_bytes)
    machine.open_outlet(machine.command.output)
    machine.pour(hasher.words, key_hash.i, size=SEED_BYTES)

    derive_seeds(machine, message.o, key_hash.o)
    encrypt(machine, words, machine.encoder.o, machine.outlet.words)
    machine.pour(machine.secret.o, machine.outlet.words, size=SEED_BYTES)


def derive_seeds(
    machine: MlKemMachine, message: stream.Interface, key_hash: stream.Interface
) -> None:
    """Leaves the message and its shared secret in their queues, and starts the encryption."""
    hasher = machine.hasher
    with machine.hashing_with(Hash.SHA3_512):
        machine.pour(message, hasher.i_words, machine.message.i, size=SEED_BYTES)
        machine.pour(key_hash, hasher.i_words, size=SEED_BYTES)
    machine.pour(hasher.words, machine.secret.i, size=SEED_BYTES)
    machine.pour(hasher.words, machine.noise.i, size=SEED_BYTES)
    machine.multiply_noise(encrypting=True)


def encrypt(
    machine: MlKemMachine, key: stream.Interface, source: stream.Interface, *sinks: stream.Interface
) -> None:
    """Has the encoder give the ciphertext for `key`, and gives `sinks` as much of `source`."""
    params = machine.params
    machine.feed(key, machine.key_words, params.vector_bytes)
    machine.encode(Form.U, params.rank, Term.TRANSFORM, Term.ERROR)
    machine.pour(source, *sinks, size=params.rank * packed_bytes(params.u_bits))
    machine.encode(Form.V, 1, Term.TRANSFORM, Term.ERROR, Term.MESSAGE)
    machine.wait(~machine.products.busy)
    machine.wipe(machine.products)
    machine.feed(machine.message.o, machine.decoders[Form.MESSAGE].i, SEED_BYTES)
    machine.pour(source, *sinks, size=packed_bytes(params.v_bits))
