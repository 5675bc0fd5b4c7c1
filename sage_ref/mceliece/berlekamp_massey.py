"""The error locator of a sequence of syndromes."""

from collections.abc import Sequence
from importlib import import_module

from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fields import elements, integers

# This must follow `fields`, which starts Sage.
berlekamp_massey = import_module("sage.matrix.berlekamp_massey").berlekamp_massey


def locator(field: Field, syndromes: Sequence[int]) -> list[int]:
    """The t low coefficients of the monic σ(x) = Σ Λ_j x^(t−j), from 2t syndromes.

    Λ is the shortest recurrence of the syndromes. If that is longer than t, no error of weight t or
    less has these syndromes, and the result means nothing.
    """
    t = len(syndromes) // 2
    minimal = berlekamp_massey(elements(field, syndromes))
    return integers(minimal.shift(t - minimal.degree()).list()[:t])
