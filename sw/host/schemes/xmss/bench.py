"""The benchmark of XMSS: the fastest design in Wang's dissertation, on a Cyclone V."""

from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.signer import SignerRun


def _wang(code: str, keygen: int, sign: int, verify: int) -> Design:
    cycles = {"keygen": keygen, "sign": sign, "verify": verify}
    caveat = "Wang's signing is a mean, and keeps no whole tree."
    return Design("Wang", code, caveat, cycles, mhz=93.1)


PUBLISHED = (
    _wang("XMSS-SHA2_10_256", 320_000_000, 926_000, 541_000),
    _wang("XMSS-SHA2_16_256", 21_000_000_000, 990_000, 560_000),
)


class XmssRun(SignerRun):
    published = PUBLISHED


RUN = XmssRun
