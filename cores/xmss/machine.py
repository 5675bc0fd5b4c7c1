"""The units that XMSS's operations share, and the steps that drive them."""

from collections.abc import Callable

from amaranth import Const, Mux, Value
from amaranth.lib import stream

from litepqc.cores.common.bits import end_to_end
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.hasher import Hasher
from litepqc.cores.engine.machine import Stretch
from litepqc.cores.engine.supervisor import Job
from litepqc.cores.engine.word_machine import WordMachine
from litepqc.cores.hashes.sha256 import BLOCK_BYTES, LENGTH_BITS, Mark, Padder
from litepqc.cores.xmss.activity import Activity
from litepqc.cores.xmss.hashing import Domain, Number
from litepqc.cores.xmss.interface import (
    INDEX_BYTES,
    TREES_OFFSET,
    MemoryMap,
    Status,
    secret_key_bytes,
)
from litepqc.cores.xmss.layers import Layers
from litepqc.cores.xmss.nodes import Node
from litepqc.cores.xmss.params import NODE_BYTES
from litepqc.cores.xmss.trees import Task, Trees

_LENGTH_BYTES = LENGTH_BITS // 8


class XmssMachine(WordMachine[Hasher]):
    """Its store has the secret key, and what one part of a message leaves for the next.

    Attributes:
        pending: The place of the number of the operation that may be resumed, or of a zero.
        index, randomizer: Those of that operation's index and r.
    """

    def __init__(self, contract: Contract, job: Job, memory: MemoryMap) -> None:
        self.params = params = memory.params
        kept = (*[NODE_BYTES] * 3, INDEX_BYTES, INDEX_BYTES, params.layers * NODE_BYTES)
        spare = 1, INDEX_BYTES, NODE_BYTES, NODE_BYTES, _LENGTH_BYTES
        super().__init__(
            contract,
            job,
            Hasher(0, serial=True),  # Only the random generator uses it.
            key_bytes=secret_key_bytes(params),
            spare_bytes=sum(spare),
            word_bits=32,
        )
        key = end_to_end(kept)
        self.secret_seed, self.prf_key, self.public_seed = key[:3]
        self.next_index, self.trees_index, self.roots = key[3:]
        places = end_to_end(spare, self.spare.start)
        self.pending, self.index, self.randomizer, self._state, self._length = places

        tasks = (Task.CLIMB, Task.SIGN, Task.BUILD) if memory.signs else (Task.CLIMB,)
        self.trees = self.add("trees", Trees(params.tree_height, memory.profile.lanes, tasks))
        self.padder = self.add("padder", Padder())
        self.steps = Layers(self, self.copy, params, self.trees, self.padder)
        self.other = Number(self.m, "other", INDEX_BYTES)
        self.root = Stretch(self.roots.start + NODE_BYTES * self.steps.layer, Const(NODE_BYTES))
        self.tree_address = (
            self.command.public_key + TREES_OFFSET + params.tree_bytes * self.steps.layer
        )

    def prepare_key(self) -> None:
        """Gives `trees` what it needs of the loaded key."""
        with self.steps.saving_state(Node.PRF_STATE, Domain.PRF) as seed:
            self.recall(self.public_seed, seed)
        with self.steps.saving_state(Node.SECRET_STATE, Domain.SECRET) as seed:
            self.recall(self.secret_seed, seed)
        with self.steps.putting(Node.PUBLIC_SEED):
            self.recall(self.public_seed, self.trees.bytes_i)

    def build_tree(self) -> None:
        """Writes the tree of this layer, and keeps its root.

        Nothing is read back. A root that had been altered in memory would have a leaf of the next
        layer sign a second value.
        """
        self.enter(Activity.TREE)
        self.count_attempt()
        self.open_outlet(self.tree_address)
        self.steps.begin(Task.BUILD)
        self.pour(self.trees.words_o, self.outlet.words, size=self.params.tree_bytes - NODE_BYTES)
        self.send(self.outlet.flush)
        self.steps.begin(Task.GET, Node.RESULT)
        self.save(self.trees.bytes_o, self.root)

    def end_pending(self) -> None:
        self.save(self.zeros, self.pending)

    def hash_message(
        self, begin: Callable[[], None], root: Callable[[stream.Interface], None]
    ) -> None:
        """Hashes the command's part, and ends the command there if `more` is to come.

        Unless it is `resumed`, `begin` must fill `index` and `randomizer`, and then `root` gives
        the public key's. Afterwards DIGEST is the message's, and nothing is left to resume.
        """
        command, steps, other = self.command, self.steps, self.other
        self.refuse(Status.BAD_PART, when=command.more & (command.length % BLOCK_BYTES != 0))
        self.wake(self.trees, self.padder)
        self.enter(Activity.MESSAGE)
        with self.when(command.resumed):
            self.recall(self.pending, other.i)
            self.refuse(Status.BAD_PART, when=other.value != command.operation.as_value())
            self.recall(self.index, steps.index.i)
            self.recall(self._length, other.i)
            with steps.putting(Node.DIGEST):
                self.recall(self._state, self.trees.bytes_i)
        self.end_pending()
        with self.when(~command.resumed):
            begin()
            with steps.hashing(Node.DIGEST, Mark.PAUSE) as message:
                steps.domain(Domain.MESSAGE, message)
                self.recall(self.randomizer, message)
                root(message)
                steps.index_as_node(message)
            self.assign(other.value.eq(self.padder.length))

        self.wipe(self.intake)  # Or it would take the words from `reader`.
        self.open_input(command.input, command.length)
        close = Mux(command.more, Mark.PAUSE, Mark.END)
        with steps.hashing(Node.DIGEST, close, other.value) as message:
            self.copy(self.reader.bytes, message, count=command.length)
        with self.when(command.more):
            steps.begin(Task.GET, Node.DIGEST)
            self.save(self.trees.bytes_o, self._state)
            self._save_number(self.padder.length, self._length)
            self._save_number(command.operation.as_value(), self.pending)
            self.refuse(Status.OK, when=Const(1))

    def _save_number(self, number: Value, place: range) -> None:
        self.assign(self.other.value.eq(number << 8 * (INDEX_BYTES - len(place))))
        self.save(self.other.o, place)
