"""A chain and a leaf as cores of their own, on byte streams. Neither wipes itself."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from amaranth import Module
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.mover import Mover
from litepqc.cores.engine.program import Program
from litepqc.cores.hashes.sha256 import Padder
from litepqc.cores.xmss.conductor import MOST_HEIGHT
from litepqc.cores.xmss.hashing import Domain, Hashing, Number
from litepqc.cores.xmss.nodes import Node
from litepqc.cores.xmss.params import CHAINS, NODE_BYTES, STEPS
from litepqc.cores.xmss.trees import POSITION, TREE, Task, Trees

LEAF_JOB = data.StructLayout({"reseed": 1, **TREE.members})
CHAIN_JOB = data.StructLayout(
    {**LEAF_JOB.members, "chain": range(CHAINS), "start": POSITION, "stop": POSITION}
)

_BYTES = stream.Signature(8)


class _Steps(Program):
    """A program that has `trees` to itself."""

    def __init__(self, m: Module, trees: Trees) -> None:
        super().__init__(m)
        m.submodules.trees = self.trees = trees
        m.submodules.padder = padder = Padder()
        self.mover = Mover(self)
        self.hashing = Hashing(self, self.mover.copy, trees, padder)

    def take_node(self, source: stream.Interface, *sinks: stream.Interface) -> None:
        self.mover.copy(source, *sinks, count=NODE_BYTES)

    @contextmanager
    def serving(self, jobs: stream.Interface, results: stream.Interface) -> Generator[Any]:
        """The steps inside make the RESULT of the job that this yields."""
        with self.loop():
            job = self.receive(jobs)
            self.m.d.comb += [self.trees.tree[name].eq(job[name]) for name in TREE.members]
            yield job
            self.hashing.get(Node.RESULT, results)
        self.mover.finish()
        self.finish()


class Chain(wiring.Component):
    """Steps a node along one chain of a one-time signature, in 272 cycles a step.

    Ports:
        job: The chain's `layer`, `tree`, `leaf` and number, and the positions at which to `start`
            and to `stop`. The first job must `reseed`. Any that does not uses the saved state.
        seed: PUB_SEED, for each job that reseeds.
        i: The node at the start.
        o: The node at the stop.
    """

    job: stream.Interface
    seed: stream.Interface
    i: stream.Interface
    o: stream.Interface

    def __init__(self) -> None:
        job = In(stream.Signature(CHAIN_JOB))
        self.longest_pause = 272 * (STEPS + 1)
        super().__init__({"job": job, "seed": In(_BYTES), "i": In(_BYTES), "o": Out(_BYTES)})

    def elaborate(self, platform: object) -> Module:
        steps = _Steps(m := Module(), trees := Trees(MOST_HEIGHT, 1, [Task.CHAIN]))
        with steps.serving(self.job, self.o) as job:
            with steps.when(job.reseed):
                with steps.hashing.saving_state(Node.PRF_STATE, Domain.PRF) as seed:
                    steps.take_node(self.seed, seed)
            with steps.hashing.putting(Node.RESULT):
                steps.take_node(self.i, trees.bytes_i)
            steps.send(trees.job, task=Task.CHAIN, node=job.chain, start=job.start, stop=job.stop)
        return m


class Leaf(wiring.Component):
    """Makes a leaf's 67 secrets, steps their chains on `lanes` at a time, and joins their ends.

    Ports:
        job: The `layer`, `tree` and `leaf`. The first job must `reseed`. Any that does not uses
            the saved states.
        seeds: SK_SEED and then PUB_SEED, for each job that reseeds.
        o: The leaf.
    """

    job: stream.Interface
    seeds: stream.Interface
    o: stream.Interface

    def __init__(self, lanes: int) -> None:
        self._trees = Trees(MOST_HEIGHT, lanes, [Task.LEAF])
        job = In(stream.Signature(LEAF_JOB))
        self.longest_pause = 272 * (STEPS + 5) * (ceil_div(CHAINS, lanes) + 1)
        super().__init__({"job": job, "seeds": In(_BYTES), "o": Out(_BYTES)})

    def elaborate(self, platform: object) -> Module:
        steps = _Steps(m := Module(), self._trees)
        hashing, public_seed = steps.hashing, Number(m, "public_seed", NODE_BYTES)
        with steps.serving(self.job, self.o) as job:
            with steps.when(job.reseed):
                with hashing.saving_state(Node.SECRET_STATE, Domain.SECRET) as seed:
                    steps.take_node(self.seeds, seed)
                with hashing.saving_state(Node.PRF_STATE, Domain.PRF) as seed:
                    steps.take_node(self.seeds, seed, public_seed.i)
                with hashing.putting(Node.PUBLIC_SEED):
                    steps.take_node(public_seed.o, self._trees.bytes_i)
            hashing.do(Task.LEAF)
        return m
