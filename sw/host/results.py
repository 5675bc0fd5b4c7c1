"""What the operations of a `Device` return. Cycles come from the engine's counter."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class KeyPair:
    """It has its `seed` only if that was asked for."""

    public_key: bytes = field(repr=False)
    secret_key: bytes = field(repr=False)
    cycles: int
    attempts: int
    seed: bytes | None = field(default=None, repr=False)


@dataclass(frozen=True)
class PublicKey:
    """A key that has indices has `skipped` those that its seed has already spent."""

    public_key: bytes = field(repr=False)
    cycles: int
    attempts: int
    skipped: int = 0


@dataclass(frozen=True)
class KeptKey:
    """A KEM's key in a device: the name of its set, and its fingerprint if that can be found."""

    params: str
    fingerprint: bytes | None


@dataclass(frozen=True)
class Encapsulation:
    ciphertext: bytes
    shared_secret: bytes = field(repr=False)
    cycles: int
    attempts: int


@dataclass(frozen=True)
class Decapsulation:
    """`check_seconds` is this computer's time for checking a key that the `Device` has not seen."""

    shared_secret: bytes = field(repr=False)
    cycles: int
    load_cycles: int
    check_seconds: float = field(default=0.0, compare=False)


@dataclass(frozen=True)
class Encryption:
    ciphertext: bytes
    cycles: int


@dataclass(frozen=True)
class Decryption:
    error: bytes = field(repr=False)
    cycles: int
    load_cycles: int
    check_seconds: float = field(default=0.0, compare=False)


@dataclass(frozen=True)
class Signature:
    """`left` indices follow `index`. `cycles` leave out the engine's own check of the signature.

    The key has `skipped` so many to reach `index`: for `skip_to`, or as it was behind its record.
    Both `index` and `left` are None for a signer whose keys have no index. Only one that draws
    random bytes counts its `attempts`.
    """

    signature: bytes = field(repr=False)
    index: int | None
    left: int | None
    cycles: int
    check_cycles: int
    load_cycles: int = 0
    attempts: int | None = None
    skipped: int = 0


@dataclass(frozen=True)
class Verification:
    """It is true only if the signature is `valid`."""

    valid: bool
    cycles: int

    def __bool__(self) -> bool:
        return self.valid
