"""The program that decapsulates."""

from amaranth import Mux

from litepqc.cores.common.streams import join
from litepqc.cores.engine.comparison import compare
from litepqc.cores.mlkem.encapsulation import derive_seeds, encrypt
from litepqc.cores.mlkem.interface import Status
from litepqc.cores.mlkem.machine import Form, MlKemMachine, Term
from litepqc.cores.mlkem.params import SEED_BYTES, packed_bytes


def decapsulate(machine: MlKemMachine) -> None:
    """It reads the ciphertext once, into a `copy`, which is public and so needs no wipe.

    Whoever could change it between decryption and the comparison would have one ciphertext
    decrypted and another checked, and could learn the key from that.
    """
    params, key, hasher, words = machine.params, machine.key, machine.hasher, machine.intake.words
    fields, rejection = params.secret_key_fields, machine.spare_words
    copy = machine.add_store("copy", params.ciphertext_bytes)
    u_bytes, v_bytes = params.rank * packed_bytes(params.u_bits), packed_bytes(params.v_bits)
    machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
    machine.wake_all()
    machine.open_input(machine.command.input, params.ciphertext_bytes)
    machine.seek(key, fields["hash"].start - SEED_BYTES, read=True)
    machine.pour(key.o, machine.matrix.i, size=SEED_BYTES)
    machine.expand_matrix(transposed=True)

    machine.send(machine.products.job, 1)
    machine.seek(key, fields["rejection"].start, read=True)
    with machine.hashing():
        machine.pour(key.o, hasher.i_words, size=SEED_BYTES)
        machine.seek(key, 0, read=True)
        machine.feed(key.o, machine.key_words, params.vector_bytes)
        machine.pour(words, hasher.i_words, copy.i, machine.decoders[Form.U].i, size=u_bytes)
        machine.pour(words, hasher.i_words, copy.i, size=v_bytes)
    machine.pour(hasher.words, rejection.i, size=SEED_BYTES)

    # A polynomial and its negative round to the same message.
    machine.seek(copy, u_bytes, read=True)
    machine.feed(copy.o, machine.decoders[Form.V].i, v_bytes)
    machine.encode(Form.MESSAGE, 1, Term.TRANSFORM, Term.MINUS_V)
    machine.seek(key, fields["hash"].start, read=True)
    derive_seeds(machine, machine.encoder.o, key.o)

    machine.seek(key, fields["public_key"].start, read=True)
    machine.seek(copy, 0, read=True)
    machine.open_outlet(machine.command.output)
    count = machine.words_of(params.ciphertext_bytes)
    both, accepted = compare(machine.m, machine.encoder.o, copy.o, count)
    encrypt(machine, key.o, both)
    secrets = machine.secret.o, rejection.o
    chosen = join(machine.m, secrets, Mux(accepted, *(each.payload for each in secrets)))
    machine.pour(chosen, machine.outlet.words, size=SEED_BYTES)
