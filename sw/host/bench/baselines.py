"""Other designs' figures, as their authors published them, and the ratio of each to ours."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

from litepqc.sw.host.bench.run import Measurement
from litepqc.sw.host.schemes import AnySet


@dataclass(frozen=True)
class Design:
    """A design for one `code`. Its `cycles` and `seconds` are by `keygen`, `encap` and `decap`."""

    name: str
    code: str
    caveat: str
    cycles: dict[str, int] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    mhz: int | None = None
    logic: tuple[int, str] | None = None
    """How many cells of logic it takes, and their kind."""
    kem: bool = True
    """If so, `keygen` is a whole key and `decap` loads the key. If not, they are one attempt and
    decryption with the key in place."""
    semi_systematic: bool = False
    """Whether `keygen` holds only for the `f` form."""


@dataclass(frozen=True)
class Comparison:
    """Their figure over ours, for each operation: above 1, ours is the smaller."""

    design: str
    caveat: str
    cycles: dict[str, float]
    time: dict[str, float]


_Figure = TypeVar("_Figure", int, float)


def _each(*figures: _Figure) -> dict[str, _Figure]:
    return dict(zip(("keygen", "encap", "decap"), figures, strict=True))


def _chen(build: str, cycles: dict[str, int], luts: int, mhz: int) -> Design:
    caveat = (
        "published; round 3, on an Artix-7; against our mean per key, and our key loading plus "
        "decapsulation"
    )
    name = f"Chen et al., {build}"
    return Design(name, "mceliece348864", caveat, cycles, mhz=mhz, logic=(luts, "LUT6"))


def _wang(
    setting: str, code: str, cycles: dict[str, int], alms: int | None, mhz: int | None = None
) -> Design:
    caveat = (
        "published; raw Niederreiter on a Stratix V, unhashed and unchecked, with no control bits "
        "and the matrix on chip; against one attempt of ours, and our decapsulation with the key "
        "loaded"
    )
    logic = (alms, "ALM") if alms else None
    return Design(f"Wang, {setting}", code, caveat, cycles, mhz=mhz, logic=logic, kem=False)


def _cortex(code: str, cycles: dict[str, int]) -> Design:
    caveat = "published; round 3 software, f form; against our key loading plus decapsulation"
    return Design("Chen and Chou, Cortex-M4", code, caveat, cycles, semi_systematic=True)


def _libmceliece(code: str, seconds: dict[str, float]) -> Design:
    caveat = "published; software on a laptop, f form; against our key loading plus decapsulation"
    return Design("libmceliece, Core i5-1135G7", code, caveat, {}, seconds, semi_systematic=True)


PUBLISHED = (
    _chen("high speed", _each(970_000, 30_000, 100_000), 40_018, 113),
    _chen("lightweight", _each(8_880_000, 130_000, 170_000), 23_890, 112),
    _wang("time", "mceliece6960119", _each(966_400, 5_413, 14_291), 88_715, 251),
    _wang("balanced", "mceliece6960119", _each(3_062_936, 5_413, 22_768), 39_122),
    _wang("area", "mceliece6960119", _each(11_121_214, 5_413, 34_492), 22_716),
    _wang("n = 8192", "mceliece8192128", _each(1_173_750, 6_528, 17_140), None),
    _wang("n = 2048", "m=11,t=50,n=2048", _each(1_503_927, 1_498, 5_864), None),
    _wang("n = 3307", "m=12,t=66,n=3307", _each(4_929_400, 2_515, 10_228), None),
    _cortex("mceliece348864", _each(1_289_567_934, 520_301, 2_409_014)),
    _cortex("mceliece460896", _each(4_216_263_186, 919_916, 5_787_440)),
    _cortex("mceliece6960119", _each(9_532_764_749, 3_876_811, 6_420_361)),
    _libmceliece("mceliece348864", _each(6.8e-3, 8.6e-6, 29.7e-6)),
    _libmceliece("mceliece6960119", _each(40.7e-3, 27.6e-6, 65.6e-6)),
)
"""docs/performance.md gives the sources. Wang's ALMs are those of the key generator alone."""

_LOADED = "against our key loading plus decapsulation"


def _for_both_generators(n: int, design: Design) -> list[Design]:
    return [replace(design, code=f"FrodoKEM-{n}-{generator}") for generator in ("SHAKE", "AES")]


