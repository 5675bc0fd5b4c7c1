"""Adds the peripheral `rlwe` and the region `rlwe_buffers` to a LiteX SoC."""

from litepqc.cores.rlwe.scheme import RLWE
from litepqc.soc.engine import adder

add_rlwe = adder(RLWE)
