"""Lattices and parameter sets: everything that decides the results."""

from dataclasses import dataclass, replace

from litepqc.cores.common.bits import end_to_end

SIDE = 8
"""The short side of every matrix but A."""
SEED_A_BYTES = 16
"""Of seedA, and of the z that it is hashed from."""
SECRET_BITS = 5
"""That an entry of S takes in the engine, in two's complement."""


@dataclass(frozen=True)
class Lattice:
    """All that one engine is built for: A is `n` by `n`, and comes from AES-128 or SHAKE128.

    Attributes:
        bits: The standard's D. Entries are integers modulo 2^D.
        message_bits: The standard's B. Each entry of C carries so many bits of the message.
        table: An entry of noise is as large as the count of these that lie below a random number.
        shake128: Whether the hash H is SHAKE128, and not SHAKE256.
    """

    n: int
    bits: int
    message_bits: int
    table: tuple[int, ...]
    shake128: bool
    aes: bool = False

    def __post_init__(self) -> None:
        if self.n < 16 or self.n % 16:
            raise ValueError(f"n must be a multiple of 16, not {self.n}")

    @property
    def name(self) -> str:
        return f"FrodoKEM-{self.n}-{'AES' if self.aes else 'SHAKE'}"

    @property
    def hash_bytes(self) -> int:
        """Of the shared secret, and of s, u, k and the public key's hash."""
        return SIDE * self.message_bits

    def packed_bytes(self, rows: int) -> int:
        """Of a packed matrix that has `rows` times `SIDE` entries."""
        return rows * self.bits

    @property
    def public_key_bytes(self) -> int:
        return SEED_A_BYTES + self.packed_bytes(self.n)

    @property
    def secret_key_fields(self) -> dict[str, range]:
        """Where s, the public key, S transposed and the public key's hash lie."""
        sizes = {
            "rejection": self.hash_bytes,
            "public_key": self.public_key_bytes,
            "secret": 2 * SIDE * self.n,
            "hash": self.hash_bytes,
        }
        return dict(zip(sizes, end_to_end(sizes.values()), strict=True))

    @property
    def secret_key_bytes(self) -> int:
        return self.secret_key_fields["hash"].stop


@dataclass(frozen=True)
class ParameterSet:
    """A lattice and its form. The `ephemeral` one, eFrodoKEM, has no salt and a shorter seedSE."""

    lattice: Lattice
    ephemeral: bool = False

    @property
    def name(self) -> str:
        return f"e{self.code_name}" if self.ephemeral else self.code_name

    @property
    def code_name(self) -> str:
        """The name without its form. One engine serves both sets that share it."""
        return self.lattice.name

    @property
    def plain(self) -> "ParameterSet":
        return replace(self, ephemeral=False)

    @property
    def noise_seed_bytes(self) -> int:
        """Of seedSE."""
        return self.lattice.hash_bytes * (1 if self.ephemeral else 2)

    @property
    def salt_bytes(self) -> int:
        return 0 if self.ephemeral else 2 * self.lattice.hash_bytes

    @property
    def seed_bytes(self) -> int:
        """That key generation draws: s, seedSE and z."""
        return self.lattice.hash_bytes + self.noise_seed_bytes + SEED_A_BYTES

    @property
    def random_bytes(self) -> int:
        """That encapsulation draws: u and the salt."""
        return self.lattice.hash_bytes + self.salt_bytes

    @property
    def public_key_bytes(self) -> int:
        return self.lattice.public_key_bytes

    @property
    def secret_key_bytes(self) -> int:
        return self.lattice.secret_key_bytes

    @property
    def ciphertext_bytes(self) -> int:
        return self.lattice.packed_bytes(self.lattice.n + SIDE) + self.salt_bytes

    @property
    def shared_secret_bytes(self) -> int:
        return self.lattice.hash_bytes


_TABLES = {
    640: (4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766),
    976: (5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766),
    1344: (9142, 23462, 30338, 32361, 32725, 32765),
}
"""The standard ends each with 32767, which no number of 15 bits exceeds."""

_SIZES = (
    Lattice(640, 15, 2, _TABLES[640], shake128=True),
    Lattice(976, 16, 3, _TABLES[976], shake128=False),
    Lattice(1344, 16, 4, _TABLES[1344], shake128=False),
)


def _sets(*sizes: Lattice) -> dict[str, ParameterSet]:
    sets = (
        ParameterSet(replace(size, aes=aes), ephemeral)
        for ephemeral in (False, True)
        for size in sizes
        for aes in (False, True)
    )
    return {each.name: each for each in sets}


PARAMETER_SETS = _sets(*_SIZES)
TOY_SETS = _sets(replace(_SIZES[0], n=32))
"""FrodoKEM-640 with n = 32, which is quick to simulate and has no security at all."""
