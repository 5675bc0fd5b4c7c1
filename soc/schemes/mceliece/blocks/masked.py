"""Blocks of the masked cores."""

from functools import partial
from typing import Any

from litepqc.cores.mceliece.field import gf
from litepqc.cores.mceliece.masked.decoder import MaskedDecoder
from litepqc.cores.mceliece.params import Code
from litepqc.cores.sim.block import Block, Inputs, Ports, Source
from litepqc.soc.schemes.mceliece import plain_model
from litepqc.soc.schemes.mceliece.blocks.keys import decodings
from litepqc.soc.sim import masked_blocks


def multiplier(field: gf.Field) -> Block:
    return masked_blocks.multiplier(
        field.m, lambda m, a, b: gf.product(m, field, a, b), field.multiply
    )


def decoder(code: Code, lanes: int) -> Block:
    """It has the plain decryptor's cases, but for a key that no key generation gives."""
    field, (usual, rare) = code.field, decodings(code)
    del rare["a key whose g has a root"]

    def with_tables(source: Source, random: Any) -> Inputs:  # noqa: ANN401
        given: Any = source(random)
        alphas = plain_model.support(code, given["ordering"])
        values = plain_model.values(field, given["goppa"][::-1], alphas[: code.mt])
        scales = plain_model.inverter(field, plain_model.multiplier(field, values, values))
        return [{"key": alphas + scales}, {"i": given["i"][: code.syndrome_bytes]}]

    def answer(steps: Any) -> Ports:  # noqa: ANN401
        alphas, scales = steps[0]["key"][: code.n], steps[0]["key"][code.n :]
        word = int.from_bytes(bytes(steps[1]["i"]), "little")
        terms = [scale * (word >> k & 1) for k, scale in enumerate(scales)]
        sums = plain_model.power_sums(field, alphas[: code.mt], terms, 2 * code.t)
        locator = plain_model.values(field, plain_model.berlekamp_massey(field, sums), alphas)
        error = [int(not value) for value in locator] + [0] * (-code.n % 8)
        is_found = sum(error) == code.t == plain_model.recurrence(field, sums)[1]
        return {"o": error if is_found else [None] * len(error), "verdict": [is_found]}

    return Block(
        inputs=partial(with_tables, usual),
        model=answer,
        rare={name: partial(with_tables, source) for name, source in rare.items()},
        public=["i"],
        restart="rst",
        **masked_blocks.unmasked(partial(MaskedDecoder, code, lanes)),
    )
