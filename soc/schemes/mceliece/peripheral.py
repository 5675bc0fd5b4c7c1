"""Adds the peripheral `mceliece` and the region `buffers` to a LiteX SoC."""

from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.soc.engine import adder

add_mceliece = adder(MCELIECE)