def _howe(n: int, per_second: dict[str, int], luts: int) -> list[Design]:
    caveat = (
        "published; on an Artix-7, with 16 DSPs and a module for each operation; Trivium makes A, "
        f"so it is not FrodoKEM itself; {_LOADED}"
    )
    seconds = {name: 1 / count for name, count in per_second.items()}
    design = Design("Howe et al., k = 16", "", caveat, {}, seconds, logic=(luts, "LUT6"))
    return _for_both_generators(n, design)


def _deshpande(n: int, per_second: dict[str, int]) -> list[Design]:
    caveat = f"published; on an Artix-7, with 64 DSPs; its abstract names no generator; {_LOADED}"
    seconds = {name: 1 / count for name, count in per_second.items()}
    design = Design("Deshpande et al.", "", caveat, {}, seconds, logic=(37_600, "LUT6"))
    return _for_both_generators(n, design)


def _lightsec(n: int, cycles: dict[str, int]) -> Design:
    caveat = f"published; on an Artix-7, with no DSP; {_LOADED}"
    code = f"FrodoKEM-{n}-SHAKE"
    return Design("LightSEC 2025", code, caveat, cycles, mhz=100, logic=(12_438, "LUT6"))


def _avx2(code: str, kilocycles: dict[str, int]) -> Design:
    caveat = f"published; software at 3.2 GHz, as Glabush et al. quote it; {_LOADED}"
    seconds = {name: 1e3 * count / 3.2e9 for name, count in kilocycles.items()}
    return Design("The designers' code, Core i7-8700", code, caveat, {}, seconds)


PUBLISHED_FOR_FRODOKEM = (
    *_howe(640, _each(840, 825, 763), 14_528),
    *_howe(976, _each(355, 350, 325), 18_960),
    *_deshpande(640, _each(2_599, 2_338, 2_147)),
    _lightsec(640, _each(132_221, 135_152, 137_846)),
    _lightsec(976, _each(296_318, 301_562, 305_444)),
    _lightsec(1344, _each(536_007, 544_191, 546_776)),
    _avx2("FrodoKEM-640-SHAKE", _each(2_806, 2_941, 2_877)),
    _avx2("FrodoKEM-976-SHAKE", _each(6_026, 6_096, 5_994)),
    _avx2("FrodoKEM-1344-SHAKE", _each(10_725, 10_643, 10_497)),
    _avx2("FrodoKEM-640-AES", _each(938, 1_105, 1_044)),
    _avx2("FrodoKEM-976-AES", _each(2_017, 2_105, 1_983)),
    _avx2("FrodoKEM-1344-AES", _each(3_353, 3_597, 3_326)),
)
"""Howe's LUTs are those of decapsulation alone."""


def published_for(params: AnySet) -> list[Design]:
    designs = (*PUBLISHED, *PUBLISHED_FOR_FRODOKEM)
    return [design for design in designs if design.code == params.code_name]


def our_cycles(measured: Measurement, *, kem: bool = True) -> dict[str, int]:
    """The figures that answer those of a design: see `Design.kem`."""
    if kem:
        return _each(measured.keys.mean, measured.cycles("encap"), measured.cycles("load", "decap"))
    return {name: measured.cycles(name) for name in ("keygen", "encap", "decap")}


def compare(design: Design, params: AnySet, measured: Measurement, *, on_board: bool) -> Comparison:
    """Only a board's time is set against that of other hardware."""
    ours = our_cycles(measured, kem=design.kem)
    f_form, pc_form = (getattr(params, form, False) for form in ("semi_systematic", "confirm"))
    if design.semi_systematic and not f_form:
        del ours["keygen"]
    seconds = design.seconds if on_board or not design.logic else {}
    if on_board and design.mhz:
        seconds = {name: cycles / (design.mhz * 1e6) for name, cycles in design.cycles.items()}
    caveat = design.caveat
    if pc_form:
        caveat += "; it has no plaintext confirmation"
    if design.kem and design.cycles and f_form and not design.semi_systematic:
        caveat += "; theirs is the plain set, whose retries our f form avoids"
    return Comparison(
        design.name,
        caveat,
        {name: design.cycles[name] / ours[name] for name in ours if name in design.cycles},
        {name: seconds[name] * measured.clock_hz / ours[name] for name in ours if name in seconds},
    )
