"""kat: the known-answer procedure on the hardware."""

from argparse import Namespace

from litepqc.sw.host import sizes
from litepqc.sw.host.cli.common import connect, report
from litepqc.sw.host.cli.known_answer_file import kat_file
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.kat import PUBLISHED, PUBLISHED_SECRETS, records, without_confirmation

_VERDICTS = {True: "ok", False: "FAILED", None: "not checked"}


def kat(options: Namespace) -> None:
    if options.file is not None:
        return kat_file(options)
    params = sizes.parameter_set(options.params)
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
