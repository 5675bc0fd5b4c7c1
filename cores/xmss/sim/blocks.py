"""Feeds for the cores that work alone. A `place` has a `layer`, a `tree` and a `leaf`."""

from collections.abc import Mapping, Sequence

from litepqc.cores.hashes.sha256 import Mark
from litepqc.cores.hashes.sha256_stream import DIGEST_BYTES, Sha256
from litepqc.cores.sim.feed import Feed, Words, pack
from litepqc.cores.xmss.blocks import Chain, Leaf
from litepqc.cores.xmss.params import NODE_BYTES


def _bytes(words: Words) -> bytes:
    return bytes(words["o"])


def sha256(messages: Sequence[bytes], prefix: bytes = b"") -> Feed[bytes]:
    """The digests of `prefix`, which is whole blocks and is hashed only once, and each message."""
    core = Sha256()
    end, pause = (pack(core.i, mark=mark.value) for mark in (Mark.END, Mark.PAUSE))
    words = [word for message in messages for word in (*message, end)]
    inputs = {"start": [int(bool(prefix))] * len(messages), "i": words}
    if prefix:
        inputs = {"start": [0, *inputs["start"]], "i": [*prefix, pause, *words]}
    return Feed(core, inputs, {"o": DIGEST_BYTES * len(messages)}, _bytes)


def chain(
    public_seed: bytes, place: Mapping[str, int], number: int, node: bytes, steps: range
) -> Feed[bytes]:
    core = Chain()
    job = pack(core.job, reseed=1, **place, chain=number, start=steps.start, stop=steps.stop)
    return Feed(core, {"job": [job], "seed": public_seed, "i": node}, {"o": NODE_BYTES}, _bytes)


def leaf(
    secret_seed: bytes, public_seed: bytes, place: Mapping[str, int], lanes: int
) -> Feed[bytes]:
    core = Leaf(lanes)
    inputs = {"job": [pack(core.job, reseed=1, **place)], "seeds": secret_seed + public_seed}
    return Feed(core, inputs, {"o": NODE_BYTES}, _bytes)
