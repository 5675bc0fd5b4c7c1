"""How polynomials move between the cores: in words of a few coefficients, the lowest first."""

from amaranth.lib import stream

from litepqc.cores.mlkem.params import ROOT, N, Q
from litepqc.cores.ntt.modulus import Modulus
from litepqc.cores.ntt.ring import Ring

MODULUS = Modulus(Q)
RING = Ring(MODULUS, N, ROOT)


def polynomials(lanes: int) -> stream.Signature:
    return stream.Signature(RING.word(lanes))


def octets(lanes: int) -> stream.Signature:
    """Bytes move in words of one for each lane."""
    return stream.Signature(8 * lanes)
