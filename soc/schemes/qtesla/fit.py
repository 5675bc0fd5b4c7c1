"""The size of a SoC with this engine, known without waiting for synthesis."""

from collections.abc import Iterator

from litepqc.cores.qtesla.interface import MemoryMap
from litepqc.cores.qtesla.scheme import QTESLA
from litepqc.cores.qtesla.words import WORD_BITS, WORD_BYTES
from litepqc.soc.fpga.boards import SOC_SIZE, Size
from litepqc.soc.fpga.fit import Fit
from litepqc.soc.fpga.ram_mapping import RamShape, ram_size

_FIXED, _LANE, _BUTTERFLY = Size(19_350, 10_100, 2), Size(2_000, 1_500, 0), Size(840, 480, 0)
_MULTIPLIER_DSPS = 7


def dsps(memory: MemoryMap) -> int:
    return _MULTIPLIER_DSPS * (memory.profile.butterflies + memory.profile.lanes)


def predict_size(memory: MemoryMap) -> Size:
    """That of a board's whole SoC. Its constants are from the two routed bitstreams."""
    parts = [_LANE] * memory.profile.lanes + [_BUTTERFLY] * memory.profile.butterflies
    block_rams = sum(ram_size(shape).block_rams for shape in _rams(memory))
    return sum(parts, SOC_SIZE + _FIXED + Size(0, 0, block_rams))


def _rams(memory: MemoryMap) -> Iterator[RamShape]:
    params, profile = memory.params, memory.profile

    def polynomials(count: int, lanes: int) -> RamShape:
        return RamShape(lanes * params.q_bits, count * params.n // lanes)

    yield from (polynomials(count, profile.butterflies) for count in (1, 1, 2))
    yield from (polynomials(count, profile.lanes) for count in (1, params.k))
    yield RamShape(WORD_BITS, params.signature_bytes // WORD_BYTES)
    if memory.has_secrets:
        yield polynomials(3 * params.k + 1, profile.lanes)
        yield RamShape(WORD_BITS, params.secret_key_bytes // WORD_BYTES)


FIT = Fit(QTESLA, predict_size, dsps)
