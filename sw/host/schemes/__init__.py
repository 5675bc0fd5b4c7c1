"""What the host knows of each scheme, and which scheme a name or a set belongs to."""

from typing import Any, cast

from litepqc.cores.scheme import AnyProfile as AnyProfile
from litepqc.cores.scheme import AnySet as AnySet
from litepqc.cores.scheme import KemSet as KemSet
from litepqc.cores.xmss import params as xmss_params
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.schemes.frodo.scheme import Frodo
from litepqc.sw.host.schemes.mceliece.scheme import McEliece
from litepqc.sw.host.schemes.scheme import Kem, Scheme
from litepqc.sw.host.schemes.xmss.scheme import Xmss

SignerSet = xmss_params.ParameterSet

DEFAULT: Scheme[Any, Any] = McEliece()
"""The scheme to assume where nothing names one."""
SCHEMES: tuple[Scheme[Any, Any], ...] = (DEFAULT, Frodo(), Xmss())


def find_set(name: str) -> AnySet:
    """The set of any scheme that is called `name`."""
    find_outline(name)
    return scheme_named(name).find_set(name)


def find_outline(name: str) -> AnySet:
    """The same at once, but with only its name and sizes if the rest would take a search."""
    try:
        return scheme_named(name).outline(name)
    except InputError as error:
        if any(scheme.claims(name) for scheme in SCHEMES):
            raise
        others = (f"{each.title} has sets such as {next(iter(each.sets))}" for each in SCHEMES[1:])
        raise InputError(". ".join([str(error), *others])) from None


def scheme_named(name: str) -> Scheme[Any, Any]:
    """The scheme that a set's name is meant for."""
    return next((scheme for scheme in SCHEMES if scheme.claims(name)), DEFAULT)


def scheme_of(params: AnySet | None) -> Scheme[Any, Any]:
    owners = (scheme for scheme in SCHEMES if isinstance(params, scheme.hardware.set_type))
    return next(owners, DEFAULT)


def kem_of(params: KemSet) -> Kem[Any, Any]:
    return cast("Kem[Any, Any]", scheme_of(params))


def only_kem(params: AnySet) -> KemSet:
    if not isinstance(params, KemSet):
        raise InputError(f"{params.name} is not a KEM: its keys are for sign and verify")
    return params


def only_signer(params: AnySet) -> SignerSet:
    if isinstance(params, KemSet):
        raise InputError(f"{params.name} makes no signatures: its keys are for encap and decap")
    return params
