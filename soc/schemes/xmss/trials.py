"""A trial of each core that works alone, on inputs that are drawn from `random`."""

import hashlib
from collections.abc import Callable
from functools import cache
from random import Random

from litepqc.cores.hashes.sha256 import BLOCK_BYTES
from litepqc.cores.sim.feed import Feed
from litepqc.cores.sim.trial import Trial
from litepqc.cores.xmss.params import CHAINS, NODE_BYTES, STEPS, ParameterSet
from litepqc.cores.xmss.profiles import Profile
from litepqc.cores.xmss.sim import blocks
from litepqc.sage_ref.xmss.trees import Tree


def _trial(feed: Feed[bytes], model: Callable[[], bytes]) -> Trial:
    model = cache(model)
    return Trial(feed, lambda: {"o": model()}, model)


def _place(params: ParameterSet) -> dict[str, int]:
    """The last leaf of the lowest layer."""
    tree, leaf = divmod(2**params.height - 1, 2**params.tree_height)
    return {"layer": 0, "tree": tree, "leaf": leaf}


def sha256(random: Random, _params: ParameterSet, _profile: Profile) -> Trial:
    """A block whose state is saved, and then an address's worth of bytes, as in XMSS's PRF."""
    prefix, rest = random.randbytes(BLOCK_BYTES), random.randbytes(NODE_BYTES)
    return _trial(blocks.sha256([rest], prefix), lambda: hashlib.sha256(prefix + rest).digest())


def chain(random: Random, params: ParameterSet, _profile: Profile) -> Trial:
    seed, node = random.randbytes(NODE_BYTES), random.randbytes(NODE_BYTES)
    place, number, steps = _place(params), CHAINS - 1, range(STEPS)
    return _trial(
        blocks.chain(seed, place, number, node, steps),
        lambda: Tree(seed, place["layer"], place["tree"]).chain(node, place["leaf"], number, steps),
    )


def leaf(random: Random, params: ParameterSet, profile: Profile) -> Trial:
    secret, seed, place = random.randbytes(NODE_BYTES), random.randbytes(NODE_BYTES), _place(params)
    return _trial(
        blocks.leaf(secret, seed, place, profile.lanes),
        lambda: Tree(seed, place["layer"], place["tree"]).leaf(secret, place["leaf"]),
    )


TRIALS: dict[str, Callable[[Random, ParameterSet, Profile], Trial]] = {
    each.__name__: each for each in (sha256, chain, leaf)
}
