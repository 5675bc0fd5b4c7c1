"""Adds the peripheral `mlkem` and the region `mlkem_buffers` to a LiteX SoC."""

from litepqc.cores.mlkem.scheme import MLKEM
from litepqc.soc.engine import adder

add_mlkem = adder(MLKEM)
