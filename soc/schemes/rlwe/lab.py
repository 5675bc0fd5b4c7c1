"""Binary Ring-LWE's cores, by the names that users give."""

from functools import partial
from random import Random
from typing import Any

from litepqc.cores.common.bits import cut
from litepqc.cores.rlwe.decoder import Decoder
from litepqc.cores.rlwe.multiplier import Multiplier
from litepqc.cores.rlwe.params import ParameterSet
from litepqc.cores.rlwe.profiles import COUNTS, Profile
from litepqc.cores.sim.block import Block, Ports, Source
from litepqc.soc.schemes.rlwe import plain_model
from litepqc.soc.sim.kem_block import KemBlocks
from litepqc.soc.sim.lab import ENGINE, Entry, Lab, with_models
from litepqc.soc.sim.ntt_blocks import in_words

_MODELS = "litepqc.sage_ref.rlwe.kem"


def multiplier(params: ParameterSet, profile: Profile, *, whole: bool = True) -> Block:
    n, lanes = params.n, profile.lanes

    def source(b: int | None = None, u: int | None = None) -> Source:
        def inputs(random: Random) -> Ports:
            factor = random.randbytes(n) if u is None else bytes([u]) * n
            words = zip(*(in_words(x, lanes) for x in (factor, random.randbytes(n))), strict=True)
            return {
                "b": [random.getrandbits(n) if b is None else b],
                "i": [{"u": list(u), "v": list(v)} for u, v in words],
            }

        return inputs

    def answer(model: Any, given: Any) -> Ports:  # noqa: ANN401
        u, v = (bytes(each for word in given["i"] for each in word[name]) for name in "uv")
        result = model.multiply_add(u, given["b"][0].to_bytes(n // 8, "little"), v)
        return {"o": cut(result, n if whole else lanes)}

    return Block(
        partial(Multiplier, n, lanes, whole=whole),
        source(),
        rare={
            "the greatest factors": source(2**n - 1, 255),
            "a b of zero": source(0),
            "a b that wraps all but one coefficient": source(2 ** (n - 1)),
        },
        public=["i"],
        **with_models(answer, plain_model, _MODELS),
    )


def decoder(params: ParameterSet, profile: Profile) -> Block:
    n, lanes = params.n, profile.lanes

    def at_the_thresholds(random: Random) -> Ports:
        noise = random.choices((63, 64, 191, 192), k=n)
        noisy = bytes((k + each) % 256 for k, each in enumerate(noise, params.first_offset))
        return {"i": in_words(list(noisy), lanes)}

    def answer(model: Any, given: Any) -> Ports:  # noqa: ANN401
        noisy = bytes(each for word in given["i"] for each in word)
        bits = int.from_bytes(model.decode(params, noisy), "little")
        return {"o": [(bits >> k) % 2**lanes for k in range(0, n, lanes)]}

    return Block(
        partial(Decoder, params, lanes),
        lambda random: {"i": in_words(list(random.randbytes(n)), lanes)},
        rare={"every coefficient next to a threshold": at_the_thresholds},
        **with_models(answer, plain_model, _MODELS),
    )


_WHOLE = KemBlocks(plain_model, _MODELS, tuple(COUNTS))

LAB = Lab(
    toy="BinaryRingLWE-64",
    sweep=("multiplier", "--with lanes=1,2,4"),
    models=_MODELS,
    cores={
        "multiplier": Entry("u·b + v, where b is binary", multiplier, ("lanes",)),
        "decoder": Entry("a message, from its noisy coefficients", decoder, ("lanes",)),
        **_WHOLE.cores,
    },
    operations=_WHOLE.operations,
    is_slow=lambda name, params: name == ENGINE and params.n > 64,
)
