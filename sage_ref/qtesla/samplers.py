"""Each polynomial that is drawn: from a stream of bytes, and the calls that give that stream."""

from collections.abc import Iterable, Iterator
from itertools import count, islice

from litepqc.cores.qtesla.params import (
    CALLS,
    CHALLENGE_BYTES,
    LATER_MATRIX_BYTES,
    ParameterSet,
    gauss_thresholds,
)
from litepqc.sage_ref.cshake import cshake
from litepqc.sage_ref.qtesla.packing import unpack

_RATE_128 = 168


def calls(rate: int, seed: bytes, first: int, size: int, later_size: int) -> Iterator[bytes]:
    for number in count(first):
        customisation = (number % 2**16).to_bytes(2, "little")
        yield cshake(rate, seed, customisation, size if number == first else later_size)


def matrix_calls(params: ParameterSet, seed: bytes) -> Iterator[bytes]:
    return calls(_RATE_128, seed, 0, _RATE_128 * params.matrix_blocks, LATER_MATRIX_BYTES)


def matrix(params: ParameterSet, outputs: Iterable[bytes]) -> list[list[int]]:
    """The transform of each a."""
    numbers = (word % 2**params.q_bits for each in outputs for word in unpack(each, 32))
    kept = (number for number in numbers if number < params.q)
    return [[*islice(kept, params.n)] for _ in range(params.k)]


def noise(params: ParameterSet, seed: bytes, draw: int) -> list[int]:
    size = params.gauss_call_bytes
    outputs = calls(params.rate_bytes, seed, CALLS * draw, size, size)
    return [*islice((sample for each in outputs for sample in gauss(params, each)), params.n)]


def gauss(params: ParameterSet, octets: bytes) -> list[int]:
    words, thresholds, samples = unpack(octets, 32), gauss_thresholds(params), list[int]()
    for start in range(0, len(words), params.sample_words):
        own = words[start : start + params.sample_words]
        number = sum(word % 2**31 << 31 * k for k, word in enumerate(reversed(own)))
        samples.append((-1) ** (own[0] >> 31) * sum(each <= number for each in thresholds))
    return samples


def mask_calls(params: ParameterSet, seed: bytes, attempt: int) -> Iterator[bytes]:
    return calls(params.rate_bytes, seed, CALLS * attempt, 3 * params.n, params.rate_bytes)


def mask(params: ParameterSet, outputs: Iterable[bytes]) -> list[int]:
    """y."""
    triples = (triple for each in outputs for triple in unpack(each, 24))
    numbers = (triple % 2**params.z_bits - params.largest_y for triple in triples)
    return [*islice((number for number in numbers if number <= params.largest_y), params.n)]


def challenge_calls(digest: bytes) -> Iterator[bytes]:
    return calls(_RATE_128, digest, 0, CHALLENGE_BYTES, CHALLENGE_BYTES)


def challenge(params: ParameterSet, outputs: Iterable[bytes]) -> list[int]:
    """c."""
    triples = (each[k : k + 3] for each in outputs for k in range(0, len(each), 3))
    signs: dict[int, int] = {}
    while len(signs) < params.weight:
        triple = next(triples)
        signs.setdefault(int.from_bytes(triple[:2], "big") % params.n, (-1) ** triple[2])
    return [signs.get(position, 0) for position in range(params.n)]
