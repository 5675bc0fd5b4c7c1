"""Work for a `Recorder`, which differs from run to run only in a secret."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from random import Random

from litepqc.soc.sim.switching import Job, Outcome, Recorder


@dataclass(frozen=True)
class Secret:
    """The bytes that differ from trace to trace, and the `jobs` that make one trace of them."""

    data: bytes
    jobs: list[Job]


class Experiment:
    """A `recorder`, and the secrets to run on it after the jobs of the `prelude`."""

    recorder: Recorder
    prelude: tuple[Job, ...] = ()

    def draw(self, random: Random, count: int) -> list[Secret]:
        raise NotImplementedError

    def fixed(self) -> Secret:
        return self.draw(Random("fixed"), 1)[0]

    def check(self, outcomes: list[Outcome]) -> None:
        """Raises a `BuildError` if some of these show that the core has gone wrong."""

    def run(self, secrets: list[Secret]) -> Iterator[list[Outcome]]:
        """The outcomes of each one's jobs."""
        jobs = [*self.prelude, *chain.from_iterable(secret.jobs for secret in secrets)]
        self.check(outcomes := self.recorder.run(jobs))
        rest = iter(outcomes[len(self.prelude) :])
        return ([next(rest) for _ in secret.jobs] for secret in secrets)
