"""kat: the known-answer procedure on the hardware."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from litepqc.sw.host.cli.options import (
    A_SET,
    FORCE,
    JSON,
    command,
    flag,
    hardware,
    option,
    reads,
    unless,
    writes,
)
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.errors import DeviceError, InputError

if TYPE_CHECKING:
    from litepqc.cores.scheme import AnySet, KemSet, SignerSet
    from litepqc.sw.host.schemes.conventions import Checks

_VERDICTS = {True: "ok", False: "FAILED", None: "not checked"}


def _needs_file(options: Namespace) -> str | None:
    if options.file is None and options.params is None:
        return "give --params, or a --file that names the set"
    if options.file is None and (options.output is not None or options.force):
        return "--output and --force need --file"
    if options.file is not None and options.all:
        return "--all has records of its own, so leave out --file"
    return None


@command(
    "check the hardware against known answers, or write them",
    option("--params", "SET", f"{A_SET}; a .rsp file may name it"),
    flag("--all", "check all 100 records, if their digest is known, and not just the first"),
    reads("--file", "NIST's .rsp to check, or .req to answer", required=False),
    writes("--output", "answers to write; default: the .req's name with .rsp", required=False),
    FORCE,
    JSON,
    unless(_needs_file),
    hardware(),
)
def kat(options: Namespace) -> None:
    from litepqc.cores.scheme import KemSet
    from litepqc.sw.host.cli.known_answer_file import kat_file
    from litepqc.sw.host.schemes import find_set, only_signer

    if options.file is not None:
        return kat_file(options)
    params = find_set(options.params)
    if isinstance(params, KemSet):
        _check_kem(options, params)
    else:
        _check_signer(options, only_signer(params))


def _check_kem(options: Namespace, params: KemSet) -> None:
    from litepqc.sw.host.cli.choices import connect
    from litepqc.sw.host.known_answers import cases, kems
    from litepqc.sw.host.schemes import kem_of

    scheme = kem_of(params)
    twin = scheme.published_twin(params).name
    if twin not in scheme.published:
        raise _unpublished(params)
    published = (scheme.published_in_full if options.all else scheme.published).get(twin)
    if published is None:
        raise InputError(f"litepqc knows the digest of only the first record of {params.name}")

    with connect(options, params) as device:
        own, twins = kems.first_cases(device, params)
        seeds = cases.seeds(cases.ALL_CASES)[1:] if options.all else []
        further = [kems.run_case(device, params, seed) for seed in seeds]
        agrees = all(kems.decapsulates(device, params, each) for each in [own, *further])

    digest = cases.digest_of([twins, *further])
    checks = {
        "digest": (digest == published, f"the published SHA-256 of {twin}"),
        "decapsulation": (agrees, "decapsulation gives the same secret"),
        **scheme.further_checks(params, own, twins),
    }
    _conclude(options, params, f"{twin} SHA-256 {digest}", checks, sha256=digest)


def _check_signer(options: Namespace, params: SignerSet) -> None:
    from litepqc.sw.host.cli.choices import connect
    from litepqc.sw.host.known_answers.cases import ALL_CASES
    from litepqc.sw.host.known_answers.signatures import answer, known_keys, nist_answer
    from litepqc.sw.host.schemes import signer_of

    signer = signer_of(params)
    if params.name not in signer.published:
        raise _unpublished(params)
    published = (signer.published_in_full if options.all else signer.published).get(params.name)
    if published is None:
        raise InputError(f"{params.name} has only one known answer, so leave out --all")
    with connect(options, params) as device:
        if signer.nist_title(params):
            found = nist_answer(device, params, ALL_CASES if options.all else 1)
            kind, digests = "SHA-256", {"sha256": found.digests}
        else:
            found = answer(device, params, known_keys(device, params))
            kind, digests = "SHAKE128", {"shake128": found.digests.split()}
    checks: Checks = {
        "digest": (found.digests == published, "the published digests of the key and signature"),
        "verification": (found.accepted, "the signature is accepted"),
        "refusal": (found.other_refused, "it is refused for another message"),
    }
    _conclude(options, params, f"{params.name} {kind} {found.digests}", checks, **digests)


def _unpublished(params: AnySet) -> InputError:
    return InputError(f"{params.name} has no published known answer; `selftest` checks it")


def _conclude(
    options: Namespace, params: AnySet, title: str, checks: Checks, **digests: object
) -> None:
    results = {name: result for name, (result, _) in checks.items()}
    passed = False not in results.values()
    lines = [f"{_VERDICTS[result]}: {what}" for result, what in checks.values()]
    text = "\n".join([title, *lines])
    report(options, text, params=params.name, passed=passed, **digests, checks=results)
    if not passed:
        raise DeviceError(f"the hardware does not give the known answer for {params.name}")
