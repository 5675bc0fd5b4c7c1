"""The programs that sign and verify."""

from amaranth import Mux, Signal
from amaranth.lib import stream

from litepqc.cores.common.streams import join
from litepqc.cores.engine.machine import Stretch
from litepqc.cores.hashes.sha256 import Mark
from litepqc.cores.xmss.activity import Activity
from litepqc.cores.xmss.hashing import Domain
from litepqc.cores.xmss.interface import COUNT_BYTES, INDEX_BYTES, Status, signature_bytes
from litepqc.cores.xmss.machine import XmssMachine
from litepqc.cores.xmss.nodes import Node
from litepqc.cores.xmss.params import IDENTIFIER_BYTES, NODE_BYTES, PUBLIC_KEY_BYTES
from litepqc.cores.xmss.trees import Task


def sign(machine: XmssMachine) -> None:
    params, steps, trees, outlet = machine.params, machine.steps, machine.trees, machine.outlet
    below = Stretch(machine.root.start - NODE_BYTES, machine.root.size)

    def take_value() -> None:
        with machine.when(steps.layer == 0):
            steps.get(Node.DIGEST, trees.value)
        with machine.when(steps.layer != 0):
            machine.recall(below, trees.value)

    machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
    machine.hash_message(
        lambda: _spend_index(machine), lambda to: machine.recall(machine.roots[-NODE_BYTES:], to)
    )
    machine.prepare_key()
    with machine.when(steps.index.value[: params.height].all()):  # No other will ever be signed.
        machine.save(machine.zeros, range(machine.secret_seed.start, machine.prf_key.stop))
    if params.layers > 1:
        _renew_trees(machine)

    machine.enter(Activity.SIGN)
    machine.open_outlet(machine.command.output)
    machine.recall(range(machine.index.start, machine.randomizer.stop), outlet.bytes)
    with steps.each_layer():
        take_value()
        steps.do(Task.SIGN)
        _fetch_path(machine)

        machine.enter(Activity.CHECK)
        take_value()
        steps.do(Task.CLIMB)
        machine.send(machine.store.seek, address=machine.root.start, read=1)
        machine.refuse(Status.BAD_SIGNATURE, when=~steps.result_is(machine.store.o))

        machine.enter(Activity.SIGN)
        steps.begin(Task.GET, Node.SIGNATURE, params.layer_nodes)
        machine.pour(trees.words_o, outlet.words, size=params.layer_nodes * NODE_BYTES)

    checking = Signal(8 * COUNT_BYTES)
    machine.m.d.sync += checking.eq(checking + (machine.activity == Activity.CHECK))
    machine.pour(join(machine.m, [], checking), outlet.words, size=COUNT_BYTES)


def _spend_index(machine: XmssMachine) -> None:
    """The key's next index moves on before anything is done with this one."""
    steps = machine.steps
    machine.recall(machine.next_index, steps.index.i)
    machine.refuse(Status.USED_UP, when=steps.index_is_too_large)
    machine.assign(machine.other.value.eq(steps.index.value[: machine.params.height] + 1))
    machine.save(machine.other.o, machine.next_index)
    machine.save(steps.index.o, machine.index)
    with steps.hashing(Node.DIGEST, Mark.END) as message:
        steps.domain(Domain.PRF, message)
        machine.recall(machine.prf_key, message)
        steps.index_as_node(message)
    steps.begin(Task.GET, Node.DIGEST)
    machine.save(machine.trees.bytes_o, machine.randomizer)


def _renew_trees(machine: XmssMachine) -> None:
    """Builds the tree of each layer in which the index has moved on to another."""
    steps, params = machine.steps, machine.params
    changed = Signal(params.height)
    machine.recall(machine.trees_index, machine.other.i)
    machine.assign(changed.eq(machine.other.value ^ steps.index.value))
    with steps.each_layer():
        machine.assign(changed.eq(changed >> params.tree_height))
        with machine.when(changed.any()):
            machine.build_tree()
    machine.save(steps.index.o, machine.trees_index)
    machine.wait(machine.outlet.memory.idle)


def _fetch_path(machine: XmssMachine) -> None:
    """From the root down. A node's right child is just before it, and the left before all that."""
    height, leaf = machine.params.tree_height, machine.trees.tree.leaf
    level = Signal(range(height))
    node, sibling = (Signal(height + 1, name=name) for name in ("on_the_way", "sibling"))
    machine.assign(level.eq(height - 1), node.eq(2 ** (height + 1) - 2))
    with machine.loop() as done:
        left, right, goes_right = node - (2 << level), node - 1, leaf.bit_select(level, 1)
        machine.assign(
            node.eq(Mux(goes_right, right, left)), sibling.eq(Mux(goes_right, left, right))
        )
        machine.open_words(machine.tree_address + NODE_BYTES * sibling, NODE_BYTES)
        with machine.steps.putting(Node.PATH + level):
            machine.pour(machine.intake.words, machine.trees.words_i, size=NODE_BYTES)
        machine.leave(done, when=level == 0)
        machine.assign(level.eq(level - 1))


def verify(machine: XmssMachine) -> None:
    params, steps, intake, command = machine.params, machine.steps, machine.intake, machine.command

    def from_key(skipped: int, sink: stream.Interface) -> None:
        machine.open_words(command.public_key, PUBLIC_KEY_BYTES)
        machine.pour(intake.words, size=IDENTIFIER_BYTES + skipped)
        machine.copy(intake.bytes, sink, count=NODE_BYTES)

    def begin() -> None:
        machine.open_words(command.output, INDEX_BYTES + NODE_BYTES)
        machine.save(intake.bytes, machine.index, steps.index.i)
        machine.save(intake.bytes, machine.randomizer)

    machine.hash_message(begin, lambda to: from_key(0, to))
    machine.enter(Activity.CHECK)
    machine.refuse(Status.BAD_SIGNATURE, when=steps.index_is_too_large)
    with steps.saving_state(Node.PRF_STATE, Domain.PRF) as seed:
        from_key(NODE_BYTES, seed)
    machine.open_words(command.output, signature_bytes(params))
    machine.pour(intake.words, size=INDEX_BYTES + NODE_BYTES)
    with steps.each_layer():
        steps.take_value()
        with steps.putting(Node.SIGNATURE):
            machine.pour(intake.words, machine.trees.words_i, size=params.layer_nodes * NODE_BYTES)
        steps.do(Task.CLIMB)

    machine.open_words(command.public_key, PUBLIC_KEY_BYTES)
    machine.copy(intake.bytes, machine.other.i, count=IDENTIFIER_BYTES)
    other_set = machine.other.value[: 8 * IDENTIFIER_BYTES] != params.identifier
    machine.refuse(Status.BAD_SIGNATURE, when=~steps.result_is(intake.bytes) | other_set)
