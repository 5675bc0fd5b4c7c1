"""kat: the known-answer procedure on the hardware."""

from argparse import Namespace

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
    flag("--all", "check all 100 records of a FrodoKEM set, and not just the first"),
    reads("--file", "NIST's .rsp to check, or .req to answer", required=False),
    writes("--output", "answers to write; default: the .req's name with .rsp", required=False),
    FORCE,
    JSON,
    unless(_needs_file),
    hardware(),
)
def kat(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import connect
    from litepqc.sw.host.cli.known_answer_file import kat_file
    from litepqc.sw.host.known_answers import hardware, records
    from litepqc.sw.host.schemes import find_set, scheme_of

    if options.file is not None:
        return kat_file(options)
    params = find_set(options.params)
    scheme = scheme_of(params)
    twin = scheme.published_twin(params).name
    if twin not in scheme.published:
        raise InputError(f"{params.name} has no published known answer; `selftest` checks it")
    published = (scheme.published_in_full if options.all else scheme.published).get(twin)
    if published is None:
        raise InputError(f"litepqc knows the digest of only the first record of {params.name}")

    with connect(options, params) as device:
        own, twins = hardware.first_records(device, params)
        seeds = records.seeds(records.ALL_RECORDS)[1:] if options.all else []
        further = [hardware.make_record(device, params, seed) for seed in seeds]
        agrees = all(hardware.decapsulates(device, params, each) for each in [own, *further])

    digest = records.digest_of([twins, *further])
    checks = {
        "digest": (digest == published, f"the published SHA-256 of {twin}"),
        "decapsulation": (agrees, "decapsulation gives the same secret"),
        **scheme.further_checks(params, own, twins),
    }
    results = {name: result for name, (result, _) in checks.items()}
    passed = False not in results.values()
    lines = [f"{_VERDICTS[result]}: {what}" for result, what in checks.values()]
    text = "\n".join([f"{twin} SHA-256 {digest}", *lines])
    report(options, text, params=params.name, passed=passed, sha256=digest, checks=results)
    if not passed:
        raise DeviceError(f"the hardware does not give the known answer for {params.name}")
