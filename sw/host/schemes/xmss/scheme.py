"""XMSS, as the host's shared code sees it."""

from collections.abc import Callable, Collection
from typing import Any

from litepqc.cores.errors import BuildError
from litepqc.cores.xmss.activity import Activity
from litepqc.cores.xmss.interface import COUNT_BYTES, INDEX_BYTES, SIGNATURES, Operation
from litepqc.cores.xmss.params import (
    CHAINS,
    IDENTIFIER_BYTES,
    PARAMETER_SETS,
    TOY_SETS,
    ParameterSet,
)
from litepqc.cores.xmss.profiles import PROFILES, Profile
from litepqc.cores.xmss.scheme import XMSS, check_trees_fit, trees_fit
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.schemes.scheme import Buffers, Dialect, Scheme, in_octet_string
from litepqc.sw.host.schemes.xmss import kat, label
from litepqc.sw.host.schemes.xmss.client import XmssClient
from litepqc.sw.host.schemes.xmss.signing_key import MAGIC
from litepqc.sw.host.schemes.xmss.unsupported import UNSUPPORTED

_BY_LOWER_CASE = {name.lower(): params for name, params in (PARAMETER_SETS | TOY_SETS).items()}
_PORT_WIDTHS = (16, 32, 64, 128, 256)


def _by_family(single: str, layered: str) -> dict[ParameterSet, str]:
    return {each: layered if each.layers > 1 else single for each in PARAMETER_SETS.values()}


_OLDER = Dialect(
    _by_family("0.4.0.127.0.15.1.1.13.0", "0.4.0.127.0.15.1.1.14.0"), public_key=in_octet_string
)


class Xmss(Scheme[ParameterSet, Profile]):
    """A public key names its set but for the family, which a PEM or a signature's size tells."""

    hardware, sets, toys, profiles = XMSS, PARAMETER_SETS, TOY_SETS, PROFILES
    unsupported, key_file_magic = UNSUPPORTED, MAGIC
    client = XmssClient
    stages = tuple(Activity)
    dialects = {  # noqa: RUF012 - nothing changes it
        "rfc9802": Dialect(_by_family("1.3.6.1.5.5.7.6.34", "1.3.6.1.5.5.7.6.35")),
        "botan": _OLDER,
        "bouncycastle": _OLDER,
    }
    published = kat.PUBLISHED

    def claims(self, name: str) -> bool:
        return "xmss" in name.lower()

    def find_set(self, name: str) -> ParameterSet:
        if params := _BY_LOWER_CASE.get(name.lower()):
            return params
        known = next((each for each in UNSUPPORTED if each.name.lower() == name.lower()), None)
        problem = f"{known.name} is not supported" if known else f"unknown parameter set {name!r}"
        raise InputError(
            f"{problem}; the supported sets of XMSS are {', '.join(PARAMETER_SETS)}, "
            f"and the toys {' and '.join(TOY_SETS)}"
        )

    def identifier_in(self, public_key: bytes) -> int:
        return int.from_bytes(public_key[:IDENTIFIER_BYTES])

    def check_makes_keys(self, params: ParameterSet) -> None:
        try:
            check_trees_fit(params)
        except BuildError as error:
            raise InputError(str(error)) from None

    def usual_operations(self, params: ParameterSet) -> tuple[Any, ...]:
        return SIGNATURES if trees_fit(params) else (Operation.VERIFY,)

    def buffers(self, constant: Callable[[str], int]) -> Buffers:
        key = constant("public_key_bytes")
        outputs = {
            "EXPORT_KEY": constant("secret_key_bytes"),
            "SIGN": INDEX_BYTES + constant("signature_bytes") + COUNT_BYTES,
        }
        return Buffers(1, key, key, outputs, constant("trees_offset") - 8, label.PLACE)

    def check_count(self, key: str, count: int) -> None:
        if key == "lanes" and not 1 <= count <= CHAINS:
            raise InputError(f"lanes must be from 1 to {CHAINS}, not {count}")
        if key == "port_width" and count not in _PORT_WIDTHS:
            raise InputError(f"port_width must be a power of two from 16 to 256, not {count}")

    def check_profile(self, profile: Profile, given: Collection[str]) -> None:
        """Any count of lanes goes with any port."""
