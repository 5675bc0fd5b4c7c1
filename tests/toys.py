"""Codes and profiles small enough for Amaranth's simulator."""

from dataclasses import replace

from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import FAST, SMALL

CODES = {
    # t is a power of two, and rows and syndromes are whole bytes, as in mceliece348864.
    "m6": Code(Field(0x43), 4, 56, ((2, 1), (1, 2), (0, 1)), mu=4, nu=8),
    # The support is the whole field, as in mceliece8192128.
    "m5": Code(Field(0x25), 3, 32, ((1, 1), (0, 1)), mu=4, nu=8),
    # Rows and syndromes are padded, as in mceliece6960119.
    "m7": Code(Field(0x83), 5, 104, ((2, 1), (0, 1)), mu=4, nu=8),
}

PROFILES = {
    "wide": replace(
        FAST,
        name="wide",
        panel=4,
        strip=32,
        column_lanes=16,
        port_width=32,
        goppa_lanes=4,
        fft_lanes=2,
        syndrome_lanes=4,
        locator_lanes=2,
    ),
    "narrow": replace(SMALL, name="narrow", panel=2, strip=16, column_lanes=4, port_width=16),
}
