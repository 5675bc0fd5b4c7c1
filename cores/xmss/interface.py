"""What a user of the engine sees: commands, results, and where things lie in memory."""

from dataclasses import dataclass

from amaranth.lib import data, enum

from litepqc.cores.engine.contract import Window
from litepqc.cores.xmss.params import NODE_BYTES, SEED_BYTES, ParameterSet
from litepqc.cores.xmss.profiles import Profile

INDEX_BYTES = 8
"""Of an index in the engine and its buffers, whatever the set. The highest byte is first."""
TREES_OFFSET = 128
"""A signer's public key is followed, this far from its start, by a tree for each layer."""
RANDOM_BYTES = 32
COUNT_BYTES = 4
"""A fresh signature is followed by the cycles that its check took, with the lowest byte first."""


class Operation(enum.Enum, shape=4):
    KEYGEN = 1
    """Writes a public key and its trees, and keeps the secret key loaded. `input` is the seed, if
    `supplied`."""
    SIGN = 2
    """Reads `length` bytes of a message from `input`, and writes the signature to `output`. It
    reads the trees, and replaces those that the index has left. The index is spent at once."""
    VERIFY = 3
    """Reads a public key, `length` bytes of message from `input`, and a signature from `output`."""
    LOAD_KEY = 4
    """Reads a secret key from `input`."""
    EXPORT_KEY = 5
    """Writes the loaded secret key to `output`."""
    STIR = 6
    """Mixes `length` bytes from `input` into the random generator. 32 or more seed it."""
    HARVEST = 7
    """Mixes `length` bytes from the `noise` port into the generator. 160 or more seed it."""
    LOCK = 8
    """Until the next wipe, the loaded key, or else the next one, cannot be exported or replaced."""
    ZEROIZE = 9
    """Wipes the key, the random generator and the lock, as reset does."""
    SKIP = 10
    """Reads an index from `input`, which becomes the key's next."""
    NEXT_INDEX = 11
    """Writes the key's next index to `output`."""
    RANDOM = 13
    """Draws 32 bytes from the random generator, and writes them to `output`."""


class Status(enum.Enum, shape=4):
    OK = 0
    BAD_OPERATION = 1
    BAD_ADDRESS = 2
    """A buffer is not aligned, or does not lie within `MemoryMap.buffer_bytes`."""
    NO_KEY = 3
    NOT_SEEDED = 4
    """Nothing was `supplied`, and the random generator has not been seeded since reset."""
    USED_UP = 5
    """The key has no index left."""
    BAD_INDEX = 6
    """SKIP would go back, or beyond the key's end."""
    NOISE_FAILED = 7
    """The source failed a health test, and the random generator is as it was."""
    LOCKED = 8
    ABORTED = 9
    """`abort` has ended the command, and wiped all as ZEROIZE does."""
    TIMED_OUT = 10
    """The command took too long, or the memory stopped, so all was wiped as for `abort`."""
    BAD_PART = 11
    """There is no such message to resume, or a part with `more` after it is not whole blocks."""
    BAD_SIGNATURE = 12
    """VERIFY refuses it. From SIGN, the trees are damaged or the engine has suffered a fault, and
    the part of the signature that failed its check has not been written."""


COMMAND = data.StructLayout(
    {
        "operation": Operation,
        "resumed": 1,
        "more": 1,
        "supplied": 1,
        "public_key": 32,
        "input": 32,
        "output": 32,
        "length": 16,
    }
)
"""A long message comes in parts. All but the first are `resumed`. All but the last have `more`
after them, and are a multiple of 64 bytes."""

RESULT = data.StructLayout({"status": Status, "attempts": 16, "cycles": 32})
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
