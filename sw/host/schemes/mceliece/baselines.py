"""Other designs for Classic McEliece, as their authors published them."""

from dataclasses import replace

from litepqc.cores.mceliece.params import ParameterSet
from litepqc.sw.host.bench.baselines import Design, by_operation


class FFormDesign(Design):
    """Its `keygen` holds only for the `f` form."""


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
    return Design(f"Wang, {setting}", code, caveat, cycles, mhz=mhz, logic=logic, whole=False)


def _cortex(code: str, cycles: dict[str, int]) -> Design:
    caveat = "published; round 3 software, f form; against our key loading plus decapsulation"
    return FFormDesign("Chen and Chou, Cortex-M4", code, caveat, cycles)


PUBLISHED = (
    _chen("high speed", by_operation(970_000, 30_000, 100_000), 40_018, 113),
    _chen("lightweight", by_operation(8_880_000, 130_000, 170_000), 23_890, 112),
    _wang("time", "mceliece6960119", by_operation(966_400, 5_413, 14_291), 88_715, 251),
    _wang("balanced", "mceliece6960119", by_operation(3_062_936, 5_413, 22_768), 39_122),
    _wang("area", "mceliece6960119", by_operation(11_121_214, 5_413, 34_492), 22_716),
    _wang("n = 8192", "mceliece8192128", by_operation(1_173_750, 6_528, 17_140), None),
    _wang("n = 2048", "m=11,t=50,n=2048", by_operation(1_503_927, 1_498, 5_864), None),
    _wang("n = 3307", "m=12,t=66,n=3307", by_operation(4_929_400, 2_515, 10_228), None),
    _cortex("mceliece348864", by_operation(1_289_567_934, 520_301, 2_409_014)),
    _cortex("mceliece460896", by_operation(4_216_263_186, 919_916, 5_787_440)),
    _cortex("mceliece6960119", by_operation(9_532_764_749, 3_876_811, 6_420_361)),
)
"""docs/reference/performance.md gives the sources. Wang's ALMs are the key generator's alone."""


def published_for(params: ParameterSet) -> list[Design]:
    return [suited(design, params) for design in PUBLISHED if design.code == params.code_name]


def suited(design: Design, params: ParameterSet) -> Design:
    """With only the figures that compare with this form of its code, and what then differs."""
    caveat, only_f = design.caveat, isinstance(design, FFormDesign)
    if params.confirm:
        caveat += "; it has no plaintext confirmation"
    if design.whole and design.cycles and params.semi_systematic and not only_f:
        caveat += "; theirs is the plain set, whose retries our f form avoids"
    left_out = "keygen" if only_f and not params.semi_systematic else None
    cycles = {name: count for name, count in design.cycles.items() if name != left_out}
    return replace(design, caveat=caveat, cycles=cycles)
