"""The benchmark of FrodoKEM, in which nothing is ever retried."""

from hashlib import shake_128, shake_256

from litepqc.cores.frodo.params import ParameterSet
from litepqc.sw.host.bench.run import Run


class FrodoRun(Run[ParameterSet]):
    def _accepted_draw(self, public_key: bytes) -> bytes:
        return self._random.randbytes(self._params.random_bytes)

    def _rejection_secret(self, secret_key: bytes, forged: bytes) -> bytes:
        lattice = self._params.lattice
        shake = shake_128 if lattice.shake128 else shake_256
        return shake(forged + secret_key[: lattice.hash_bytes]).digest(lattice.hash_bytes)
