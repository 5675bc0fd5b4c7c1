"""Adds the peripheral `xmss` and the region `xmss_buffers` to a LiteX SoC."""

from litepqc.cores.xmss.scheme import XMSS
from litepqc.soc.engine import adder

add_xmss = adder(XMSS)
