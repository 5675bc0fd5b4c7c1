"""The benchmark of SIKE, and other designs as their authors published them."""

from litepqc.cores.sike.params import ParameterSet
from litepqc.soc.schemes.sike import plain_model
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.kem import KemRun

_CAVEAT = "published; on a Virtex-7; without SHAKE, as table 6.6 of Wang's dissertation has it"
_ENCAPSULATIONS = {
    "Wang, 32-bit digits": {434: (5_836, 33.4), 751: (24_806, 140.7)},
    "Wang, 64-bit digits": {434: (3_899, 34.0), 751: (14_650, 122.9)},
    "Massolino et al.": {434: (1_672, 10.2), 751: (4_158, 25.3)},
    "Koziel et al.": {434: (930, 5.5), 751: (2_210, 13.8)},
}
"""Thousands of cycles, and milliseconds."""

PUBLISHED = tuple(
    Design(name, f"SIKEp{bits}", _CAVEAT, {"encap": 1000 * k}, {"encap": ms / 1000}, hardware=True)
    for name, figures in _ENCAPSULATIONS.items()
    for bits, (k, ms) in figures.items()
)


class SikeRun(KemRun[ParameterSet]):
    def _rejection_secret(self, secret_key: bytes, forged: bytes) -> bytes:
        return plain_model.decapsulate(self._params, secret_key, forged)


RUN = SikeRun
