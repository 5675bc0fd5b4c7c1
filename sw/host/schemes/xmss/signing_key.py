"""A secret key as it is stored: with its next index, its trees, a version and a checksum."""

import struct
import zlib
from dataclasses import dataclass, field, replace
from typing import Self

from litepqc.cores.xmss import interface
from litepqc.cores.xmss.interface import INDEX_BYTES, TREES_OFFSET
from litepqc.cores.xmss.params import (
    NODE_BYTES,
    PARAMETER_SETS,
    PUBLIC_KEY_BYTES,
    SEED_BYTES,
    TOY_SETS,
    ParameterSet,
)
from litepqc.sw.host.errors import InputError

MAGIC, _VERSION = b"litepqc XMSS key", 1
_HEADER = struct.Struct(f">{len(MAGIC)}sHBB")
_CHECKSUM_BYTES = 4
_SETS = {(each.height, each.layers): each for each in (PARAMETER_SETS | TOY_SETS).values()}
_NEXT_INDEX = slice(SEED_BYTES, SEED_BYTES + INDEX_BYTES)
_SECRET_BYTES = 2 * NODE_BYTES


@dataclass(frozen=True)
class SigningKey:
    """`secret` is as the engine exports it, and `trees` has each layer's as the engine wrote it."""

    params: ParameterSet
    public_key: bytes
    secret: bytes = field(repr=False)
    trees: tuple[bytes, ...] = field(repr=False)

    @classmethod
    def from_engine(cls, params: ParameterSet, secret: bytes, memory: bytes) -> Self:
        """`memory` begins with the public key."""
        starts = range(TREES_OFFSET, interface.key_and_tree_bytes(params), params.tree_bytes)
        trees = tuple(memory[start : start + params.tree_bytes - NODE_BYTES] for start in starts)
        return cls(params, memory[:PUBLIC_KEY_BYTES], secret, trees)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        if not data.startswith(MAGIC) or len(data) < _HEADER.size:
            raise InputError(
                "is not an XMSS key file as `litepqc keygen` writes it. It cannot be kept as text, "
                "and no other library's secret key can be read"
            )
        _, version, *shape = _HEADER.unpack_from(data)
        if _checksum(data[:-_CHECKSUM_BYTES]) != data[-_CHECKSUM_BYTES:]:
            raise InputError("is damaged: it does not match its checksum")
        if version != _VERSION or not (params := _SETS.get(tuple(shape))):
            raise InputError(f"is a key file of version {version}, which needs a later litepqc")
        sizes = PUBLIC_KEY_BYTES, interface.secret_key_bytes(params)
        sizes += (params.tree_bytes - NODE_BYTES,) * params.layers
        try:
            public_key, secret, *trees = struct.unpack(
                "".join(f"{size}s" for size in sizes), data[_HEADER.size : -_CHECKSUM_BYTES]
            )
        except struct.error:
            raise InputError(f"is damaged: it is not as long as a key of {params.name}") from None
        return cls(params, public_key, secret, tuple(trees))

    def encode(self) -> bytes:
        header = _HEADER.pack(MAGIC, _VERSION, self.params.height, self.params.layers)
        body = b"".join([header, self.public_key, self.secret, *self.trees])
        return body + _checksum(body)

    @property
    def next_index(self) -> int:
        return int.from_bytes(self.secret[_NEXT_INDEX])

    def at(self, index: int) -> Self:
        """With that as its next index. Beyond the last, its secrets are erased."""
        secret = bytearray(self.secret)
        secret[_NEXT_INDEX] = index.to_bytes(INDEX_BYTES)
        if index >> self.params.height:
            secret[:_SECRET_BYTES] = bytes(_SECRET_BYTES)
        return replace(self, secret=bytes(secret))

    def with_trees_of(self, other: Self, layers: int) -> Self:
        """With the roots of `other`, which has built new trees in its lowest `layers`."""
        secret = self.secret[: _NEXT_INDEX.stop] + other.secret[_NEXT_INDEX.stop :]
        return replace(self, secret=secret, trees=other.trees[:layers] + self.trees[layers:])

    def paths(self, index: int) -> dict[int, bytes]:
        """All that the engine reads to sign with `index`, by its place behind the public key."""
        nodes: dict[int, bytes] = {}
        for offset in interface.path_offsets(self.params, index):
            layer, start = divmod(offset - TREES_OFFSET, self.params.tree_bytes)
            nodes[offset] = self.trees[layer][start : start + NODE_BYTES]
        return nodes


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES)
