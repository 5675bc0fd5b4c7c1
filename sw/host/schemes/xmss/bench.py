"""The benchmark of XMSS: the fastest design in Wang's dissertation, on a Cyclone V."""

from litepqc.sw.host.bench.baselines import Design


def _wang(code: str, keygen: int, sign: int, verify: int) -> Design:
    cycles = {"keygen": keygen, "sign": sign, "verify": verify}
    caveat = "published; on a Cyclone V at 93.1 MHz; its signing is a mean, and keeps no whole tree"
    return Design("Wang", code, caveat, cycles, mhz=93.1, whole=False)


PUBLISHED = (
    _wang("XMSS-SHA2_10_256", 320_000_000, 926_000, 541_000),
    _wang("XMSS-SHA2_16_256", 21_000_000_000, 990_000, 560_000),
)
