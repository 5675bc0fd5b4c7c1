"""A `Block` of each masked core that belongs to no scheme, and the rig that such a block needs."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from hashlib import shake_256
from importlib import import_module
from random import Random
from typing import Any

from amaranth import Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.masking.gates import Multiplier, Product
from litepqc.cores.masking.shake import MaskedShake256
from litepqc.cores.masking.trivium import SEED_BYTES, STEP_BITS, MaskGenerator
from litepqc.cores.sim.block import Block, Ports, Source
from litepqc.cores.sim.ports import Component

_HASH_BYTES, _WORDS = 32, 8


class Unmasked(wiring.Component):
    """A masked `core` with plain streams, so that a model can check it.

    The rig has no register. It splits the words of the `secret` inputs with the bits of `splits`,
    and joins the shares of every output. In a structure, each array is a pair of shares.
    """

    splits: Signal

    def __init__(self, core: Component, secret: Collection[str] = ()) -> None:
        self.core, self.longest_pause = core, getattr(core, "longest_pause", 8)
        members: dict[str, Any] = dict(core.signature.members)
        outputs = (name for name, each in members.items() if each.flow == Out and each.is_signature)
        self._shared = [*secret, *outputs]
        for name in self._shared:
            port = getattr(core, name)
            always_ready = port.signature.always_ready
            plain = stream.Signature(_plain(port.payload.shape()), always_ready=always_ready)
            members[name] = members[name].flow(plain)
        splits = sum(len(Value.cast(getattr(core, name).payload)) for name in secret)
        super().__init__(members | ({"splits": In(splits)} if secret else {}))

    def elaborate(self, platform: object) -> Module:
        m, used = Module(), 0
        core: Any = self.core
        m.submodules.core = core
        for name, member in self.core.signature.members.items():
            ours, theirs = getattr(self, name), getattr(self.core, name)
            if not member.is_signature:
                m.d.comb += theirs.eq(ours) if member.flow == In else ours.eq(theirs)
                continue
            source, sink = (ours, theirs) if member.flow == In else (theirs, ours)
            m.d.comb += sink.valid.eq(source.valid)
            if not ours.signature.always_ready:
                m.d.comb += source.ready.eq(sink.ready)
            for plain, pair in _parts(ours.payload, theirs.payload):
                if name not in self._shared or not _is_pair(pair.shape()):
                    m.d.comb += pair.eq(plain) if member.flow == In else plain.eq(pair)
                elif member.flow == Out:
                    m.d.comb += plain.eq(pair[0] ^ pair[1])
                else:
                    mask = self.splits[used : (used := used + len(plain))]
                    m.d.comb += [pair[0].eq(plain ^ mask), pair[1].eq(mask)]
        return m


def _is_pair(shape: object) -> bool:
    return isinstance(shape, data.ArrayLayout)


def _plain(shape: Any) -> Any:  # noqa: ANN401 - any shape
    if isinstance(shape, data.StructLayout):
        return data.StructLayout({name: _plain(field.shape) for name, field in shape})
    return shape.elem_shape if _is_pair(shape) else shape


def _parts(plain: Any, shared: Any) -> list[tuple[Any, Any]]:  # noqa: ANN401 - payloads
    if isinstance(shared.shape(), data.StructLayout):
        return [(plain[name], shared[name]) for name, _ in shared.shape()]
    return [(plain, shared)]


def unmasked(core: Callable[[], Any], secret: Collection[str] = ()) -> Mapping[str, Any]:
    """The fields of a block whose masked `core` is in that rig."""
    masks = ["fresh", "splits"] if secret else ["fresh"]
    return {"core": lambda: Unmasked(core(), secret), "within": "core", "masks": masks}


def multiplier(width: int, product: Product, model: Callable[[int, int], int]) -> Block:
    def source(*numbers: int) -> Source:
        choices = numbers or range(2**width)
        return lambda r: {"i": [{k: r.choice(choices) for k in "abc"} for _ in range(100)]}

    return Block(
        inputs=source(),
        model=lambda given: {"o": [model(x["a"], x["b"]) ^ x["c"] for x in given["i"]]},
        rare={"zeros and ones": source(0, 1, 2**width - 1)},
        **unmasked(partial(Multiplier, width, product), ["i"]),
    )


def shake256() -> Block:
    def message(length: int) -> Source:
        def inputs(random: Random) -> Ports:
            octets = enumerate(random.randbytes(length + 1))
            return {"i": [{"data": byte, "end": k == length} for k, byte in octets]}

        return inputs

    def answer(shake: Callable[[bytes, int], bytes], given: Any) -> Ports:  # noqa: ANN401
        return {"o": shake(bytes(word["data"] for word in given["i"][:-1]), _HASH_BYTES)}

    return Block(
        inputs=message(100),
        model=partial(answer, lambda octets, size: shake_256(octets).digest(size)),
        rare={f"a message of {size} bytes": message(size) for size in (0, 135, 136)},
        endless=["o"],
        restart="restart",
        reference=lambda given: answer(import_module("litepqc.sage_ref.shake").shake256, given),
        **unmasked(MaskedShake256, ["i"]),
    )


def mask_generator(copies: int = 2) -> Block:
    """Its only model is Sage's."""

    def answer(given: Any) -> Ports:  # noqa: ANN401
        key_stream, half = import_module("litepqc.sage_ref.trivium").key_stream, SEED_BYTES // 2
        seed = bytes(given["seed"])
        halves = [int.from_bytes(seed[k : k + half], "little") for k in range(0, len(seed), half)]
        pairs = zip(halves[::2], halves[1::2], strict=True)
        streams = [key_stream(key, iv, _WORDS * STEP_BITS) for key, iv in pairs]
        steps = (
            [each >> STEP_BITS * k & 2**STEP_BITS - 1 for each in streams] for k in range(_WORDS)
        )
        return {"o": [sum(x << STEP_BITS * k for k, x in enumerate(step)) for step in steps]}

    return Block(
        partial(MaskGenerator, copies * STEP_BITS),
        lambda random: {"seed": random.randbytes(copies * SEED_BYTES)},
        answer,
        rare={"a seed of zeros": lambda _: {"seed": bytes(copies * SEED_BYTES)}},
        endless=["o"],
        restart="rst",
    )
