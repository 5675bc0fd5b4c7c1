"""Chains, leaves and trees. They are hashes alone, so they need nothing of Sage."""

import struct
from dataclasses import dataclass
from hashlib import sha256

from litepqc.cores.xmss.params import CHAINS, NODE_BYTES, STEPS


def keyed_hash(domain: int, *parts: bytes) -> bytes:
    return sha256(domain.to_bytes(NODE_BYTES) + b"".join(parts)).digest()


def digits(value: bytes) -> list[int]:
    nibbles = [nibble for byte in value for nibble in divmod(byte, 16)]
    checksum = STEPS * len(nibbles) - sum(nibbles)
    return [*nibbles, *(checksum >> shift & 15 for shift in (8, 4, 0))]


@dataclass(frozen=True)
class Tree:
    """The tree with this `number` in its `layer`."""

    public_seed: bytes
    layer: int = 0
    number: int = 0

    def chain(self, node: bytes, leaf: int, chain: int, steps: range) -> bytes:
        for step in steps:
            node = self._hash((0, leaf, chain, step), node)
        return node

    def sign(self, secret_seed: bytes, leaf: int, positions: list[int]) -> list[bytes]:
        """Each of the leaf's chains at its position."""
        addresses = (self._address(0, leaf, chain, 0, 0) for chain in range(CHAINS))
        starts = [keyed_hash(4, secret_seed, self.public_seed, address) for address in addresses]
        return [self.chain(starts[k], leaf, k, range(stop)) for k, stop in enumerate(positions)]

    def leaf(self, secret_seed: bytes, leaf: int) -> bytes:
        return self._l_tree(self.sign(secret_seed, leaf, [STEPS] * CHAINS), leaf)

    def nodes(self, secret_seed: bytes, level: int, place: int = 0) -> list[bytes]:
        """All at and below one node, each straight after its two children."""
        if level == 0:
            return [self.leaf(secret_seed, place)]
        left, right = (self.nodes(secret_seed, level - 1, 2 * place + k) for k in range(2))
        return [*left, *right, self._hash((2, 0, level - 1, place), left[-1], right[-1])]

    def climb(self, value: bytes, leaf: int, signature: list[bytes]) -> bytes:
        """The root that a one-time signature, with a path after it, leads to."""
        rests = (range(digit, STEPS) for digit in digits(value))
        node = self._l_tree(
            [self.chain(signature[k], leaf, k, r) for k, r in enumerate(rests)], leaf
        )
        for level, sibling in enumerate(signature[CHAINS:]):
            children = (sibling, node) if leaf >> level & 1 else (node, sibling)
            node = self._hash((2, 0, level, leaf >> level + 1), *children)
        return node

    def _l_tree(self, row: list[bytes], leaf: int, level: int = 0) -> bytes:
        pairs = [row[k : k + 2] for k in range(0, len(row), 2)]
        above = [
            self._hash((1, leaf, level, k), *pair) if pair[1:] else pair[0]
            for k, pair in enumerate(pairs)
        ]
        return self._l_tree(above, leaf, level + 1) if above[1:] else above[0]

    def _address(self, *words: int) -> bytes:
        return struct.pack(">IQ5I", self.layer, self.number, *words)

    def _hash(self, where: tuple[int, ...], *nodes: bytes) -> bytes:
        """The standard's F of one node, or its H of two, under the key and masks of an address."""
        addresses = (self._address(*where, selector) for selector in range(1 + len(nodes)))
        key, *masks = (keyed_hash(3, self.public_seed, address) for address in addresses)
        masked = int.from_bytes(b"".join(nodes)) ^ int.from_bytes(b"".join(masks))
        return keyed_hash(len(nodes) - 1, key, masked.to_bytes(NODE_BYTES * len(nodes)))


def path(nodes: list[bytes], leaf: int) -> list[bytes]:
    """The siblings on the way up from `leaf`, among the `nodes` of a whole tree."""
    if len(nodes) == 1:
        return []
    half = len(nodes) // 2
    side, below = divmod(leaf, (half + 1) // 2)
    subtrees = nodes[:half], nodes[half:-1]
    return [*path(subtrees[side], below), subtrees[1 - side][-1]]
