"""qTESLA's known answers."""

from litepqc.cores.qtesla.params import P_I, P_III, SEED_BYTES, ParameterSet
from litepqc.cores.qtesla.scheme import QTESLA
from litepqc.sw.host.schemes.conventions import SignerConventions

_FIRST = {
    P_I.name: "64520cad056b586b3660a886119c3ff72e4d0b24aecc5a862e17c6f1a540b8d2",
    P_III.name: "8193c39dbff535c542331376d2b074e222dc56e04218e982daaf60639b5d0028",
}
_ALL = {
    P_I.name: "e404a3314128cad517d26b96890e5fc98969000e23c09e8f3f0408fc7c3b3833",
    P_III.name: "e42af6f539969f03f55cd793186bd948e58ec26941642ee4a2361e68bd47c5bc",
}
"""Of the answers of the portable reference code of November 2019."""
_USUAL = {P_I: 42, P_III: 46}
"""With 32 of this byte, the signature of `bench` takes 9 or 7 attempts, as on average."""


class QTesla(SignerConventions[ParameterSet]):
    published, published_in_full = _FIRST, _ALL
    input_faults = {  # noqa: RUF012 - nothing changes it
        "UNLUCKY": "all 256 attempts at a signature have failed; sign with other random bytes"
    }

    def nist_title(self, params: ParameterSet) -> str:
        return params.name.replace("TESLA", "Tesla")

    def usual_random(self, params: ParameterSet) -> bytes:
        return bytes([_USUAL.get(params, 0)] * SEED_BYTES)


CONVENTIONS = QTesla(QTESLA)
