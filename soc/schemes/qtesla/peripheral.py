"""Adds the peripheral `qtesla` and the region `qtesla_buffers` to a LiteX SoC."""

from litepqc.cores.qtesla.scheme import QTESLA
from litepqc.soc.engine import adder

add_qtesla = adder(QTESLA)
