"""Parameter sets: everything that decides the results."""

from dataclasses import dataclass

from litepqc.cores.engine.one_form import OneForm

NODE_BYTES = 32
CHAINS = 67
"""One for each of a node's 64 nibbles, and three for their checksum."""
STEPS = 15
"""From a chain's secret start to its end."""
SEED_BYTES = 3 * NODE_BYTES
"""SK_SEED, SK_PRF and PUB_SEED."""
IDENTIFIER_BYTES = 4
PUBLIC_KEY_BYTES = IDENTIFIER_BYTES + 2 * NODE_BYTES

_PRIVATE_USE = 0xDDDD_DDDD  # The RFC leaves the identifiers from here on to anyone.


@dataclass(frozen=True)
class ParameterSet(OneForm):
    """A key has 2^`height` indices, under `layers` of trees. With more than one, it is XMSS^MT."""

    identifier: int
    height: int
    layers: int = 1

    def __post_init__(self) -> None:
        if not 0 < self.layers <= self.height <= 60 or self.height % self.layers:
            raise ValueError(f"{self.layers} layers cannot share a height of {self.height}")

    @property
    def name(self) -> str:
        if self.layers == 1:
            return f"XMSS-SHA2_{self.height}_256"
        return f"XMSSMT-SHA2_{self.height}/{self.layers}_256"

    @property
    def seed_bytes(self) -> int:
        return SEED_BYTES

    @property
    def public_key_bytes(self) -> int:
        return PUBLIC_KEY_BYTES

    @property
    def tree_height(self) -> int:
        return self.height // self.layers

    @property
    def tree_bytes(self) -> int:
        """Of all the nodes of one tree, and one more."""
        return NODE_BYTES << self.tree_height + 1

    @property
    def index_bytes(self) -> int:
        return 4 if self.layers == 1 else (self.height + 7) // 8

    @property
    def layer_nodes(self) -> int:
        """That a signature has for each layer: a one-time signature, and then a path."""
        return CHAINS + self.tree_height

    @property
    def signature_bytes(self) -> int:
        return self.index_bytes + NODE_BYTES * (1 + self.layers * self.layer_nodes)


_SHAPES = (20, 2), (20, 4), (40, 2), (40, 4), (40, 8), (60, 3), (60, 6), (60, 12)
_SETS = (
    *(ParameterSet(number, height) for number, height in enumerate((10, 16, 20), start=1)),
    *(ParameterSet(number, *shape) for number, shape in enumerate(_SHAPES, start=1)),
)
PARAMETER_SETS = {each.name: each for each in _SETS}
TOY_SETS = {
    each.name: each for each in (ParameterSet(_PRIVATE_USE, 2), ParameterSet(_PRIVATE_USE, 4, 2))
}
"""They have only a few indices, and are quick to simulate."""
