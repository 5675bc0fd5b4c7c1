"""What a code's sizes alone rule out."""

import math

from litepqc.cores.mceliece.params import ParameterSet
from litepqc.sw.host.errors import InputError

_MOST_DRAWS = 4096  # On average. The engine cannot be stopped while it draws.


def check_drawable(params: ParameterSet) -> None:
    """Raises an `InputError` if encapsulation would take too long to draw its error vector."""
    code = params.code
    if math.prod(1 - k / code.n for k in range(code.t)) < 1 / _MOST_DRAWS:
        raise InputError(
            f"{params.name} cannot encapsulate: {code.t} random positions almost never all differ. "
            "`encrypt` takes an error vector of your own"
        )
