"""The size of a board's SoC: its RAMs as yosys lays them out, and a weight for each other part."""

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.mceliece.decoding.fft import transform_depth, values_per_word
from litepqc.cores.mceliece.field.gf_vector import Shape
from litepqc.cores.mceliece.interface import MemoryMap, Operation
from litepqc.cores.mceliece.niederreiter.irreducible import FEW_BABIES, steps
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.fpga.boards import Size
from litepqc.soc.fpga.ram_mapping import RamShape, ram_size
from litepqc.soc.schemes.mceliece.prediction.constants import Weights, constants
from litepqc.soc.schemes.mceliece.prediction.defences import size_of_defences
from litepqc.soc.schemes.mceliece.prediction.rams import benes_lanes, rams

SOC = "soc"
"""Stands for all that is not the engine."""

Parts = dict[str, Weights]
"""For each core, by its path as in `fit.CORES`, how much it has of each kind of logic."""


def predict_size(memory: MemoryMap) -> Size:
    fitted, found = constants(), parts(memory)

    def weighed(weights: dict[str, Weights]) -> int:
        terms = (n * weights[core][kind] for core in found for kind, n in found[core].items())
        return round(sum(terms))

    stored = size_of([shape for shapes in rams(memory).values() for shape in shapes])
    block_rams = fitted["soc_block_rams"] + _unasked_block_rams(memory)
    stored += size_of_defences(memory)
    return stored + Size(weighed(fitted["luts"]), weighed(fitted["flip_flops"]), block_rams)


def size_of(shapes: list[RamShape]) -> Size:
    return sum(map(ram_size, shapes), Size(0, 0, 0))


def parts(memory: MemoryMap) -> Parts:
    """A multiplier in GF(2^m) counts as m², and a word of that field as m."""
    code, profile, built = memory.code, memory.profile, memory.operations
    generates, decodes = Operation.KEYGEN in built, Operation.DECAP in built
    port, serial = profile.port_width, profile.serial_keccak
    found: Parts = {
        SOC: {"fixed": 1, "port": port},
        "hasher": {"serial": serial, "parallel": not serial},
        "": {
            "fixed": code.m,
            "port": port,
            "keygen": generates * code.m,
            "strip": generates * profile.strip,
            "bare": Operation.ENCRYPT in built,
        },
    }
    if generates or decodes:
        found |= _private_key(code, profile)
        if profile.shared_rams:
            found["scratch"] = {"banks": len(rams(memory)["scratch"])}
    if generates:
        found |= _key_generation(code, profile)
    if Operation.ENCAP in built:
        found |= {"sampler": {"fixed": 1}, "encryptor": {"fixed": 1, "port": port}}
    if decodes:
        switches = benes_lanes(code, profile)
        found["network"] = {"fixed": code.m, "switches": switches * switches.bit_length() * code.m}
    if memory.decodes_unmasked:
        found |= _decryptor(code, profile)
    return found


def syndrome_lanes(code: Code, profile: Profile) -> int:
    return min(profile.syndrome_lanes, 2 ** code.t.bit_length())


def _lut_ram(width: int, depth: int) -> int:
    """The LUTs of one that is read without a register."""
    ranks = ceil_div(depth, 16)
    return 6 * ranks * ceil_div(width, 4) + ceil_div(2 * (ranks - 1), 3) * width


def _vector(shape: Shape) -> int:
    return _lut_ram(shape.lanes * shape.field.m, shape.words) if shape.words > 1 else 0


def _unasked_block_rams(memory: MemoryMap) -> int:
    """Those that yosys makes of a table or a LUT RAM, if it is deep and feeds only a register.

    They are the FFT's constants from 256 words up, and the syndromes of a Berlekamp-Massey that has
    a single lane.
    """
    code, profile, built = memory.code, memory.profile, memory.operations
    generates, decodes = Operation.KEYGEN in built, Operation.DECAP in built
    levels = max(0, transform_depth(code.t) - 7)
    tables = (generates or decodes) * (levels if profile.fft_lanes >= 16 else min(levels, 1))
    single = generates + memory.decodes_unmasked * (profile.locator_lanes == 1)
    return tables + single * ram_size(RamShape(code.m, code.t)).block_rams


def _private_key(code: Code, profile: Profile) -> Parts:
    m, depth, width = code.m, transform_depth(code.t), values_per_word(code.t, profile.fft_lanes)
    unrolled, rows = profile.fft_lanes >= 16, 2**depth // width
    storage = 2 * _lut_ram(width * m, 3 * rows // 2) if rows > 1 else 0
    return {
        "key": {"fixed": m, "inverter": m * m * (profile.fft_lanes > 1), "values": width * m},
        "key.fft": {
            "multipliers": width // 2 * m * m,
            "values": width * m,
            "levels": (depth - 1 if unrolled else 1) * m * m,
            "coefficients": 2**depth * m,
            "storage": storage + (0 if unrolled else _lut_ram(m, 2**depth)),
        },
    }


def _key_generation(code: Code, profile: Profile) -> Parts:
    m, panel, strip = code.m, profile.panel, profile.strip
    powers = Shape(code.field, code.t, profile.goppa_lanes)
    locator = Shape(code.field, code.t, 1)
    babies, _ = steps(code, profile.goppa_lanes)
    kept = _lut_ram(m, code.t * babies) if babies <= FEW_BABIES else 0
    pages = ceil_div(code.mt * ceil_div(code.mt, panel), 2048)
    on_chip = profile.records_on_chip
    return {
        "key_generator.sorter": {
            "stages": min(profile.sort_stages, m) * (32 + m),
            "loop": (profile.sort_stages < m) * (32 + m),
        },
        "key_generator.irreducible": {
            "fixed": m * m,
            "multipliers": (powers.lanes + 3) * m * m,
            "storage": 3 * _vector(powers) + 3 * _vector(locator) + kept,
        },
        "key_generator.matgen.columns": {"fixed": 1, "lanes": profile.column_lanes * m},
        "key_generator.matgen.systemizer": {
            "fixed": 1,
            "window": code.nu * code.mu,
            "strip": strip,
            "tables": strip * ceil_div(panel, 4),
            "basis": panel * panel,
        },
        "key_generator.control_bits": {"fixed": m},
        "records": {
            "pages": on_chip * pages * panel,
            "external": not on_chip,
            "port": (not on_chip) * profile.port_width,
        },
    }


def _decryptor(code: Code, profile: Profile) -> Parts:
    m, locator = code.m, Shape(code.field, code.t, profile.locator_lanes)
    width = values_per_word(code.t, profile.fft_lanes)
    return {
        "decryptor.syndrome": {"fixed": m, "multipliers": syndrome_lanes(code, profile) * m * m},
        "decryptor.locator": {
            "fixed": m * m,
            "multipliers": 2 * locator.lanes * m * m,
            "inverter": (locator.words + 1 < m) * m * m,
            "storage": 3 * _vector(locator),
        },
        "decryptor.roots": {"fixed": 1, "width": width, "storage": _lut_ram(width + m, code.t)},
    }
