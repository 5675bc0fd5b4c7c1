"""What a user of the engine sees: commands, results, and where things lie in memory."""

from dataclasses import dataclass

from amaranth.lib import enum

from litepqc.cores.engine.contract import Window, command_layout, result_layout
from litepqc.cores.xmss.params import NODE_BYTES, SEED_BYTES, ParameterSet
from litepqc.cores.xmss.profiles import Profile

INDEX_BYTES = 8
"""Of an index in the engine and its buffers, whatever the set. The highest byte is first."""
TREES_OFFSET = 128
"""A signer's public key is followed, this far from its start, by a tree for each layer."""
COUNT_BYTES = 4
"""A fresh signature is followed by the cycles that its check took, with the lowest byte first."""


class Operation(enum.Enum, shape=4):
    """`engine.operations` says what those mean that other schemes have too."""

    KEYGEN = 1
    """A seed has 96 bytes. The trees are written 128 bytes after the start of the public key."""
    SIGN = 2
    """It reads the trees behind `public_key`, and spends an index with a message's first part.
    After the last, it replaces any tree that the index has left. The word after the signature has
    the cycles of its check."""
    VERIFY = 3
    LOAD_KEY = 4
    EXPORT_KEY = 5
    STIR = 6
    HARVEST = 7
    LOCK = 8
    ZEROIZE = 9
    SKIP = 10
    NEXT_INDEX = 11
    RANDOM = 13


class Status(enum.Enum, shape=4):
    OK = 0
    BAD_OPERATION = 1
    BAD_ADDRESS = 2
    NO_KEY = 3
    NOT_SEEDED = 4
    USED_UP = 5
    """The key has no index left."""
    BAD_INDEX = 6
    NOISE_FAILED = 7
    LOCKED = 8
    ABORTED = 9
    TIMED_OUT = 10
    BAD_PART = 11
    """There is no such message to resume, or a part with `more` is not a multiple of 64 bytes."""
    BAD_SIGNATURE = 12
    """From `SIGN`, the trees are damaged or the engine has suffered a fault, and the part of the
    signature that failed its check has not been written."""


COMMAND = command_layout(Operation, "resumed", "more")
"""A long message comes in parts. All but the first are `resumed`. All but the last have `more`
after them, and are a multiple of 64 bytes."""

RESULT = result_layout(Status)
"""The `attempts` are the trees that were built."""

SIGNATURES = (Operation.KEYGEN, Operation.SIGN, Operation.VERIFY)
"""Those that an engine may be built with or without."""


def secret_key_bytes(params: ParameterSet) -> int:
    """The seed, the next index, the index that the trees are for, and the root of each tree."""
    return SEED_BYTES + 2 * INDEX_BYTES + params.layers * NODE_BYTES


def signature_bytes(params: ParameterSet) -> int:
    """In memory, zeros before its index bring that to `INDEX_BYTES`."""
    return params.signature_bytes - params.index_bytes + INDEX_BYTES


def key_and_tree_bytes(params: ParameterSet) -> int:
    return TREES_OFFSET + params.layers * params.tree_bytes


def path_offsets(params: ParameterSet, index: int) -> list[int]:
    """From a signer's public key, where the nodes lie that signing with `index` reads.

    In a tree, each node comes straight after its two children.
    """
    offsets: list[int] = []
    for layer in range(params.layers):
        leaf, node = index >> layer * params.tree_height, 2 ** (params.tree_height + 1) - 2
        for level in reversed(range(params.tree_height)):
            left, right = node - (2 << level), node - 1
            node, sibling = (right, left) if leaf >> level & 1 else (left, right)
            offsets.append(TREES_OFFSET + layer * params.tree_bytes + sibling * NODE_BYTES)
    return offsets


@dataclass(frozen=True)
class MemoryMap:
    """The `buffer_bytes` behind the port of an engine that has the logic for `operations`."""

    params: ParameterSet
    profile: Profile
    buffer_bytes: int = 2**19
    operations: tuple[Operation, ...] = SIGNATURES

    @property
    def signs(self) -> bool:
        """Whether the engine has secrets."""
        return Operation.KEYGEN in self.operations or Operation.SIGN in self.operations

    @property
    def window(self) -> Window:
        return Window(self.profile.port_width, self.buffer_bytes, self.buffer_bytes)
