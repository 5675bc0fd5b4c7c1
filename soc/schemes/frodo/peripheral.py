"""Adds the peripheral `frodo` and the region `frodo_buffers` to a LiteX SoC."""

from litepqc.cores.frodo.scheme import FRODO
from litepqc.soc.engine import adder

add_frodo = adder(FRODO)
