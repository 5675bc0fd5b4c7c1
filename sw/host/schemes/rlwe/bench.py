"""The design that binary Ring-LWE is compared with, as its authors published it."""

from litepqc.sw.host.bench.baselines import Design

_CAVEAT = "published; on a Stratix V; only its multiplier and decoder, against our whole operation"

PUBLISHED = tuple(
    Design(
        "Xie et al.",
        f"BinaryRingLWE-{n}",
        _CAVEAT,
        {"decap": cycles},
        {"decap": cycles / mhz / 1e6},
        mhz,
        (alms, "ALMs"),
        whole=False,
    )
    for n, cycles, mhz, alms in ((256, 265, 254, 6_159), (512, 522, 195, 12_418))
)
