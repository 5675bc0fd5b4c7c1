"""How other libraries keep its keys in PEM and DER. See docs/reference/files.md."""

from itertools import product

from litepqc.cores.frodo.params import PARAMETER_SETS, ParameterSet
from litepqc.sw.host.schemes.conventions import Dialect, in_octet_string

_SIZES = (640, 976, 1344)


def _set(form: str, n: int, generator: str) -> ParameterSet:
    return PARAMETER_SETS[f"{form}FrodoKEM-{n}-{generator}"]


_ISO = {
    _set(form, n, generator): f"1.0.18033.2.2.7.{number}"
    for number, (generator, form, n) in enumerate(
        product(["SHAKE", "AES"], ["", "e"], _SIZES[1:]), 1
    )
}
_BOTAN = {
    _set(form, n, generator): f"1.3.6.1.4.1.25258.1.{family}.{number}"
    for family, (form, generator) in enumerate(product(["", "e"], ["SHAKE", "AES"]), 14)
    for number, n in enumerate(_SIZES, 1)
}
# These were given in round 3, whose FrodoKEM is today's eFrodoKEM.
_BOUNCY_CASTLE = {
    _set("e", n, generator): f"1.3.6.1.4.1.22554.5.2.{number}"
    for number, (n, generator) in enumerate(product(_SIZES, ["AES", "SHAKE"]), 1)
}

DIALECTS = {
    "iso": Dialect(_ISO, secret_key=in_octet_string),
    "botan": Dialect(_BOTAN),
    "bouncycastle": Dialect(_BOUNCY_CASTLE, in_octet_string, in_octet_string),
}
