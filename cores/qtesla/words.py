"""How things move between the cores: bytes in words of 64 bits, and coefficients in lanes."""

from amaranth.lib import stream

from litepqc.cores.qtesla.params import ParameterSet

WORD_BITS = 64
WORD_BYTES = WORD_BITS // 8
WORDS = stream.Signature(WORD_BITS)


def polynomials(params: ParameterSet, lanes: int) -> stream.Signature:
    """Of residues, the lowest first."""
    return stream.Signature(params.ring.word(lanes))
