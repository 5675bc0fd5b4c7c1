"""The chain and the leaf alone, with one job after another."""

from random import Random

import pytest

from litepqc.cores.sim.feed import Feed, pack
from litepqc.cores.xmss.blocks import Chain, Leaf
from litepqc.sage_ref.xmss.trees import Tree
from litepqc.soc.sim.switching import Job, Recorder
from litepqc.soc.toolchain.cache import silent

PLACES = [
    {"layer": 11, "tree": 2**55 - 2, "leaf": 2**20 - 3},
    {"layer": 0, "tree": 0, "leaf": 1},
    {"layer": 1, "tree": 5, "leaf": 0},
]
SEEDS = [Random(k).randbytes(32) for k in range(4)]


def test_a_chain_keeps_its_saved_state_until_it_is_reseeded():
    core, node, jobs, expected = Chain(), SEEDS[3], [], b""
    cases = [(1, 0, 66, range(13, 15)), (0, 0, 0, range(7, 7)), (1, 1, 5, range(1))]
    for place, (reseed, seed, chain, steps) in zip(PLACES, cases, strict=True):
        ends = {"start": steps.start, "stop": steps.stop}
        jobs.append(pack(core.job, reseed=reseed, **place, chain=chain, **ends))
        tree = Tree(SEEDS[seed], place["layer"], place["tree"])
        expected += tree.chain(node, place["leaf"], chain, steps)
    jobs.append(jobs[-1] & ~1)
    inputs = {"job": jobs, "seed": SEEDS[0] + SEEDS[1], "i": 4 * node}
    feed = Feed(core, inputs, {"o": 4 * 32}, lambda words: bytes(words["o"]))
    assert feed.run(stall=0.2).value == expected + expected[-32:]


@pytest.mark.parametrize("lanes", [3, pytest.param(67, marks=pytest.mark.slow)])
def test_a_leaf_keeps_its_saved_states_until_it_is_reseeded(lanes):
    core, jobs, expected = Leaf(lanes), [], []
    for place, (reseed, k) in zip(PLACES, [(1, 0), (0, 0), (1, 2)], strict=True):
        seeds = SEEDS[k] + SEEDS[k + 1] if reseed else b""
        inputs = {"job": [pack(core.job, reseed=reseed, **place)], "seeds": seeds}
        jobs.append(Job(inputs, {"o": 32}, reset=not jobs))
        tree = Tree(SEEDS[k + 1], place["layer"], place["tree"])
        expected.append(tree.leaf(SEEDS[k], place["leaf"]))
    assert [bytes(each.words["o"]) for each in Recorder(core, silent).run(jobs)] == expected
