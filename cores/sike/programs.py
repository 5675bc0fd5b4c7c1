"""The programs of the three operations."""

from amaranth import Mux
from amaranth.lib import stream

from litepqc.cores.common.streams import Queue, join
from litepqc.cores.engine.comparison import compare
from litepqc.cores.engine.kem_interface import Status
from litepqc.cores.sike.machine import SikeMachine
from litepqc.cores.sike.walks import Walk


def generate(machine: SikeMachine) -> None:
    params, walker, last = machine.params, machine.walker, machine.own_scalar[-1]
    kept_bits = (params.scalar_bits(3) - 1) % 8 + 1

    def take_seed(source: stream.Interface) -> None:
        machine.save(source, range(last))
        machine.copy(
            join(machine.m, [source], source.payload[:kept_bits]), machine.store.i, count=1
        )

    machine.guard_replacing()
    machine.with_randomness(params.seed_bytes, take_seed)
    machine.begin(Walk.PUBLIC_3)
    machine.recall(machine.own_scalar, walker.scalar)
    machine.send(machine.writer.start, machine.word_address(machine.command.public_key))
    machine.save(walker.o, machine.own_key, machine.writer.i)
    machine.remember("has_key")


def encapsulate(machine: SikeMachine) -> None:
    params, walker = machine.params, machine.walker

    def give_key(sink: stream.Interface) -> None:
        machine.open_input(machine.command.public_key, params.public_key_bytes)
        machine.copy(machine.reader.bytes, sink, count=params.public_key_bytes)

    machine.with_randomness(params.message_bytes, lambda m: machine.save(m, machine.message))
    machine.derive_c0(give_key)
    machine.save(walker.o, machine.c0)

    machine.begin(Walk.SHARED_2)
    give_key(walker.key)
    machine.recall(machine.scalar, walker.scalar)
    machine.mask(machine.message, machine.c1)

    machine.open_output()
    with machine.hashing() as message:
        machine.recall(machine.message, message)
        machine.recall(machine.ciphertext, message, machine.writer.i)
    machine.give_secret()


def decapsulate(machine: SikeMachine) -> None:
    """It reads the ciphertext once, so that no other can be checked than the one decrypted."""
    params, walker, m = machine.params, machine.walker, machine.m
    rejection = machine.add("rejection", Queue(8, params.message_bytes))
    machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
    machine.open_input(machine.command.input, params.ciphertext_bytes)
    machine.begin(Walk.SHARED_3)
    machine.save(machine.reader.bytes, machine.c0, walker.key)
    machine.save(machine.reader.bytes, machine.c1)
    machine.recall(machine.own_scalar, walker.scalar)
    machine.mask(machine.c1, machine.message)

    machine.derive_c0(lambda message: machine.recall(machine.own_key, message))
    both, accepted = compare(m, walker.o, machine.reading(machine.c0), len(machine.c0))
    machine.copy(both, count=len(machine.c0))

    machine.wake(rejection)
    machine.recall(machine.rejection, rejection.i)
    with machine.hashing() as message:
        either = machine.reading(machine.message), rejection.o
        chosen = join(m, either, Mux(accepted, *(each.payload for each in either)))
        machine.copy(chosen, message, count=params.message_bytes)
        machine.recall(machine.ciphertext, message)
    machine.open_output()
    machine.give_secret()
