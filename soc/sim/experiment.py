"""Work for a `Recorder`, which differs from run to run only in a secret."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import Any

from litepqc.cores.common.bits import ceil_div, joined
from litepqc.cores.sim.feed import Feed
from litepqc.soc.sim.switching import Job, Outcome, Recorder
from litepqc.soc.toolchain.cache import Announce


@dataclass(frozen=True)
class Secret:
    """The bytes that differ from trace to trace, and the `jobs` that make one trace of them."""

    data: bytes
    jobs: list[Job]


class Experiment:
    """A `recorder`, and the secrets to run on it."""

    recorder: Recorder

    def prelude(self, random: Random) -> list[Job]:
        """The jobs with which each simulation begins."""
        return []

    def draw(self, random: Random, count: int) -> list[Secret]:
        raise NotImplementedError

    def fixed(self) -> Secret:
        return self.draw(Random("fixed"), 1)[0]

    def check(self, outcomes: list[Outcome]) -> None:
        """Raises a `BuildError` if some of these show that the core has gone wrong."""

    def run(self, secrets: list[Secret], seed: int = 0) -> Iterator[list[Outcome]]:
        """The outcomes of each one's jobs. The `seed` is for the prelude."""
        prelude = self.prelude(Random(f"prelude {seed}"))
        jobs = [*prelude, *chain.from_iterable(secret.jobs for secret in secrets)]
        self.check(outcomes := self.recorder.run(jobs))
        rest = iter(outcomes[len(prelude) :])
        return ([next(rest) for _ in secret.jobs] for secret in secrets)


class FeedExperiment(Experiment):
    """The secret is all that `feed` draws for a core, but for a port that is named `public`."""

    def __init__(self, feed: Callable[[Random], Feed[Any]], progress: Announce) -> None:
        self._feed, self.recorder = feed, Recorder(feed(Random(0)).core, progress)

    def draw(self, random: Random, count: int) -> list[Secret]:
        return [self._secret(self._feed(random)) for _ in range(count)]

    def _secret(self, feed: Feed[Any]) -> Secret:
        octets = (
            joined(feed.inputs.get(name, ()), ceil_div(width, 8))
            for name, width in self.recorder.inputs.items()
            if name != "public"
        )
        job = Job(feed.inputs, feed.counts, feed.verdict, reset=True, record=True)
        return Secret(b"".join(octets), [job])
