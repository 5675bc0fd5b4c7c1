"""The benchmark of FrodoKEM, and other designs as their authors published them."""

from dataclasses import replace

from litepqc.cores.frodo.params import ParameterSet
from litepqc.soc.schemes.frodo.plain_model import rejection
from litepqc.sw.host.bench.baselines import Design, by_operation
from litepqc.sw.host.bench.kem import KemRun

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


PUBLISHED = (
    *_howe(640, by_operation(840, 825, 763), 14_528),
    *_howe(976, by_operation(355, 350, 325), 18_960),
    *_deshpande(640, by_operation(2_599, 2_338, 2_147)),
    _lightsec(640, by_operation(132_221, 135_152, 137_846)),
    _lightsec(976, by_operation(296_318, 301_562, 305_444)),
    _lightsec(1344, by_operation(536_007, 544_191, 546_776)),
    _avx2("FrodoKEM-640-SHAKE", by_operation(2_806, 2_941, 2_877)),
    _avx2("FrodoKEM-976-SHAKE", by_operation(6_026, 6_096, 5_994)),
    _avx2("FrodoKEM-1344-SHAKE", by_operation(10_725, 10_643, 10_497)),
    _avx2("FrodoKEM-640-AES", by_operation(938, 1_105, 1_044)),
    _avx2("FrodoKEM-976-AES", by_operation(2_017, 2_105, 1_983)),
    _avx2("FrodoKEM-1344-AES", by_operation(3_353, 3_597, 3_326)),
)
"""Howe's LUTs are those of decapsulation alone."""


class FrodoRun(KemRun[ParameterSet]):
    def _rejection_secret(self, secret_key: bytes, forged: bytes) -> bytes:
        return rejection(self._params.lattice, secret_key, forged)


RUN = FrodoRun
