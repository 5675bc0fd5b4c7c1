"""Refuses a KEM's key that would give a wrong secret, or give a secret away.

An engine makes only its standard's checks. These are plain Python, and are not constant-time.
"""

import time

from litepqc.cores.scheme import KemSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.schemes import kem_of, matching

_WORD = 4
_BLANK_BYTES = 16  # In a real key, so many repeat one word with a chance of 2^−96 at each place.


def check_allowed(kind: FileKind, key: bytes, params: KemSet) -> None:
    """The part of either check that the engine makes too, so that nobody can leave it out."""
    if not matching.is_seed(key, params) and (reason := kem_of(params).refusal(kind, key, params)):
        raise InputError(f"the {kind} is damaged, or is not for {params.name}: {reason}")


def check_public_key(key: bytes, params: KemSet) -> None:
    """Other damage cannot be seen, since a real key looks like random bytes."""
    check_allowed(FileKind.PUBLIC_KEY, key, params)
    if not kem_of(params).has_random_bytes(params):
        return
    changes = int.from_bytes(key[_WORD:]) ^ int.from_bytes(key[:-_WORD])
    start = changes.to_bytes(len(key) - _WORD).find(bytes(_BLANK_BYTES - _WORD))
    if start >= 0:
        raise InputError(
            f"the public key is damaged: it is blank from byte {start:,}, which no real key is"
        )


def check_secret_key(key: bytes, params: KemSet) -> float:
    """Returns the seconds that it took. Any bytes are a sound seed."""
    began = time.perf_counter()
    check_allowed(FileKind.SECRET_KEY, key, params)
    if not matching.is_seed(key, params) and (flaw := kem_of(params).flaw(key, params)):
        raise InputError(f"the secret key is damaged, or is not for {params.name}: {flaw}")
    return time.perf_counter() - began
