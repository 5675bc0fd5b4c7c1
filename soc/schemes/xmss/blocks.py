"""A `Block` of each core that works alone, and of the whole engine."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from litepqc.cores.hashes.sha256 import BLOCK_BYTES, Mark
from litepqc.cores.hashes.sha256_stream import Sha256
from litepqc.cores.sim.block import Block, Ports, Source
from litepqc.cores.sim.commands import Buffers
from litepqc.cores.sim.ports import Word
from litepqc.cores.xmss.blocks import Chain, Leaf
from litepqc.cores.xmss.interface import MemoryMap, Operation, key_and_tree_bytes
from litepqc.cores.xmss.params import CHAINS, NODE_BYTES, SEED_BYTES, STEPS, ParameterSet
from litepqc.cores.xmss.profiles import Profile
from litepqc.cores.xmss.scheme import SCRATCH_BYTES, check_trees_fit
from litepqc.cores.xmss.trees import TREE
from litepqc.sage_ref.xmss.trees import Tree
from litepqc.soc.schemes.xmss.one_leaf_key import SEED, one_leaf
from litepqc.soc.sim.engine_block import Command, Expect, Step, Store, engine_block


def sha256() -> Block:
    def messages(*each: tuple[int, int, Mark]) -> Source:
        """For each, whether it goes on from the saved state, its length, and how it is closed."""
        return lambda random: {
            "start": [resumed for resumed, _, _ in each],
            "i": [
                word
                for _, size, mark in each
                for word in (*random.randbytes(size), {"mark": mark, "data": random.getrandbits(8)})
            ],
        }

    def model(given: Any) -> Ports:  # noqa: ANN401
        words, saved, digests = iter(given["i"]), b"", b""
        for resumed in given["start"]:
            message = saved if resumed else b""
            word: Any = next(words)
            while isinstance(word, int):
                message, word = message + bytes([word]), next(words)
            if word["mark"] is Mark.PAUSE:
                saved = message
            else:
                digests += hashlib.sha256(message).digest()
        return {"o": digests}

    save, resume = (0, BLOCK_BYTES, Mark.PAUSE), (1, NODE_BYTES, Mark.END)
    rare = {f"{size} bytes": messages((0, size, Mark.END)) for size in (0, 55, 56, 63, 64, 200)}
    rare["a state that is used twice"] = messages(save, resume, (0, 3, Mark.END), resume)
    rare["a state that is saved again"] = messages(save, (1, 2 * BLOCK_BYTES, Mark.PAUSE), resume)
    return Block(Sha256, messages(save, resume), model, rare)


def _any_place(random: Random) -> dict[str, int]:
    return {name: random.getrandbits(field.width) for name, field in TREE}


def _last_place(params: ParameterSet) -> dict[str, int]:
    """The last leaf of the lowest layer."""
    tree, leaf = divmod(2**params.height - 1, 2**params.tree_height)
    return {"layer": 0, "tree": tree, "leaf": leaf}


def _node(octets: Iterator[int]) -> bytes:
    return bytes(islice(octets, NODE_BYTES))


def chain(params: ParameterSet) -> Block:
    def given(random: Random, jobs: Sequence[dict[str, int]]) -> Ports:
        seeds = random.randbytes(NODE_BYTES * sum(job["reseed"] for job in jobs))
        return {"job": jobs, "seed": seeds, "i": random.randbytes(NODE_BYTES * len(jobs))}

    def short(*each: tuple[int, int]) -> Source:
        """A job at any place, for each pair of whether it reseeds, and how many steps it takes."""

        def job(random: Random, reseed: int, steps: int) -> dict[str, int]:
            start = random.choice([0, STEPS - steps, random.randint(0, STEPS - steps)])
            ends = {"chain": random.randrange(CHAINS), "start": start, "stop": start + steps}
            return {"reseed": reseed, **_any_place(random), **ends}

        return lambda random: given(random, [job(random, *pair) for pair in each])

    def model(inputs: Any) -> Ports:  # noqa: ANN401
        seeds, nodes, seed, ends = iter(inputs["seed"]), iter(inputs["i"]), b"", b""
        for job in inputs["job"]:
            seed = _node(seeds) if job["reseed"] else seed
            tree, steps = Tree(seed, job["layer"], job["tree"]), range(job["start"], job["stop"])
            ends += tree.chain(_node(nodes), job["leaf"], job["chain"], steps)
        return {"o": ends}

    whole = {"reseed": 1, **_last_place(params), "chain": CHAINS - 1, "start": 0, "stop": STEPS}
    rare = {
        "no step": short((1, 0)),
        "a saved state": short((1, 1), (0, 1)),
        "two steps anywhere": short((1, 2)),
    }
    return Block(Chain, lambda random: given(random, [whole]), model, rare, public=["job"])


def leaf(params: ParameterSet, profile: Profile) -> Block:
    def given(random: Random, *jobs: Word) -> Ports:
        return {"job": jobs, "seeds": random.randbytes(2 * NODE_BYTES)}

    def model(inputs: Any) -> Ports:  # noqa: ANN401
        secret, public = bytes(inputs["seeds"][:NODE_BYTES]), bytes(inputs["seeds"][NODE_BYTES:])
        trees = ((Tree(public, job["layer"], job["tree"]), job["leaf"]) for job in inputs["job"])
        return {"o": b"".join(tree.leaf(secret, number) for tree, number in trees)}

    return Block(
        partial(Leaf, profile.lanes),
        lambda random: given(random, {"reseed": 1, **_last_place(params)}),
        model,
        {"saved states": lambda r: given(r, *({"reseed": k, **_any_place(r)} for k in (1, 0)))},
        public=["job"],
    )


def engine(params: ParameterSet, profile: Profile) -> Block:
    """It signs with the first leaf of a key, and verifies that. Its secret is the key pair."""
    check_trees_fit(params)
    places = Buffers.of_sizes(key_and_tree_bytes(params), SCRATCH_BYTES, SCRATCH_BYTES)

    def script(secret: bytes, _sage: bool) -> list[Step]:
        known, message = one_leaf(params, secret[:SEED_BYTES]), {"length": len(SEED)}
        return [
            Store(places.input, known.secret_key),
            Store(places.public_key, known.public_key),
            Command(Operation.LOAD_KEY, "load"),
            Store(places.input, SEED, "public"),
            Command(Operation.SIGN, "sign", True, message),
            Expect(places.output, known.signature),
            Command(Operation.VERIFY, "verify", fields=message),
        ]

    memory = MemoryMap(params, profile, places.end)
    return engine_block(
        memory, places, {}, script, lambda r: r.randbytes(SEED_BYTES), with_sage=False
    )
