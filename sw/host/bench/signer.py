"""The steps and checks of a signer's benchmark: a key's first signature, of one byte."""

from litepqc.cores.scheme import SignerSet
from litepqc.sw.host.bench.run import Run
from litepqc.sw.host.known_answers.signatures import (
    MESSAGE,
    answer,
    known_keys,
    nist_answer,
    sign_once,
)
from litepqc.sw.host.schemes import signer_of

STEPS = "keygen", "load", "sign", "check", "verify"


class SignerRun(Run[SignerSet]):
    def _steps(self, *, with_link: bool) -> dict[str, int]:
        probe, params = self._probe, self._params
        keys = self._call("keygen", lambda: known_keys(probe, params))
        self._note("keygen", keys.cycles)
        signed = self._call("sign", lambda: sign_once(probe, params, keys.secret_key))
        self._note("sign", signed.cycles + signed.check_cycles)
        found = self._call(
            "verify", lambda: probe.verify(keys.public_key, MESSAGE, signed.signature, params)
        )
        self._note("verify", found.cycles)

        forged = probe.verify(keys.public_key, b"", signed.signature, params)
        self._check("a round trip", found.valid, True)
        self._check("the refusal of another message", forged.valid, False)
        if digests := (signer := signer_of(params)).published.get(params.name):
            is_nists = signer.nist_title(params)
            known = nist_answer(probe, params) if is_nists else answer(probe, params, keys)
            self._check("the published known answer", known.digests, digests)
        counts = keys.cycles, signed.load_cycles, signed.cycles, signed.check_cycles, found.cycles
        return dict(zip(STEPS, counts, strict=True))
