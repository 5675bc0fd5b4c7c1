"""Key generation, signing and verification."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import shake_128, shake_256
from itertools import chain
from typing import NamedTuple

from litepqc.cores.qtesla.params import (
    HASH_BYTES,
    MOST_ATTEMPTS,
    SEED_BYTES,
    SMALL_BITS,
    ParameterSet,
)
from litepqc.sage_ref.qtesla import packing, samplers
from litepqc.sage_ref.qtesla.packing import centred, pack, unpack
from litepqc.sage_ref.qtesla.rings import Polynomial, ring_of


class Keys(NamedTuple):
    public_key: bytes
    secret_key: bytes
    draws: int


class Signed(NamedTuple):
    signature: bytes
    attempts: int
    skipped: bool
    """Whether any attempt has skipped a candidate for y, and so has taken longer."""


class Model:
    """The scheme for one set, in Sage's ring, or else without `sage`."""

    def __init__(self, params: ParameterSet, *, sage: bool = True) -> None:
        self.params, self._ring = params, ring_of(params, sage=sage)
        self._matrix = lru_cache(maxsize=4)(self._expand)

    def keygen(self, seed: bytes) -> Keys:
        params, draws = self.params, 0
        seeds = self._hash(seed, (params.k + 3) * SEED_BYTES)
        drawn: list[list[int]] = []
        while len(drawn) <= params.k:
            draws += 1
            noise = samplers.noise(params, seeds[len(drawn) * SEED_BYTES :][:SEED_BYTES], draws)
            if packing.largest_sum(noise, params.weight) <= params.bound:
                drawn.append(noise)
        *errors, secret = drawn
        small = b"".join(pack(each, SMALL_BITS) for each in (secret, *errors))
        return Keys(*self.completed(small + seeds[-2 * SEED_BYTES :]), draws)

    def completed(self, start: bytes) -> tuple[bytes, bytes]:
        """Both keys, from the `start` of the secret one, which lacks only its hash."""
        secret, *errors = self._small(start)
        seed = start[-2 * SEED_BYTES : -SEED_BYTES]
        pairs = zip(errors, self._matrix(seed), strict=True)
        public = b"".join(pack(self._plus(e, a, secret), self.params.q_bits) for e, a in pairs)
        return public + seed, start + self._hash(public, HASH_BYTES)

    def sign(self, secret_key: bytes, message: bytes, random: bytes) -> Signed:
        """Raises a `ValueError` if every attempt fails."""
        params, (secret, *errors) = self.params, self._small(secret_key)
        field = {
            name: secret_key[at.start : at.stop] for name, at in params.secret_key_fields.items()
        }
        hashed = self._hash(message, HASH_BYTES)
        seed = self._hash(field["mask_seed"] + random + hashed, SEED_BYTES)
        skipped = False
        for attempt in range(1, MOST_ATTEMPTS + 1):
            first = next(calls := samplers.mask_calls(params, seed, attempt))
            y = samplers.mask(params, chain([first], calls))
            skipped |= len(samplers.mask(params, [first])) < params.n
            commitments = self.commitments(field["matrix_seed"], y)
            digest = self.digest(commitments, hashed + field["hash"])
            c = samplers.challenge(params, samplers.challenge_calls(digest))
            z = [centred(each, params.q) for each in self._plus(y, secret, c)]
            rests = (self._plus(v, e, c, -1) for v, e in zip(commitments, errors, strict=True))
            if packing.is_short(params, z) and all(
                packing.is_well_rounded(params, w) for w in rests
            ):
                return Signed(pack(z, params.z_bits) + digest, attempt, skipped)
        raise ValueError(f"{MOST_ATTEMPTS} attempts have failed")

    def verify(self, public_key: bytes, message: bytes, signature: bytes) -> bool:
        params = self.params
        if (len(public_key), len(signature)) != (params.public_key_bytes, params.signature_bytes):
            return False
        public, seed = public_key[:-SEED_BYTES], public_key[-SEED_BYTES:]
        z = unpack(signature[:-SEED_BYTES], params.z_bits, signed=True)
        c = samplers.challenge(params, samplers.challenge_calls(digest := signature[-SEED_BYTES:]))
        pairs = zip(
            self.commitments(seed, z), self._cut(unpack(public, params.q_bits)), strict=True
        )
        rests = (self._plus(v, t, c, -1) for v, t in pairs)
        hashes = self._hash(message, HASH_BYTES) + self._hash(public, HASH_BYTES)
        return packing.is_short(params, z) and self.digest(rests, hashes) == digest

    def commitments(self, matrix_seed: bytes, y: Polynomial) -> list[list[int]]:
        """Each a·y."""
        return [self._ring.product(a, y) for a in self._matrix(matrix_seed)]

    def digest(self, polynomials: Iterable[Polynomial], hashes: bytes) -> bytes:
        """Of their high parts, and of the `hashes` of the message and of the t."""
        high = b"".join(packing.high_parts(self.params, each) for each in polynomials)
        return self._hash(high + hashes, SEED_BYTES)

    def _hash(self, message: bytes, length: int) -> bytes:
        return (shake_128 if self.params.shake128 else shake_256)(message).digest(length)

    def _expand(self, seed: bytes) -> list[list[int]]:
        transforms = samplers.matrix(self.params, samplers.matrix_calls(self.params, seed))
        return [self._ring.from_transform(each) for each in transforms]

    def _small(self, secret_key: bytes) -> list[list[int]]:
        """s, and then each e."""
        end = self.params.secret_key_fields["e"].stop
        return self._cut(unpack(secret_key[:end], SMALL_BITS, signed=True))

    def _cut(self, numbers: list[int]) -> list[list[int]]:
        return [numbers[k : k + self.params.n] for k in range(0, len(numbers), self.params.n)]

    def _plus(self, term: Polynomial, a: Polynomial, b: Polynomial, sign: int = 1) -> list[int]:
        """`term` ± a·b."""
        pairs = zip(term, self._ring.product(a, b), strict=True)
        return [(x + sign * y) % self.params.q for x, y in pairs]
