"""Which scheme a set's name belongs to, and that scheme's `Conventions`.

A scheme's folder here may have these modules, and one from outside the package has them beside its
description. A scheme that has none of them works with the defaults.

    conventions  CONVENTIONS: its identifiers, digests and checks of keys
    client       CLIENT: for a signer whose keys have a state
    bench        PUBLISHED: the designs to compare with; RUN: further steps of `litepqc bench`
    blocks       measure_blocks: for `litepqc bench --blocks`

A `help.txt` in its folder here goes into `litepqc --help`.
"""

from functools import cache
from typing import Any, cast

from litepqc.cores.scheme import AnyScheme, AnySet, Kem, KemSet, SignerSet
from litepqc.cores.schemes import SCHEMES, scheme_of
from litepqc.soc.parts import find_part
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.schemes.conventions import Conventions, KemConventions, SignerConventions


def host_part(scheme: AnyScheme, part: str) -> Any:  # noqa: ANN401 - a module, or None
    return find_part(scheme, part, __name__)


def first_scheme() -> AnyScheme:
    """The one to assume where nothing names one."""
    return next(iter(SCHEMES.values()))


@cache
def conventions_for(scheme: AnyScheme) -> Conventions[Any]:
    if part := host_part(scheme, "conventions"):
        return part.CONVENTIONS
    return KemConventions(scheme) if isinstance(scheme, Kem) else SignerConventions(scheme)


def all_conventions() -> list[Conventions[Any]]:
    return [conventions_for(scheme) for scheme in SCHEMES.values()]


def conventions_of(params: AnySet) -> Conventions[Any]:
    return conventions_for(scheme_of(params))


def kem_of(params: KemSet) -> KemConventions[Any]:
    return cast("KemConventions[Any]", conventions_of(params))


def signer_of(params: SignerSet) -> SignerConventions[Any]:
    return cast("SignerConventions[Any]", conventions_of(params))


def find_set(name: str) -> AnySet:
    """The set of any scheme that is called `name`."""
    find_outline(name)
    return conventions_for(scheme_named(name)).find_set(name)


def find_outline(name: str) -> AnySet:
    """The same at once, but with only its name and sizes if the rest would take a search."""
    try:
        return conventions_for(scheme_named(name)).outline(name)
    except InputError as error:
        if is_claimed(name):
            raise
        _, *others = (each for each in SCHEMES.values() if not each.research)
        examples = (f"{each.title} has sets such as {next(iter(each.sets))}" for each in others)
        raise InputError(". ".join([str(error), *examples])) from None


def is_claimed(name: str) -> bool:
    return any(each.claims(name) for each in all_conventions())


def scheme_named(name: str) -> AnyScheme:
    """The scheme that a set's name is meant for."""
    return next((s for s in SCHEMES.values() if conventions_for(s).claims(name)), first_scheme())


def only_kem(params: AnySet) -> KemSet:
    if not isinstance(params, KemSet):
        raise InputError(f"{params.name} is not a KEM: its keys are for sign and verify")
    return params


def only_signer(params: AnySet) -> SignerSet:
    if not isinstance(params, SignerSet):
        raise InputError(f"{params.name} makes no signatures: its keys are for encap and decap")
    return params


def only_bare(params: AnySet) -> KemSet:
    """Refuses a set whose engine cannot be used without the KEM around it."""
    able = [each for each in SCHEMES.values() if "ENCRYPT" in each.optional_operations]
    if scheme_of(params) not in able:
        titles = " and ".join(scheme.title for scheme in able)
        raise InputError(f"only {titles} can encrypt or decrypt an error vector")
    return only_kem(params)
