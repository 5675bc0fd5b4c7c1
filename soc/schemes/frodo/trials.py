"""A trial of each core that works alone, on inputs that are drawn from `random`."""

from collections.abc import Callable
from importlib import import_module
from random import Random
from typing import Any

from litepqc.cores.common.bits import cut
from litepqc.cores.frodo.params import SEED_A_BYTES, SIDE, Lattice
from litepqc.cores.frodo.profiles import Profile
from litepqc.cores.frodo.sim import blocks
from litepqc.cores.frodo.sim.blocks import as_tiles, as_words
from litepqc.cores.sim.trial import Trial
from litepqc.soc.schemes.frodo import plain_model


def _model(name: str) -> Any:  # noqa: ANN401
    """Importing one takes seconds, and needs Sage."""
    return import_module(f"litepqc.sage_ref.frodo.{name}")


def sampler(random: Random, lattice: Lattice, profile: Profile) -> Trial:
    octets, lanes = random.randbytes(2 * SIDE * lattice.n), profile.tile(lattice).lanes
    return Trial(
        blocks.sampler(lattice, octets, lanes),
        lambda: {"o": as_words(plain_model.sampled(lattice, octets), lanes)},
        lambda: _model("sampler").sample(lattice, octets),
    )


def _entries(random: Random, lattice: Lattice, rows: int) -> list[int]:
    return random.choices(range(2**lattice.bits), k=rows * lattice.n)


def packer(random: Random, lattice: Lattice, profile: Profile) -> Trial:
    entries, lanes = _entries(random, lattice, SIDE), profile.tile(lattice).lanes
    return Trial(
        blocks.packer(lattice, entries, lanes),
        lambda: {"o": cut(plain_model.packed(lattice, entries), 2 * lanes)},
        lambda: _model("packing").pack(lattice, entries),
    )


def unpacker(random: Random, lattice: Lattice, profile: Profile) -> Trial:
    entries, lanes = _entries(random, lattice, SIDE), profile.tile(lattice).lanes
    octets = plain_model.packed(lattice, entries)
    return Trial(
        blocks.unpacker(lattice, octets, lanes),
        lambda: {"o": as_words(entries, lanes)},
        lambda: _model("packing").unpack(lattice, octets),
    )


def expander(random: Random, lattice: Lattice, profile: Profile) -> Trial:
    seed, tile = random.randbytes(SEED_A_BYTES), profile.tile(lattice)

    def tiles() -> list[int]:
        entries = [entry for row in plain_model.matrix_a(lattice, seed) for entry in row]
        return as_tiles(entries, lattice.n, tile)

    return Trial(
        blocks.expander(lattice, seed, profile),
        lambda: {"o": tiles()},
        lambda: _model("expander").expand(lattice, seed).list(),
    )


def matrix(random: Random, lattice: Lattice, profile: Profile) -> Trial:
    n, a = lattice.n, _entries(random, lattice, lattice.n)
    secret, error = (plain_model.sampled(lattice, random.randbytes(2 * SIDE * n)) for _ in range(2))

    def words() -> list[int]:
        entries = plain_model.product(
            plain_model.rows_of(a, n), plain_model.rows_of(secret, n), error
        )
        return as_words(entries, profile.tile(lattice).lanes)

    return Trial(
        blocks.matrix(lattice, a, secret, error, profile),
        lambda: {"o": words()},
        lambda: _model("matrix").public_matrix(a, secret, error),
    )


TRIALS: dict[str, Callable[[Random, Lattice, Profile], Trial]] = {
    each.__name__: each for each in (sampler, packer, unpacker, expander, matrix)
}
