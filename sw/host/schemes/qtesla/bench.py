"""The benchmark of qTESLA: the design in Wang's dissertation, on an Artix-7."""

from litepqc.sw.host.bench.baselines import Design


def _wang(code: str, keygen: int, sign: int, verify: int) -> Design:
    cycles = {"keygen": keygen, "sign": sign, "verify": verify}
    caveat = "published; means, on an Artix-7 at an estimated 121 MHz; only our signing has a check"
    return Design("Wang", code, caveat, cycles, mhz=121)


PUBLISHED = (
    _wang("qTESLA-p-I", 925_000, 4_165_000, 947_000),
    _wang("qTESLA-p-III", 2_305_000, 7_745_000, 2_316_000),
)
