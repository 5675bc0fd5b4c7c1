"""The benchmark of ML-KEM, and other designs as their authors published them."""

from litepqc.cores.mlkem.params import ParameterSet
from litepqc.soc.schemes.mlkem.plain_model import rejection
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.kem import KemRun

_KYBER = (
    "published; on an Artix-7; for Kyber, which hashes a little more than ML-KEM; against our "
    "decapsulation with the key loaded"
)
_GUESSED = f"{_KYBER}; its abstract names neither the set nor the operations, so we assume them"


def _design(name: str, n: int, caveat: str, **microseconds: float) -> Design:
    seconds = {operation: time / 1e6 for operation, time in microseconds.items()}
    return Design(name, f"ML-KEM-{n}", caveat, {}, seconds, whole=False, hardware=True)


PUBLISHED = (
    _design("George Mason University", 512, _KYBER, encap=14.8, decap=21.4),
    _design("George Mason University", 768, _KYBER, encap=19.9, decap=27.2),
    _design("George Mason University", 1024, _KYBER, encap=28.4, decap=36.2),
    _design("Bisheh-Niasar et al.", 512, _GUESSED, keygen=9, encap=12, decap=19),
)


class MlKemRun(KemRun[ParameterSet]):
    def _rejection_secret(self, secret_key: bytes, forged: bytes) -> bytes:
        return rejection(secret_key, forged)


RUN = MlKemRun
