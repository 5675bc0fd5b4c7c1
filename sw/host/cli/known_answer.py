"""kat: the known-answer procedure on the hardware."""

from argparse import Namespace

from litepqc.sw.host.cli.options import (
    A_SET,
    FORCE,
    JSON,
    command,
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
    return None


@command(
    "check the hardware against known answers, or write them",
    option("--params", "SET", f"{A_SET}; a .rsp file may name it"),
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
    from litepqc.sw.host.schemes.mceliece import parameter_sets
    from litepqc.sw.host.schemes.mceliece.kat import (
        PUBLISHED,
        PUBLISHED_SECRETS,
        records,
        without_confirmation,
    )

    if options.file is not None:
        return kat_file(options)
    params = parameter_sets.parameter_set(options.params)
    twin = without_confirmation(params).name
    if twin not in PUBLISHED:
        raise InputError(f"{params.name} has no published known answer; `selftest` checks it")
    with connect(options, params) as device:

        def keygen(seed: bytes) -> tuple[bytes, bytes]:
            keys = device.keygen(params.name, seed)
            return keys.public_key, keys.secret_key

        own, plain = records(device, params, keygen)
        decapsulated = device.decap(own.sk, own.ct, params.name).shared_secret

    checks: dict[str, tuple[bool | None, str]] = {
        "digest": (plain.digest == PUBLISHED[twin], f"the published SHA-256 of {twin}"),
        "decapsulation": (decapsulated == own.ss, "decapsulation gives the same secret"),
    }
    if params.confirm:
        checks["syndrome"] = own.ct.startswith(plain.ct), f"the ciphertext extends that of {twin}"
        secret = PUBLISHED_SECRETS.get(params.name)
        checks["shared_secret"] = (
            (own.ss.hex() == secret, "the published shared secret")
            if secret
            else (None, f"the shared secret: litepqc knows no published one for {params.name}")
        )

    results = {name: result for name, (result, _) in checks.items()}
    passed = False not in results.values()
    lines = [f"{_VERDICTS[result]}: {what}" for result, what in checks.values()]
    text = "\n".join([f"{twin} SHA-256 {plain.digest}", *lines])
    report(options, text, params=params.name, passed=passed, sha256=plain.digest, checks=results)
    if not passed:
        raise DeviceError(f"the hardware does not give the known answer for {params.name}")
