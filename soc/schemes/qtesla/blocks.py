"""A `Block` of each core that works alone."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from random import Random
from typing import Any

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.hashes.cshake import CShake
from litepqc.cores.qtesla.arithmetic import Multiplier
from litepqc.cores.qtesla.challenge import Challenge
from litepqc.cores.qtesla.gauss import Gauss
from litepqc.cores.qtesla.largest_sum import LargestSum
from litepqc.cores.qtesla.packing import Encoder, Form
from litepqc.cores.qtesla.params import CHALLENGE_BYTES, SEED_BYTES, ParameterSet, gauss_thresholds
from litepqc.cores.qtesla.profiles import Profile
from litepqc.cores.qtesla.sieves import Mask, later_mask_bytes
from litepqc.cores.qtesla.sparse import SparseMultiplier
from litepqc.cores.qtesla.words import WORD_BYTES
from litepqc.cores.sim.block import Block, Ports, Source
from litepqc.sage_ref import cshake as cshake_model
from litepqc.sage_ref.qtesla import packing, samplers
from litepqc.sage_ref.qtesla.rings import ring_of
from litepqc.soc.sim.ntt_blocks import in_words

_ANY_BYTE = range(-128, 128)
_MOST_WORDS = 2**12 - 1


def _numbers(words: Sequence[Sequence[int]]) -> list[int]:
    return [number for word in words for number in word]


def cshake(params: ParameterSet, _: Profile) -> Block:
    def source(words: int, number: int | None = None, shake128: bool = params.shake128) -> Source:
        def inputs(random: Random) -> list[Ports]:
            first = random.getrandbits(16) if number is None else number
            job = {"number": first, "shake128": shake128, "words": words, "later_words": 0}
            return [{"seed": cut(random.randbytes(SEED_BYTES), WORD_BYTES)}, {"job": [job]}]

        return inputs

    def answer(keccak: Any, steps: Any) -> Ports:  # noqa: ANN401
        seed, [job] = joined(steps[0]["seed"], WORD_BYTES), steps[1]["job"]
        rate, number = 168 if job["shake128"] else 136, job["number"].to_bytes(2, "little")
        size = WORD_BYTES * job["words"]
        return {"o": cut(cshake_model.cshake(rate, seed, number, size, keccak), WORD_BYTES)}

    return Block(
        partial(CShake, _MOST_WORDS),
        source(16),
        partial(answer, cshake_model.quick_keccak),
        rare={
            "one word": source(1, 2**16 - 1),
            "the other rate, for two blocks": source(22, 0, not params.shake128),
        },
        public=["job"],
        reference=lambda steps: answer(import_module("litepqc.sage_ref.shake").keccak, steps),
    )


def sampler(params: ParameterSet, _: Profile) -> Block:
    size = params.sample_words

    def on_the_borders(random: Random) -> Ports:
        numbers = [each - k for each in gauss_thresholds(params) for k in (0, 1)]
        parts = [
            (number >> 31 * k) % 2**31 | random.getrandbits(1) << 31
            for number in (0, *numbers, 2 ** (31 * size) - 1)
            for k in reversed(range(size))
        ]
        return {"i": cut(joined(parts, 4), WORD_BYTES)}

    return Block(
        partial(Gauss, params),
        lambda random: {"i": cut(random.randbytes(4 * size * params.n), WORD_BYTES)},
        lambda given: {"o": samplers.gauss(params, joined(given["i"], WORD_BYTES))},
        {"both sides of every threshold": on_the_borders},
    )


def largest_sum(params: ParameterSet, _: Profile) -> Block:
    def drawn(random: Random, numbers: Sequence[int] = _ANY_BYTE) -> list[int]:
        return random.choices(numbers, k=params.n)

    def answer(given: Any) -> Ports:  # noqa: ANN401
        return {
            "o": [packing.largest_sum(f, params.weight) for f in in_words(given["i"], params.n)]
        }

    return Block(
        partial(LargestSum, params.n, params.weight),
        lambda random: {"i": drawn(random)},
        answer,
        {
            "rising magnitudes": lambda random: {"i": sorted(drawn(random), key=abs)},
            "the most, and then few": lambda r: {"i": drawn(r, [-128]) + drawn(r, [0] * 30 + [1])},
        },
    )


def sparse_multiplier(params: ParameterSet, profile: Profile) -> Block:
    n, weight, lanes = params.n, params.weight, profile.lanes

    def source(numbers: Sequence[int], positions: Sequence[int], signs: Sequence[int]) -> Source:
        return lambda random: {
            "i": in_words(random.choices(numbers, k=n), lanes),
            "terms": [
                {"position": position, "negative": random.choice(signs)}
                for position in random.sample(positions, weight)
            ],
        }

    def answer(given: Any, *, sage: bool = False) -> Ports:  # noqa: ANN401
        signs = {term["position"]: (-1) ** term["negative"] for term in given["terms"]}
        challenge = [signs.get(position, 0) for position in range(n)]
        product = ring_of(params, sage=sage).product(_numbers(given["i"]), challenge)
        return {"o": in_words([packing.centred(each, params.q) for each in product], lanes)}

    ends = [*range(weight // 2), *range(n - weight + weight // 2, n)]
    return Block(
        partial(SparseMultiplier, n, weight, lanes),
        source(_ANY_BYTE, range(n), (0, 1)),
        answer,
        {
            "terms at both ends": source(_ANY_BYTE, ends, (0, 1)),
            "the largest product": source([-128], range(weight), [1]),
        },
        reference=partial(answer, sage=True),
    )


def multiplier(params: ParameterSet, profile: Profile) -> Block:
    n, lanes = params.n, profile.lanes

    def source(numbers: Sequence[int], count: int = 1) -> Source:
        names = "transformed", "i"
        return lambda r: {name: in_words(r.choices(numbers, k=count * n), lanes) for name in names}

    def answer(given: Any, *, sage: bool = False) -> Ports:  # noqa: ANN401
        ring = ring_of(params, sage=sage)
        pairs = zip(*(in_words(_numbers(given[k]), n) for k in ("transformed", "i")), strict=True)
        products = [ring.product(ring.from_transform(values), other) for values, other in pairs]
        return {"o": in_words(_numbers(products), lanes)}

    return Block(
        partial(Multiplier, params, profile),
        source(range(params.q)),
        answer,
        {"two of the extremes in a row": source((0, 1, params.q - 1), 2)},
        public=["transformed"],
        reference=partial(answer, sage=True),
    )


def mask(params: ParameterSet, profile: Profile) -> Block:
    first, later = 3 * params.n, later_mask_bytes(params)

    def source(skipped: int) -> Source:
        """Of the later calls' candidates, only the last few of the first call's block are kept."""

        def inputs(random: Random) -> Ports:
            octets = bytearray(random.randbytes(first + 2 * later))
            hidden = range(params.n, params.n + params.rate_bytes // 3 - 2)
            for k in (*random.sample(range(params.n), skipped), *hidden):
                octets[3 * k : 3 * k + 3] = b"\xff" * 3
            return {"i": cut(bytes(octets[: first + 2 * later * bool(skipped)]), WORD_BYTES)}

        return inputs

    def answer(given: Any) -> Ports:  # noqa: ANN401
        octets = joined(given["i"], WORD_BYTES)
        blocks = (octets[start:][: params.rate_bytes] for start in (first, first + later))
        y = samplers.mask(params, [octets[:first], *blocks])
        return {"o": in_words([each % params.q for each in y], profile.lanes)}

    rare = {f"{count} skipped": source(count) for count in (1, 2, 5)}
    return Block(partial(Mask, params, profile.lanes), source(0), answer, rare, restart="rst")


def challenge(params: ParameterSet, profile: Profile) -> Block:
    def source(positions: Sequence[int], further_calls: int = 0) -> Source:
        def inputs(random: Random) -> Ports:
            chosen = random.choices(positions, k=CHALLENGE_BYTES // 3)
            call = b"".join(each.to_bytes(2, "big") + random.randbytes(1) for each in chosen)
            return {"i": cut(call + random.randbytes(further_calls * len(call)), WORD_BYTES)}

        return inputs

    def answer(given: Any) -> Ports:  # noqa: ANN401
        c = samplers.challenge(params, [joined(given["i"], WORD_BYTES)])
        return {"o": in_words([*map(params.ring.modulus.scaled, c)], profile.lanes)}

    return Block(
        partial(Challenge, params, profile.lanes),
        source(range(2**16)),
        answer,
        {"a call that has only both ends": source((0, params.n, 2**16 - 1), 1)},
        restart="rst",
    )


def encoder(params: ParameterSet, profile: Profile) -> Block:
    q, n, half, bound = params.q, params.n, 2 ** (params.low_bits - 1), params.bound

    def source(form: Form, numbers: Sequence[int], *odd: int) -> Source:
        """A polynomial for each `odd` number, which it has somewhere among the other `numbers`."""

        def inputs(random: Random) -> Ports:
            rests = ([each, *random.choices(numbers, k=n - 1)] for each in odd)
            residues = [each % q for rest in rests for each in random.sample(rest, n)]
            return {"forms": [form.value] * len(odd), "i": in_words(residues, profile.lanes)}

        return inputs

    def answer(given: Any) -> Ports:  # noqa: ANN401
        octets, verdicts = b"", list[bool]()
        for form, f in zip(given["forms"], in_words(_numbers(given["i"]), n), strict=True):
            match Form(form):
                case Form.T:
                    octets += packing.pack(f, params.q_bits)
                case Form.HIGH:
                    octets += packing.high_parts(params, f)
                case Form.Z:
                    octets += packing.pack([packing.centred(x, q) for x in f], params.z_bits)
                    verdicts.append(packing.is_short(params, f))
                case Form.W:
                    verdicts.append(packing.is_well_rounded(params, f))
        votes = [{"passed": each, "failed": not each} for each in verdicts]
        return {"o": cut(octets, WORD_BYTES), "verdicts": votes}

    def around(*borders: int) -> list[int]:
        return [sign * each + k for each in borders for sign in (1, -1) for k in (-1, 0, 1)]

    return Block(
        partial(Encoder, params, profile.lanes),
        source(Form.T, range(q), q - 1),
        answer,
        {
            "high parts at their borders": source(Form.HIGH, around(half, q // 2, 3 * half), 0),
            "z at its bounds": source(Form.Z, range(-9, 9), *around(params.largest_z)),
            "w at its bounds": source(Form.W, range(-9, 9), *around(half - bound, q // 2 - bound)),
        },
        public=["forms"],
        restart="rst",  # The next trial's form may not overtake this one's words.
    )
