"""A `Block` of each core that belongs to no scheme."""

from collections.abc import Callable, Sequence
from functools import partial
from hashlib import shake_256
from importlib import import_module
from random import Random
from typing import Any

from cryptography.hazmat.primitives.ciphers import aead

from litepqc.cores.cipher.aead import ChaCha20Poly1305
from litepqc.cores.common import health
from litepqc.cores.common.bits import cut, joined
from litepqc.cores.common.health import MIN_ENTROPY, WINDOW, HealthTests
from litepqc.cores.hashes.shake import Shake256
from litepqc.cores.sim.block import Block, Ports, Source

_HASH_BYTES = 200
_FALSE_ALARM_BITS = 40


def shake256(*, serial: bool) -> Block:
    def message(length: int) -> Source:
        return lambda r: {"i": [*r.randbytes(length), {"end": 1, "data": r.getrandbits(8)}]}

    def answer(shake: Callable[[bytes, int], bytes], given: Any) -> Ports:  # noqa: ANN401
        return {"o": cut(shake(bytes(given["i"][:-1]), _HASH_BYTES), 4)}

    return Block(
        partial(Shake256, serial),
        message(200),
        partial(answer, lambda octets, size: shake_256(octets).digest(size)),
        rare={f"a message of {size} bytes": message(size) for size in (0, 135, 136, 1, 132, 7)},
        endless=["o"],
        restart="restart",
        reference=lambda given: answer(import_module("litepqc.sage_ref.shake").shake256, given),
    )


def chacha20_poly1305() -> Block:
    """A usual job seals 200 bytes. A wrong tag has a single bit flipped."""

    def sealed(job: Any, associated: bytes, message: bytes) -> bytes:  # noqa: ANN401
        return aead.ChaCha20Poly1305(job["key"]).encrypt(job["nonce"], message, associated)

    def by_sage(job: Any, associated: bytes, message: bytes) -> bytes:  # noqa: ANN401
        model = import_module("litepqc.sage_ref.chacha20_poly1305")
        return model.seal(job["key"], job["nonce"], message, associated)

    def job(associated: int, size: int, *, opening: bool = False, wrong: int = 0) -> Source:
        def inputs(random: Random) -> Ports:
            keys = {"key": random.randbytes(32), "nonce": random.randbytes(12)}
            parts = [random.randbytes(associated), random.randbytes(size)]
            if opening:
                both = sealed(keys, *parts)
                parts[1:] = both[:size], both[size:]
            words = [w for part in parts for w in cut(part + random.randbytes(-len(part) % 4), 4)]
            if wrong:
                words[wrong - 5] ^= 1 << random.randrange(32)
            start = {name: int.from_bytes(octets, "little") for name, octets in keys.items()}
            start |= {"associated_bytes": associated, "message_bytes": size, "opening": opening}
            return {"start": [start], "i": words}

        return inputs

    def answer(seal: Callable[[Any, bytes, bytes], bytes], given: Any) -> Ports:  # noqa: ANN401
        [start], octets = given["start"], joined(given["i"], 4)
        keys = {k: start[k].to_bytes(size, "little") for k, size in (("key", 32), ("nonce", 12))}
        first, size = start["associated_bytes"], start["message_bytes"]
        associated, message = octets[:first], octets[first + -first % 4 :][:size]
        other = seal(keys, associated, message)
        if not start["opening"]:
            return {"o": cut(other[:size], 4) + cut(other[size:], 4), "verdict": []}
        is_right = seal(keys, associated, other[:size])[size:] == octets[-16:]
        return {"o": cut(other[:size], 4), "verdict": [is_right]}

    rare = {"an opening": job(13, 70, opening=True), "nothing to seal": job(0, 0)}
    rare |= {f"a tag with word {k} wrong": job(0, 5, opening=True, wrong=k) for k in (1, 2, 3, 4)}
    rare |= {f"{a} associated bytes and {b} more": job(a, b) for a, b in ((16, 3), (1, 16), (6, 0))}
    return Block(
        ChaCha20Poly1305,
        job(12, 200),
        partial(answer, sealed),
        rare=rare,
        reference=partial(answer, by_sage),
    )


def health_tests() -> Block:
    """Its rare cases lie in the second window, on either side of each cutoff."""
    cutoffs = health.repetition_cutoff, health.proportion_cutoff
    longest, most = (cutoff(MIN_ENTROPY, _FALSE_ALARM_BITS) for cutoff in cutoffs)

    def noise(random: Random, count: int) -> list[int]:
        return random.choices((0, 1), k=count)

    def with_a_run(length: int) -> Source:
        def samples(random: Random) -> Ports:
            bit, start = random.getrandbits(1), WINDOW + random.randrange(-8, 8)
            run = [*noise(random, start), 1 - bit, *[bit] * length, 1 - bit]
            return {"i": run + noise(random, 16 + -len(run) % 8)}

        return samples

    def biased(count: int) -> Source:
        def samples(random: Random) -> Ports:
            """The window's other samples are spread out, and one of them is its last."""
            bit, others = random.getrandbits(1), WINDOW - count
            places = {WINDOW - 1 - k * (WINDOW // others) for k in range(others)}
            return {"i": noise(random, WINDOW) + [bit ^ (k in places) for k in range(WINDOW)]}

        return samples

    def first_failure(samples: Sequence[int]) -> int | None:
        run = matches = 0
        for k, sample in enumerate(samples):
            run = run + 1 if k and sample == samples[k - 1] else 1
            matches = (matches if k % WINDOW else 0) + (sample == samples[k - k % WINDOW])
            if run == longest or matches == most:
                return k
        return None

    def answer(failure: Callable[[Any], int | None], given: Any) -> Ports:  # noqa: ANN401
        passed = given["i"][WINDOW : (end := failure(given["i"]))]
        starts = range(0, len(passed) - 7, 8)
        octets = [sum(passed[start + k] << k for k in range(8)) for start in starts]
        return {"o": octets, "failed": [end is not None]}

    def by_sage(samples: Sequence[int]) -> int | None:
        model = import_module("litepqc.sage_ref.health")
        return model.first_failure(samples, *model.cutoffs(MIN_ENTROPY, _FALSE_ALARM_BITS))

    return Block(
        HealthTests,
        lambda random: {"i": noise(random, 2 * WINDOW)},
        partial(answer, first_failure),
        rare={
            "a run that trips the test": with_a_run(longest),
            "a run that just passes": with_a_run(longest - 1),
            "a bias that trips the test": biased(most),
            "a bias that just passes": biased(most - 1),
        },
        restart="rst",
        reference=partial(answer, by_sage),
    )
