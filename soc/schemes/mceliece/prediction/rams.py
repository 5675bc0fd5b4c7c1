"""Every RAM of an engine that may become block RAM. The others are counted with the logic."""

from collections.abc import Iterator

from amaranth.utils import ceil_log2

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.scratch import BANK_WIDTH
from litepqc.cores.engine.machine import STATE_BYTES
from litepqc.cores.mceliece.gf2.records import RecordRam, read_ahead
from litepqc.cores.mceliece.interface import MemoryMap, Operation
from litepqc.cores.mceliece.masked.timing import key_words
from litepqc.cores.mceliece.niederreiter.irreducible import FEW_BABIES, steps
from litepqc.cores.mceliece.niederreiter.matgen import geometry
from litepqc.cores.mceliece.params import HASH_BYTES, Code
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.fpga.ram_mapping import RamShape

Rams = dict[str, list[RamShape]]
"""By their cores' paths, as in `fit.CORES`."""


def rams(memory: MemoryMap) -> Rams:
    code, profile, built = memory.code, memory.profile, memory.operations
    pool = _Pool(code.q // 2 if profile.shared_rams else None)
    holds_keys = Operation.KEYGEN in built or Operation.DECAP in built
    stored = STATE_BYTES + memory.spare_bytes + (code.secret_key_bytes if holds_keys else 0)
    found: Rams = {"": [RamShape(8 + memory.is_redundant, stored)]}
    if holds_keys:
        parity = memory.is_redundant and not memory.is_masked
        found["key"] = [RamShape(code.m + parity, code.q)] * 3
    if Operation.ENCAP in built or memory.decodes_unmasked:
        found[""].append(RamShape(min(32, code.q), ceil_div(code.q, 32)))
    if Operation.KEYGEN in built:
        for core, shapes in _key_generation(code, profile, pool).items():
            found.setdefault(core, []).extend(shapes)
    if Operation.ENCAP in built:
        width = profile.port_width
        found["sampler"] = [RamShape(code.m, code.t), RamShape(1, code.q)]
        found["encryptor"] = [
            RamShape(8, code.syndrome_bytes),
            RamShape(width, ceil_div(code.k, width)),
        ]
    if Operation.DECAP in built:
        lanes = benes_lanes(code, profile)
        found["network"] = pool.lend([RamShape(lanes * code.m, code.q // (2 * lanes))] * 2)
    if memory.decodes_unmasked:
        found["decryptor.syndrome"] = [RamShape(code.m, 3 * code.t)]
    if memory.is_masked:
        found["masked"] = 2 * _one_share(code, profile.masked_lanes)
    if pool.banks:
        found["scratch"] = [RamShape(BANK_WIDTH, code.q // 2)] * pool.banks
    return found


def benes_lanes(code: Code, profile: Profile) -> int:
    return min(profile.benes_lanes, 8, code.q // 4)


def _one_share(code: Code, lanes: int) -> list[RamShape]:
    """The key; the locators, the correction and the window; the scalars; s, e and the secret."""
    length = max(ceil_div(code.t + 1, lanes), 2)
    words = key_words(code, lanes) + 1, 2 * length, length, length
    octets = code.error_bytes + 1, code.error_bytes + 1, HASH_BYTES
    return [
        *(RamShape(lanes * code.m, depth) for depth in words),
        RamShape(code.m, 2 * code.t),
        *(RamShape(8, depth) for depth in octets),
    ]


class _Pool:
    """A `Scratch` whose banks have `depth` rows, or with None the lack of one."""

    def __init__(self, depth: int | None) -> None:
        self.depth, self.banks = depth, 0

    def lend(self, shapes: list[RamShape]) -> list[RamShape]:
        """Returns the pages that stay the borrower's own."""
        if self.depth is None:
            return [page for shape in shapes for page in _pages(shape)]
        own, banks = list[RamShape](), 0
        for shape in shapes:
            pages, left = divmod(max(shape.depth, self.depth), self.depth)
            banks += pages * ceil_div(shape.width, BANK_WIDTH)
            own += [RamShape(shape.width, left)] if left else []
        self.banks = max(self.banks, banks)
        return own


def _pages(shape: RamShape, most_bits: int = 32) -> Iterator[RamShape]:
    """Those of a `Ram`."""
    size = 1 << min(shape.depth.bit_length() - 1, most_bits)
    return (
        RamShape(shape.width, min(size, shape.depth - at)) for at in range(0, shape.depth, size)
    )


def _key_generation(code: Code, profile: Profile, pool: _Pool) -> Rams:
    m, q, g = code.m, code.q, geometry(code, profile)
    stages, word = min(profile.sort_stages, m), 32 + m
    queues = [RamShape(word, max(2**k, 16)) for k in range(stages) for _ in range(2)]
    last = queues[-2:] if stages == m else [RamShape(word, 3 * q // 4), RamShape(word, q // 2)]
    control_bits = [RamShape(m + 1, q), RamShape(m, q), RamShape(2, q // 2)]

    row_bits = (g.rows - 1).bit_length()
    matrix = [
        *[RamShape(g.strip, g.rows)] * (1 + profile.buffers_key),
        *[RamShape(g.strip, g.rows, g.lanes if g.lanes < g.strip else None)] * g.buffered,
        *(RamShape(g.panel, g.rows), RamShape(1, g.rows), RamShape(row_bits, g.panels * g.panel)),
    ]
    babies, _ = steps(code, profile.goppa_lanes)
    found = {
        "key_generator.irreducible": [RamShape(m, code.t << ceil_log2(babies))]
        * (babies > FEW_BABIES),
        "key_generator.sorter": queues[:-2] + pool.lend(last),
        "key_generator.control_bits": pool.lend(control_bits),
        "key_generator.matgen.systemizer": matrix,
    }
    if profile.records_on_chip:
        found["records"] = [*_pages(RamShape(g.panel, g.rows * g.panels), RecordRam.PAGE_BITS)]
    elif depth := read_ahead(g.panel, profile.port_width):
        found["records"] = [RamShape(profile.port_width, depth)]
    return found
