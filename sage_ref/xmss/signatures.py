"""XMSS and XMSS^MT, on the standard's byte strings. Nothing here keeps an index from reuse."""

from collections.abc import Iterator
from functools import lru_cache

from litepqc.cores.xmss.params import IDENTIFIER_BYTES, NODE_BYTES, SEED_BYTES, ParameterSet
from litepqc.sage_ref.xmss.trees import Tree, digits, keyed_hash, path


def public_key(params: ParameterSet, seed: bytes) -> bytes:
    root = tree_nodes(params, seed, params.layers - 1, 0)[-1]
    return params.identifier.to_bytes(IDENTIFIER_BYTES) + root + seed[-NODE_BYTES:]


@lru_cache(maxsize=32)
def tree_nodes(params: ParameterSet, seed: bytes, layer: int, number: int) -> list[bytes]:
    if len(seed) != SEED_BYTES:
        raise ValueError(f"a seed has {SEED_BYTES} bytes, not {len(seed)}")
    secret_seed, _, public_seed = _nodes(seed)
    return Tree(public_seed, layer, number).nodes(secret_seed, params.tree_height)


def sign(params: ParameterSet, seed: bytes, index: int, message: bytes) -> bytes:
    if not 0 <= index < 2**params.height:
        raise ValueError(f"{params.name} has no index {index}")
    root, _ = _nodes(public_key(params, seed)[IDENTIFIER_BYTES:])
    secret_seed, prf_key, public_seed = _nodes(seed)
    parts = [keyed_hash(3, prf_key, index.to_bytes(NODE_BYTES))]
    value = keyed_hash(2, parts[0], root, index.to_bytes(NODE_BYTES), message)
    for tree, leaf in _places(params, public_seed, index):
        nodes = tree_nodes(params, seed, tree.layer, tree.number)
        parts += [*tree.sign(secret_seed, leaf, digits(value)), *path(nodes, leaf)]
        value = nodes[-1]
    return index.to_bytes(params.index_bytes) + b"".join(parts)


def verify(params: ParameterSet, key: bytes, message: bytes, signature: bytes) -> bool:
    identifier, index = map(
        int.from_bytes, (key[:IDENTIFIER_BYTES], signature[: params.index_bytes])
    )
    well_formed = identifier == params.identifier and len(signature) == params.signature_bytes
    if not well_formed or index >> params.height:
        return False
    root, public_seed = _nodes(key[IDENTIFIER_BYTES:])
    randomizer, *rest = _nodes(signature[params.index_bytes :])
    value = keyed_hash(2, randomizer, root, index.to_bytes(NODE_BYTES), message)
    for tree, leaf in _places(params, public_seed, index):
        value = tree.climb(
            value, leaf, rest[tree.layer * params.layer_nodes :][: params.layer_nodes]
        )
    return value == root


def _places(params: ParameterSet, public_seed: bytes, index: int) -> Iterator[tuple[Tree, int]]:
    for layer in range(params.layers):
        index, leaf = divmod(index, 2**params.tree_height)
        yield Tree(public_seed, layer, index), leaf


def _nodes(octets: bytes) -> list[bytes]:
    return [octets[k : k + NODE_BYTES] for k in range(0, len(octets), NODE_BYTES)]
