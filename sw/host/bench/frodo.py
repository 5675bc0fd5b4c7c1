"""The benchmark of FrodoKEM, in which nothing is ever retried."""

from litepqc.cores.frodo.params import ParameterSet
from litepqc.soc.schemes.frodo.answers import rejection
from litepqc.sw.host.bench.run import Run


class FrodoRun(Run[ParameterSet]):
    def _accepted_draw(self, public_key: bytes) -> bytes:
        return self._random.randbytes(self._params.random_bytes)

    def _rejection_secret(self, secret_key: bytes, forged: bytes) -> bytes:
        return rejection(self._params.lattice, secret_key, forged)
