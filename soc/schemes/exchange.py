"""What a KEM's plain model makes of a seed and an encapsulation's random bytes."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol


class Exchange(NamedTuple):
    public_key: bytes
    secret_key: bytes
    ciphertext: bytes
    shared_secret: bytes


class KemModel(Protocol):
    """A module with the three operations. Each takes the parameter set first."""

    keygen: Callable[[Any, bytes], tuple[bytes, bytes]]
    encapsulate: Callable[[Any, bytes, bytes], tuple[bytes, bytes]]
    decapsulate: Callable[[Any, bytes, bytes], bytes]


def exchange(model: KemModel, params: object, seed: bytes, random: bytes) -> Exchange:
    public_key, secret_key = model.keygen(params, seed)
    return Exchange(public_key, secret_key, *model.encapsulate(params, public_key, random))
