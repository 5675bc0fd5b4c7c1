"""The programs of the three operations. The names of polynomials are those of the manual."""

from operator import add, sub

from amaranth import Value
from amaranth.lib import stream

from litepqc.cores.common.streams import forward
from litepqc.cores.engine.kem_interface import Status
from litepqc.cores.rlwe.decoder import Decoder
from litepqc.cores.rlwe.machine import WORD_BYTES, RlweMachine
from litepqc.cores.rlwe.params import SEED_BYTES, Label


def generate(machine: RlweMachine) -> None:
    params, hasher, outlet = machine.params, machine.hasher, machine.outlet.words
    machine.guard_replacing()
    machine.wake_all()
    machine.with_randomness(SEED_BYTES, lambda s: machine.pour(s, machine.seed, size=SEED_BYTES))
    machine.expand(Label.KEY)
    machine.open_outlet(machine.command.public_key)
    machine.pour(hasher.words, machine.seed, outlet, size=SEED_BYTES)
    machine.pour(hasher.words, machine.noise.i, size=params.binary_bytes)  # r1
    machine.save(hasher.bytes, machine.secret_key, machine.binary)  # r2

    machine.expand(Label.UNIFORM)
    machine.multiply(hasher.words)
    p = machine.combined(sub, machine.noise_bits, machine.product)
    machine.pour(p, outlet, size=params.n)
    machine.remember("has_key")


def encapsulate(machine: RlweMachine) -> None:
    params, hasher, outlet = machine.params, machine.hasher, machine.outlet.words
    product, noise, key = machine.product, machine.noise_bits, machine.intake.words

    def take_random(source: stream.Interface) -> None:
        machine.pour(source, machine.message.i, machine.secret.i, size=params.binary_bytes)
        machine.pour(source, machine.seed, size=SEED_BYTES)

    machine.wake_all()
    machine.with_randomness(params.random_bytes, take_random)
    machine.open_input(machine.command.public_key, params.public_key_bytes)
    machine.expand(Label.ERRORS)
    machine.pour(key, machine.seed, size=SEED_BYTES)
    machine.open_outlet(machine.command.output)
    machine.copy(hasher.bytes, machine.binary, count=params.binary_bytes)  # e1
    machine.pour(hasher.words, machine.noise.i, size=2 * params.binary_bytes)  # e2 and e3

    machine.expand(Label.UNIFORM)
    machine.multiply(hasher.words)
    c1 = machine.combined(add, product, noise)
    machine.pour(c1, outlet, size=params.n)
    machine.multiply(key)
    c2 = machine.combined(_with_message, product, noise, machine.message_bits)
    machine.pour(c2, outlet, size=params.n)
    machine.pour(machine.secret.o, outlet, size=params.binary_bytes)


def _with_message(product: Value, error: Value, message: Value) -> Value:
    return product + (error | message << 7)


def decapsulate(machine: RlweMachine) -> None:
    params, ciphertext = machine.params, machine.intake.words
    decoder = machine.add("decoder", Decoder(params, WORD_BYTES))
    decoded = machine.add_queue("decoded", params.binary_bytes)
    forward(machine.m, machine.gather("decoded_words", decoder.o), decoded.i)
    machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
    machine.wake_all()
    machine.open_input(machine.command.input, params.ciphertext_bytes)
    machine.recall(machine.secret_key, machine.binary)
    machine.multiply(ciphertext)
    noisy = machine.combined(add, machine.product, ciphertext)
    machine.pour(noisy, decoder.i, size=params.n)
    machine.open_outlet(machine.command.output)
    machine.pour(decoded.o, machine.outlet.words, size=params.binary_bytes)
