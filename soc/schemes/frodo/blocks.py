"""A `Block` of each core that works alone."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from operator import add, sub
from random import Random
from typing import Any

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.frodo.expander import AesExpander, LoneShakeExpander
from litepqc.cores.frodo.matrix import Action, Matrix, Place
from litepqc.cores.frodo.packing import Packer, Unpacker
from litepqc.cores.frodo.params import SECRET_BITS, SEED_A_BYTES, SIDE, Lattice
from litepqc.cores.frodo.profiles import Profile
from litepqc.cores.frodo.sampler import Sampler
from litepqc.cores.frodo.sim.words import as_entries, as_tiles, as_words, untiled
from litepqc.cores.sim.block import Block, Inputs, Ports, Source
from litepqc.soc.schemes.frodo import plain_model
from litepqc.soc.schemes.frodo.plain_model import rows_of

_ENTRIES = range(2**16)
_LARGE = Place.WIDE, Place.TALL


def _sage(name: str) -> Any:  # noqa: ANN401
    """Importing one takes a while, and needs Sage."""
    return import_module(f"litepqc.sage_ref.frodo.{name}")


def sampler(lattice: Lattice, profile: Profile) -> Block:
    lanes = profile.tile(lattice).lanes
    edges = [2 * bound + k for bound in (0, *lattice.table, 32766) for k in range(4)]

    def answer(sample: Callable[[Lattice, bytes], list[int]], given: Any) -> Ports:  # noqa: ANN401
        return {"o": as_words(sample(lattice, joined(given["i"], 2 * lanes)), lanes)}

    return Block(
        partial(Sampler, lattice, lanes),
        lambda r: {"i": cut(r.randbytes(2 * SIDE * lattice.n), 2 * lanes)},
        partial(answer, plain_model.sampled),
        {"each side of each bound": lambda r: {"i": as_words(r.sample(edges, len(edges)), lanes)}},
        reference=lambda given: answer(_sage("sampler").sample, given),
    )


def packer(lattice: Lattice, profile: Profile) -> Block:
    lanes, count = profile.tile(lattice).lanes, SIDE * lattice.n

    def answer(pack: Callable[[Lattice, list[int]], bytes], given: Any) -> Ports:  # noqa: ANN401
        return {"o": cut(pack(lattice, as_entries(given["i"], lanes)), 2 * lanes)}

    return Block(
        partial(Packer, lattice, lanes),
        lambda r: {"i": as_words(r.choices(_ENTRIES, k=count), lanes)},
        partial(answer, plain_model.packed),
        {"zeros and ones": lambda r: {"i": as_words(r.choices((0, -1), k=count), lanes)}},
        reference=lambda given: answer(_sage("packing").pack, given),
    )


def unpacker(lattice: Lattice, profile: Profile) -> Block:
    lanes, size = profile.tile(lattice).lanes, lattice.bits * lattice.n

    def answer(unpack: Callable[[Lattice, bytes], list[int]], given: Any) -> Ports:  # noqa: ANN401
        return {"o": as_words(unpack(lattice, joined(given["i"], 2 * lanes)), lanes)}

    return Block(
        partial(Unpacker, lattice, lanes),
        lambda r: {"i": cut(r.randbytes(size), 2 * lanes)},
        partial(answer, plain_model.unpacked),
        {"zeros and ones": lambda r: {"i": cut(bytes(r.choices((0, 255), k=size)), 2 * lanes)}},
        reference=lambda given: answer(_sage("packing").unpack, given),
    )


def expander(lattice: Lattice, profile: Profile) -> Block:
    tile = profile.tile(lattice)

    def answer(expand: Callable[[Lattice, bytes], Any], given: Any) -> Ports:  # noqa: ANN401
        entries = [entry for row in expand(lattice, bytes(given["i"])) for entry in row]
        return {"o": as_tiles(entries, lattice.n, tile)}

    return Block(
        partial(AesExpander, lattice, tile, profile.aes_rounds)
        if lattice.aes
        else partial(LoneShakeExpander, lattice, tile),
        lambda random: {"i": random.randbytes(SEED_A_BYTES)},
        partial(answer, plain_model.matrix_a),
        {"a seed of zeros": lambda _: {"i": bytes(SEED_A_BYTES)}},
        reference=lambda given: answer(_sage("expander").expand, given),
    )


class _MatrixJobs:
    """Inputs for lists of jobs, and their answers. A job is a step, and its matrices the next."""

    def __init__(self, lattice: Lattice, profile: Profile) -> None:
        self._lattice, self._n, self._tile = lattice, lattice.n, profile.tile(lattice)
        self._masked, self._lanes = profile.masked, self._tile.lanes

    def source(self, *jobs: tuple[Action, Place], packed: float = 0.5) -> Source:
        """A matrix comes in packed with that probability."""
        n, lanes, half = self._n, self._lanes, 2 ** (SECRET_BITS - 1)

        def inputs(random: Random) -> Inputs:
            secret = random.choices(_ENTRIES if self._masked else range(-half, half), k=SIDE * n)
            steps: list[Ports] = [{"secrets": as_words(secret, lanes), "a": [], "packed_i": []}]
            for action, place in jobs:
                entries = random.choices(_ENTRIES, k=self._entries_taken(action, place))
                matrices = {"i": as_words(entries, lanes)}
                if entries and random.random() < packed:
                    octets = plain_model.packed(self._lattice, entries)
                    matrices = {"packed_i": cut(octets, 2 * lanes)}
                if action in (Action.SECRET_TIMES_A, Action.A_TIMES_SECRET):
                    matrices["a"] = as_tiles(random.choices(_ENTRIES, k=n * n), n, self._tile)
                steps += [{"job": [{"action": action, "place": place}]}, matrices]
            return steps

        return inputs

    def _entries_taken(self, action: Action, place: Place) -> int:
        if action in (Action.READ, Action.PACK, Action.A_TIMES_SECRET):
            return 0
        return SIDE * (self._n if action is Action.DECRYPT or place in _LARGE else SIDE)

    def answer(self, product: Callable[..., list[int]], steps: Any) -> Ports:  # noqa: ANN401
        """`product` takes the rows of one matrix, the columns of another, and what to add."""
        n, lanes, lattice = self._n, self._lanes, self._lattice
        secret = rows_of(as_entries(steps[0]["secrets"], lanes), n)
        sums, words, packed = dict[Place, Sequence[int]](), list[int](), list[int]()
        for order, matrices in zip(steps[1::2], steps[2::2], strict=True):
            action, place = order["job"][0].values()
            given = as_entries(matrices.get("i", ()), lanes)
            given += plain_model.unpacked(lattice, joined(matrices.get("packed_i", ()), 2 * lanes))
            a = rows_of(untiled(matrices["a"], n, self._tile), n) if "a" in matrices else []
            match action:
                case Action.SET:
                    sums[place] = given
                case Action.ADD | Action.SUBTRACT:
                    sums[place] = list(
                        map(add if action is Action.ADD else sub, sums[place], given)
                    )
                case Action.READ:
                    words += as_words(sums[place], lanes)
                case Action.PACK:
                    packed += cut(plain_model.packed(lattice, sums[place]), 2 * lanes)
                case Action.SECRET_TIMES_A:
                    for target, factor in (place, a), (Place.CORNER, rows_of(given, SIDE)):
                        sums[target] = product(
                            secret, list(zip(*factor, strict=True)), sums[target]
                        )
                case Action.A_TIMES_SECRET:
                    sums[place] = product(a, secret, sums[place])
                case _:
                    sums[place] = product(rows_of(given, n), secret, [0] * SIDE**2)
        return {"o": words, "packed_o": packed}


def matrix(lattice: Lattice, profile: Profile) -> Block:
    jobs, squares = _MatrixJobs(lattice, profile), (Place.SQUARE, Place.OTHER_SQUARE)
    both, key = (Place.WIDE, Place.CORNER), (Action.SET, Action.A_TIMES_SECRET)
    products = [(Action.SET, place) for place in both]
    products += [(Action.ADD, Place.CORNER), (Action.SECRET_TIMES_A, Place.WIDE)]
    rare = {
        "an encapsulation's products": jobs.source(*products, *((Action.READ, x) for x in both)),
        "a decapsulation's products": jobs.source(
            *((Action.DECRYPT, place) for place in squares),
            (Action.SUBTRACT, Place.SQUARE),
            (Action.ADD, Place.OTHER_SQUARE),
            *((Action.READ, place) for place in squares),
        ),
        "a packed ciphertext": jobs.source(*products, *((Action.PACK, x) for x in both)),
        "a packed key": jobs.source(*((action, Place.TALL) for action in (*key, Action.PACK))),
    }
    return Block(
        partial(Matrix, lattice, profile.tile(lattice), masked=profile.masked),
        jobs.source(*((action, Place.TALL) for action in (*key, Action.READ)), packed=0),
        partial(jobs.answer, plain_model.product),
        rare,
        public=["job", "a"],
        reference=lambda steps: jobs.answer(_sage("matrix").product, steps),
    )
