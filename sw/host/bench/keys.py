"""The cycles that a key takes, from those of an attempt and the chance that it succeeds."""

import math
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True)
class KeyCost:
    """Cycles of the successful `attempt`, and of each of the `failures` that were seen."""

    attempt: int
    failures: list[int]
    success_probability: float

    @property
    def failure(self) -> int:
        return round(fmean(self.failures or [0]))

    @property
    def mean(self) -> int:
        return self.attempt + round((1 / self.success_probability - 1) * self.failure)

    @property
    def percentile_99(self) -> int:
        if self.success_probability == 1:
            return self.attempt
        attempts = math.ceil(math.log(0.01, 1 - self.success_probability))
        return self.attempt + (attempts - 1) * self.failure
