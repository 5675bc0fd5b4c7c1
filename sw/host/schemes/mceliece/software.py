"""Times libmceliece and the `pqcrypto` package on this machine, as yardsticks."""

import ctypes
import math
import platform
import re
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from statistics import fmean, stdev
from time import thread_time  # The time that other work gets must not count against a library.
from timeit import Timer
from typing import Protocol, cast

from litepqc.cores.mceliece.params import PARAMETER_SETS, ParameterSet
from litepqc.sw.host.bench.baselines import Design, by_operation
from litepqc.sw.host.errors import Error
from litepqc.sw.host.tables import cell

HERE = ", this machine"
"""Follows a library's name in that of its design."""

_LIBMCELIECE = "libmceliece.so.1"
_ADVICE = "install libmceliece1 (Debian 13 or later), or build it from https://lib.mceliece.org"
_KEY_SECONDS = 3  # Keys are made for so much processor time,
_LEAST_KEYS = 8  # and until there are so many.


class Kem(Protocol):
    """One set of a library, in the shape that `pqcrypto` gives it."""

    def keygen(self) -> tuple[bytes, bytes]: ...
    def encaps(self, public_key: bytes, /) -> tuple[bytes, bytes]: ...
    def decaps(self, secret_key: bytes, ciphertext: bytes, /) -> bytes: ...


class MissingLibraryError(Error):
    """Its message says how to get the library."""


class Libmceliece:
    """One standard set of the C library. Buffers are made once, so that the calls cost little."""

    def __init__(self, params: ParameterSet) -> None:
        prefix = params.name.replace("mceliece", "mceliece_kem_")
        try:
            library = ctypes.CDLL(_LIBMCELIECE)
            self._keypair, self._enc, self._dec = (
                library[f"{prefix}_{name}"] for name in ("keypair", "enc", "dec")
            )
        except (OSError, AttributeError):
            raise MissingLibraryError(
                f"No libmceliece was found for this set: {_ADVICE}."
            ) from None
        self._public_key = ctypes.create_string_buffer(params.public_key_bytes)
        self._secret_key = ctypes.create_string_buffer(params.secret_key_bytes)
        self._ciphertext = ctypes.create_string_buffer(params.ciphertext_bytes)
        self._sent = ctypes.create_string_buffer(params.shared_secret_bytes)
        self._received = ctypes.create_string_buffer(params.shared_secret_bytes)

    def keygen(self) -> tuple[bytes, bytes]:
        self._keypair(self._public_key, self._secret_key)
        return self._public_key.raw, self._secret_key.raw

    def encaps(self, public_key: bytes) -> tuple[bytes, bytes]:
        self._enc(self._ciphertext, self._sent, public_key)
        return self._ciphertext.raw, self._sent.raw

    def decaps(self, secret_key: bytes, ciphertext: bytes) -> bytes:
        self._dec(self._received, ciphertext, secret_key)
        return self._received.raw


def designs(params: ParameterSet) -> list[Design]:
    """The libraries that have this set, timed now. A missing libmceliece is listed as such."""
    if params.name not in PARAMETER_SETS:
        return []
    try:
        found = [timed("libmceliece", Libmceliece(params), params)]
    except MissingLibraryError as error:
        found = [Design(f"libmceliece{HERE}", params.code_name, str(error), missing=True)]
    with suppress(ImportError):
        module = import_module(f"pqcrypto.kem.{params.name.replace('mceliece', 'mceliece_')}")
        found.append(timed("pqcrypto", cast("Kem", module), params))
    return found


def timed(library: str, kem: Kem, params: ParameterSet) -> Design:
    """Its mean processor time for each call. A key's includes the attempts that fail."""
    keys = _key_times(library, kem)
    public_key, secret_key = kem.keygen()
    ciphertext, _ = kem.encaps(public_key)
    seconds = by_operation(
        fmean(keys),
        _repeated(lambda: kem.encaps(public_key)),
        _repeated(lambda: kem.decaps(secret_key, ciphertext)),
    )
    shown = ", ".join(cell(1e3 * each) for each in seconds.values())
    error, processor = stdev(keys) / math.sqrt(len(keys)) / fmean(keys), _processor()
    caveat = (
        f"software, timed just now on one core of {processor} ({shown} ms); the mean of "
        f"{len(keys)} keys has a standard error of {error:.1%}; against our mean per key, and our "
        "key loading plus decapsulation"
    )
    return Design(library + HERE, params.code_name, caveat, seconds=seconds, processor=processor)


def _key_times(library: str, kem: Kem) -> list[float]:
    """Each key must carry a new secret, since calls that write nothing would also agree."""
    times: list[float] = []
    secrets: set[bytes] = set()
    end = thread_time() + _KEY_SECONDS
    while (start := thread_time()) < end or len(times) < _LEAST_KEYS:
        public_key, secret_key = kem.keygen()
        times.append(thread_time() - start)
        ciphertext, secret = kem.encaps(public_key)
        if kem.decaps(secret_key, ciphertext) != secret or secret in secrets:
            raise Error(f"{library} fails its own round trip, so no figure is reported")
        secrets.add(secret)
    return times


def _repeated(call: Callable[[], object]) -> float:
    """The mean of many calls in a row, so the key is in the cache and the clock costs nothing."""
    calls, seconds = Timer(call, timer=thread_time).autorange()
    return seconds / calls


def _processor() -> str:
    """Linux names no model on Arm, which then goes by its architecture."""
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return re.sub(r"\((R|TM)\)", "", model[1]).strip() if model else platform.machine()
