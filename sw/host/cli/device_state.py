"""The commands on a device's state, and on the secret key that it keeps."""

from argparse import Namespace

from litepqc.sw.host.cli.options import (
    JSON,
    command,
    hardware,
    option,
    unless,
)
from litepqc.sw.host.cli.reporting import report


@command(
    "have a device refuse to export or replace its secret key", JSON, hardware(simulated=False)
)
def lock(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach

    with attach(options) as device:
        device.lock()
        kept = device.key_state().kept
    text = "the key is locked" if kept else "there is no key yet; the next one will be locked"
    report(options, f"{options.device}: {text}", kept=kept, locked=True)


@command("wipe a device's secret key, lock and random generator", JSON, hardware(simulated=False))
def zeroize(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach

    with attach(options) as device:
        device.zeroize()
    report(options, f"{options.device}: the engine is wiped", kept=False, locked=False)


def _nothing_to_test(options: Namespace) -> str | None:
    if options.device is None and options.params is None:
        return "give --device, or --params for a private simulator"
    return None


@command(
    "have the device check itself against known answers",
    option("--params", "SET", "needed for a private simulator"),
    JSON,
    hardware(),
    unless(_nothing_to_test),
)
def selftest(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, check_code, connect
    from litepqc.sw.host.schemes.mceliece import parameter_sets

    params = None if options.params is None else parameter_sets.parameter_set(options.params)
    with connect(options, params) if params else attach(options) as device:
        if params:
            check_code(device, params)
        device.selftest()
    report(options, f"{device.info.code}: the self-test passed", code=device.info.code, passed=True)
