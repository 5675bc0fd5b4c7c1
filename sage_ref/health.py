"""The health tests of NIST SP 800-90B, section 4.4, on a whole list of binary samples."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from litepqc.sage_ref.sagemath import sage

WINDOW = 1024


@cache
def cutoffs(min_entropy: float, false_alarm_bits: int) -> tuple[int, int]:
    """The repetition-count cutoff, and the adaptive-proportion one: 1 + CRITBINOM(W, p, 1 − α)."""
    reals = sage.RealField(200)
    p, alpha = 2 ** -reals(min_entropy), reals(2) ** -false_alarm_bits
    chances = [sage.binomial(WINDOW, k) * p**k * (1 - p) ** (WINDOW - k) for k in range(WINDOW + 1)]
    critical = next(k for k in range(WINDOW + 1) if sum(chances[: k + 1]) >= 1 - alpha)
    return 1 + math.ceil(false_alarm_bits / Fraction(str(min_entropy))), 1 + critical


def first_failure(samples: Sequence[int], repetition: int, proportion: int) -> int | None:
    """The index of the sample at which a test with these cutoffs first trips, if any does."""
    for index, sample in enumerate(samples):
        window = samples[index - index % WINDOW : index + 1]
        run = samples[max(0, index + 1 - repetition) : index + 1]
        if run.count(sample) == repetition or window.count(window[0]) == proportion:
            return index
    return None
