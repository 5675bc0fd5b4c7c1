"""Times the `pqcrypto` package on this machine, as a yardstick."""

from collections.abc import Callable
from importlib import import_module
from statistics import fmean, median
from time import thread_time
from typing import Any

from litepqc.cores.scheme import AnySet
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.errors import Error

_KEYS = 8


def time_pqcrypto(params: AnySet) -> Design | None:
    """None if it is not installed, or lacks the set."""
    try:
        kem = import_module(f"pqcrypto.kem.{params.name.replace('mceliece', 'mceliece_')}")
    except ImportError:
        return None
    times: dict[str, list[float]] = {"keygen": [], "encap": [], "decap": []}

    def timed(name: str, operation: Callable[..., Any], *arguments: bytes) -> Any:  # noqa: ANN401
        start = thread_time()  # Other work on the machine must not count against it.
        result = operation(*arguments)
        times[name].append(thread_time() - start)
        return result

    for _ in range(_KEYS):
        public_key, secret_key = timed("keygen", kem.keygen)
        ciphertext, secret = timed("encap", kem.encaps, public_key)
        if timed("decap", kem.decaps, secret_key, ciphertext) != secret:
            raise Error("pqcrypto fails its own round trip, so no figure is reported")

    seconds = {name: median(each) for name, each in times.items()}
    seconds["keygen"] = fmean(times["keygen"])  # Retries are part of its cost.
    shown = ", ".join(f"{1e3 * each:.3g}" for each in seconds.values())
    caveat = (
        f"software, timed just now over {_KEYS} keys ({shown} ms); against our mean per key, and "
        "our key loading plus decapsulation"
    )
    return Design("pqcrypto, this machine", params.code_name, caveat, seconds=seconds)
