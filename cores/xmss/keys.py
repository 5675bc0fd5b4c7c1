"""The programs that make, load and export a key, and that read and advance its index."""

from litepqc.cores.engine import generator
from litepqc.cores.xmss.interface import INDEX_BYTES, Status
from litepqc.cores.xmss.machine import XmssMachine
from litepqc.cores.xmss.params import IDENTIFIER_BYTES, NODE_BYTES, SEED_BYTES


def generate(machine: XmssMachine) -> None:
    """It builds the first tree of every layer, so that the first signature waits for none."""
    command, outlet, seed = machine.command, machine.outlet, range(SEED_BYTES)
    machine.guard_replacing()
    with machine.when(command.supplied):
        machine.open_input(command.input, SEED_BYTES)
        machine.save(machine.reader.bytes, seed)
    with machine.when(~command.supplied):
        generator.draw(machine)
        machine.save(machine.hasher.bytes, seed)
    machine.save(machine.zeros, range(machine.next_index.start, machine.trees_index.stop))
    machine.end_pending()

    machine.wake(machine.trees, machine.padder)
    machine.prepare_key()
    with machine.steps.each_layer():
        machine.build_tree()
    machine.open_outlet(command.public_key)
    machine.steps.constant(machine.params.identifier.to_bytes(IDENTIFIER_BYTES), outlet.bytes)
    machine.recall(machine.roots[-NODE_BYTES:], outlet.bytes)
    machine.recall(machine.public_seed, outlet.bytes)
    machine.remember("has_key")


def load(machine: XmssMachine) -> None:
    machine.guard_replacing()
    machine.end_pending()  # Its index is another key's.
    machine.open_input(machine.command.input, len(machine.secret_key))
    machine.save(machine.reader.bytes, machine.secret_key)
    machine.remember("has_key")


def give_next_index(machine: XmssMachine) -> None:
    machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
    machine.open_output()
    machine.recall(machine.next_index, machine.writer.i)


def skip(machine: XmssMachine) -> None:
    wanted, present = machine.steps.index, machine.other
    machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
    machine.open_input(machine.command.input, INDEX_BYTES)
    machine.copy(machine.reader.bytes, wanted.i, count=INDEX_BYTES)
    machine.recall(machine.next_index, present.i)
    machine.refuse(Status.BAD_INDEX, when=machine.steps.index_is_too_large)
    machine.refuse(Status.BAD_INDEX, when=wanted.value < present.value)
    machine.save(wanted.o, machine.next_index)
