"""Adds the peripheral `sike` and the region `sike_buffers` to a LiteX SoC."""

from litepqc.cores.sike.scheme import SIKE
from litepqc.soc.engine import adder

add_sike = adder(SIKE)
