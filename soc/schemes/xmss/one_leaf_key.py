"""A known answer that takes no whole tree to find, for the self-test and for testbenches."""

from dataclasses import dataclass

from litepqc.cores.common.bits import joined
from litepqc.cores.xmss.interface import INDEX_BYTES
from litepqc.cores.xmss.params import IDENTIFIER_BYTES, NODE_BYTES, SEED_BYTES, ParameterSet
from litepqc.sage_ref.xmss.trees import Tree, digits, keyed_hash

SEED = joined((~k % 2**32 for k in range(SEED_BYTES // 4)), 4)
"""The firmware writes these words by counting. They are the message too."""


@dataclass(frozen=True)
class OneLeaf:
    """A key in whose trees only the first leaf is real, and every node of its path is zero.

    `secret_key` and `signature` are as they lie in the engine's memory. The message is `SEED`.
    """

    public_key: bytes
    secret_key: bytes
    roots: bytes
    signature: bytes


def one_leaf(params: ParameterSet, seed: bytes = SEED) -> OneLeaf:
    secret_seed, prf_key, public_seed = (seed[k : k + NODE_BYTES] for k in (0, 32, 64))
    trees = [Tree(public_seed, layer) for layer in range(params.layers)]
    zero = bytes(NODE_BYTES)

    def sign(tree: Tree, value: bytes) -> list[bytes]:
        return [*tree.sign(secret_seed, 0, digits(value)), *[zero] * params.tree_height]

    roots = [tree.climb(zero, 0, sign(tree, zero)) for tree in trees]
    randomizer = keyed_hash(3, prf_key, zero)
    values = keyed_hash(2, randomizer, roots[-1], zero, SEED), *roots[:-1]
    nodes = (node for tree, value in zip(trees, values, strict=True) for node in sign(tree, value))
    return OneLeaf(
        public_key=params.identifier.to_bytes(IDENTIFIER_BYTES) + roots[-1] + public_seed,
        secret_key=seed + bytes(2 * INDEX_BYTES) + b"".join(roots),
        roots=b"".join(roots),
        signature=bytes(INDEX_BYTES) + randomizer + b"".join(nodes),
    )
