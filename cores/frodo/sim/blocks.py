"""Feeds for the cores that work alone. A matrix is the list of its entries, row by row."""

from collections.abc import Iterable, Sequence

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.frodo.expander import AesExpander, LoneShakeExpander
from litepqc.cores.frodo.matrix import JOB, Action, Matrix, Place
from litepqc.cores.frodo.packing import Packer, Unpacker
from litepqc.cores.frodo.params import SIDE, Lattice
from litepqc.cores.frodo.profiles import Profile, Tile
from litepqc.cores.frodo.sampler import Sampler
from litepqc.cores.sim.feed import Feed, Words


def as_words(entries: Iterable[int], lanes: int) -> list[int]:
    return cut(joined((int(entry) % 2**16 for entry in entries), 2), 2 * lanes)


def as_entries(words: Iterable[int], lanes: int) -> list[int]:
    return cut(joined(words, 2 * lanes), 2)


def _tile_order(n: int, tile: Tile) -> list[int]:
    """The place in A of each entry of its tiles."""
    corners = (n * i + j for i in range(0, n, tile.rows) for j in range(0, n, tile.lanes))
    return [at + n * r + k for at in corners for r in range(tile.rows) for k in range(tile.lanes)]


def as_tiles(a: Sequence[int], n: int, tile: Tile) -> list[int]:
    return as_words((a[place] for place in _tile_order(n, tile)), tile.rows * tile.lanes)


def job(action: Action, place: Place = Place.WIDE) -> int:
    return JOB.const({"action": action, "place": place}).as_bits()


def sampler(lattice: Lattice, octets: bytes, lanes: int) -> Feed[list[int]]:
    def signed(words: Words) -> list[int]:
        return [(entry ^ 0x8000) - 0x8000 for entry in as_entries(words["o"], lanes)]

    words = cut(octets, 2 * lanes)
    return Feed(Sampler(lattice, lanes), {"i": words}, {"o": len(words)}, signed)


def packer(lattice: Lattice, entries: Sequence[int], lanes: int) -> Feed[bytes]:
    words = as_words(entries, lanes)
    count = {"o": len(words) * lattice.bits // 16}
    return Feed(Packer(lattice, lanes), {"i": words}, count, lambda w: joined(w["o"], 2 * lanes))


def unpacker(lattice: Lattice, octets: bytes, lanes: int) -> Feed[list[int]]:
    words = cut(octets, 2 * lanes)
    count = {"o": len(words) * 16 // lattice.bits}
    return Feed(Unpacker(lattice, lanes), {"i": words}, count, lambda w: as_entries(w["o"], lanes))


def expander(lattice: Lattice, seed: bytes, profile: Profile) -> Feed[list[int]]:
    n, tile = lattice.n, profile.tile(lattice)

    def untiled(words: Words) -> list[int]:
        entries = as_entries(words["o"], tile.rows * tile.lanes)
        return [entry for _, entry in sorted(zip(_tile_order(n, tile), entries, strict=True))]

    core = (
        AesExpander(lattice, tile, profile.aes_rounds)
        if lattice.aes
        else LoneShakeExpander(lattice, tile)
    )
    return Feed(core, {"i": list(seed)}, {"o": n * n // (tile.rows * tile.lanes)}, untiled)


def matrix(
    lattice: Lattice,
    a: Sequence[int],
    secret: Sequence[int],
    error: Sequence[int],
    profile: Profile,
) -> Feed[list[int]]:
    """A·S + E modulo 2^16, where `secret` is S transposed. It must run without stalls.

    The secret then comes in beside the error, and is whole before the product begins.
    """
    n, tile = lattice.n, profile.tile(lattice)
    actions = Action.SET, Action.A_TIMES_SECRET, Action.READ
    inputs = {
        "job": [job(action, Place.TALL) for action in actions],
        "secrets": as_words(secret, tile.lanes),
        "i": as_words(error, tile.lanes),
        "a": as_tiles(a, n, tile),
    }
    core, count = Matrix(lattice, tile, masked=profile.masked), {"o": SIDE * n // tile.lanes}
    return Feed(core, inputs, count, lambda words: as_entries(words["o"], tile.lanes))
