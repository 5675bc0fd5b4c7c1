"""A `Block` of each core that works alone."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from hashlib import shake_128
from random import Random
from typing import Any

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.mlkem.matrix import LoneMatrix
from litepqc.cores.mlkem.noise import Binomial
from litepqc.cores.mlkem.packing import Decoder, Encoder
from litepqc.cores.mlkem.params import COEFFICIENT_BITS, SEED_BYTES, N, ParameterSet, Q
from litepqc.cores.mlkem.polynomials import RING
from litepqc.cores.mlkem.products import Products
from litepqc.cores.mlkem.profiles import Profile
from litepqc.cores.sim.block import Block, Ports, Source
from litepqc.soc.schemes.mlkem import plain_model
from litepqc.soc.sim import ntt_blocks
from litepqc.soc.sim.lab import with_models
from litepqc.soc.sim.ntt_blocks import in_words

_EXTREMES = 0, 1, Q - 1


def _with_models(answer: Callable[[Any, Any], Ports], module: str) -> dict[str, Any]:
    return with_models(answer, plain_model, f"litepqc.sage_ref.mlkem.{module}")


def _numbers(words: Iterable[Sequence[int]]) -> list[int]:
    return [number for word in words for number in word]


def transform(_: ParameterSet, profile: Profile) -> Block:
    models = plain_model.transform, plain_model.inverse_transform
    return ntt_blocks.transform(RING, profile.lanes, *models)


def sampler(params: ParameterSet, profile: Profile) -> Block:
    lanes, size = profile.lanes, N * params.noise // 4

    def answer(model: Any, given: Any) -> Ports:  # noqa: ANN401
        numbers = model.noise(joined(given["i"], lanes), params.noise)
        return {"o": in_words([number % Q for number in numbers], lanes)}

    return Block(
        partial(Binomial, params.noise, lanes),
        lambda random: {"i": cut(random.randbytes(size), lanes)},
        **_with_models(answer, "sampler"),
    )


def blocks_needed(seed: bytes, row: int, column: int) -> int:
    """Of SHAKE128, for that entry of the matrix. It is never less than the usual three."""
    octets = shake_128(seed + bytes([column, row])).digest(6 * 168)
    places = (k for k, x in enumerate(plain_model.unpack(octets, COEFFICIENT_BITS)) if x < Q)
    return [*places][N - 1] // 112 + 1


def matrix(params: ParameterSet, profile: Profile) -> Block:
    lanes, places = profile.lanes, range(params.rank)

    def source(transposed: int, unlucky: int | None = None) -> Source:
        def inputs(random: Random) -> list[Ports]:
            seed = random.randbytes(SEED_BYTES)
            while unlucky is not None and blocks_needed(seed, unlucky, unlucky) == 3:
                seed = random.randbytes(SEED_BYTES)
            return [{"i": cut(seed, lanes)}, {"job": [transposed]}]

        return inputs

    def answer(model: Any, steps: Any) -> Ports:  # noqa: ANN401
        seed, order = joined(steps[0]["i"], lanes), -1 if steps[1]["job"][0] else 1
        entries = (model.uniform(seed, *(i, j)[::order]) for i in places for j in places)
        return {"o": in_words(_numbers(entries), lanes)}

    return Block(
        partial(LoneMatrix, params.rank, lanes),
        source(0),
        rare={
            "the transpose": source(1),
            "a first entry that needs a fourth block": source(0, 0),
            "a last entry that needs a fourth block": source(1, params.rank - 1),
        },
        public=["i", "job"],
        restart="rst",
        **_with_models(answer, "sampler"),
    )


def products(params: ParameterSet, profile: Profile) -> Block:
    lanes, count = profile.lanes, params.rank * N

    def source(rows: int, entries: Sequence[int], own: Sequence[int] = range(Q)) -> Source:
        return lambda random: {
            "job": [rows],
            "vector": in_words(random.choices(own, k=count), lanes),
            "i": in_words(random.choices(entries, k=rows * count), lanes),
        }

    def answer(model: Any, given: Any) -> Ports:  # noqa: ANN401
        vector, entries = (in_words(_numbers(given[port]), N) for port in ("vector", "i"))
        rows = in_words(entries, params.rank)
        return {"o": in_words(_numbers(model.dot(row, vector) for row in rows), lanes)}

    return Block(
        partial(Products, params.rank, lanes),
        source(params.rank, range(Q)),
        rare={
            "one more row": source(params.rank + 1, range(Q)),
            "the least and the greatest": source(1, [*_EXTREMES, Q, 4095], _EXTREMES),
        },
        public=["job", "i"],
        **_with_models(answer, "kem"),
    )


def _widths(params: ParameterSet) -> tuple[int, ...]:
    return COEFFICIENT_BITS, params.u_bits, params.v_bits, 1


def encoder(params: ParameterSet, profile: Profile) -> Block:
    lanes, widths = profile.lanes, _widths(params)

    def words(form: int, numbers: Sequence[int]) -> list[dict[str, Any]]:
        return [{"coefficients": word, "form": form} for word in in_words(numbers, lanes)]

    def every_residue(form: int) -> Source:
        return lambda r: {"i": words(form, r.sample(range(Q), Q) + [0] * (-Q % N))}

    def answer(model: Any, given: Any) -> Ports:  # noqa: ANN401
        octets = b""
        for polynomial in in_words(given["i"], N // lanes):
            bits = widths[polynomial[0]["form"]]
            numbers = _numbers(word["coefficients"] for word in polynomial)
            is_exact = bits == COEFFICIENT_BITS
            octets += model.pack(numbers if is_exact else model.compress(numbers, bits), bits)
        return {"o": cut(octets, lanes)}

    return Block(
        partial(Encoder, widths, lanes),
        lambda r: {"i": [w for k in range(4) for w in words(k, r.choices(range(Q), k=N))]},
        rare={f"every residue in {bits} bits": every_residue(k) for k, bits in enumerate(widths)},
        **_with_models(answer, "packing"),
    )


def decoder(params: ParameterSet, profile: Profile, form: int = 1) -> Block:
    lanes, bits = profile.lanes, _widths(params)[form]

    def every_number(random: Random) -> Ports:
        numbers = [k % 2**bits for k in range(max(N, 2**bits))]
        return {"i": cut(plain_model.pack(random.sample(numbers, len(numbers)), bits), lanes)}

    def answer(model: Any, given: Any) -> Ports:  # noqa: ANN401
        numbers = model.unpack(joined(given["i"], lanes), bits)
        is_exact = bits == COEFFICIENT_BITS
        return {"o": in_words(numbers if is_exact else model.decompress(numbers, bits), lanes)}

    return Block(
        partial(Decoder, bits, lanes),
        lambda random: {"i": cut(random.randbytes(N * bits // 8), lanes)},
        rare={"every number": every_number},
        **_with_models(answer, "packing"),
    )
