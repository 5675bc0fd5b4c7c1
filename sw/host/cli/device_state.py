"""The commands on a device's state, and on the secret key that it keeps."""

from argparse import Namespace
from typing import TYPE_CHECKING

from litepqc.sw.host.cli.options import (
    JSON,
    command,
    hardware,
    option,
    unless,
)
from litepqc.sw.host.cli.reporting import report

if TYPE_CHECKING:
    from litepqc.sw.host.device import Device

_LOCKED = {True: "the key is locked", False: "there is no key yet; the next one will be locked"}
_ONE_ENGINE = option("--params", "SET", "only the engine for this set; default: every engine")


@command(
    "have a device refuse to export or replace its secret key",
    _ONE_ENGINE,
    JSON,
    hardware(simulated=False),
)
def lock(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, named_set

    params = named_set(options)
    with attach(options, params) as device:
        device.lock(params)
        others = [] if params else _further_codes(device)
        states = {params.code_name if params else device.info.code: device.key_state(params)}
        states |= {code: device.key_state(code) for code in others}
    lines = [
        f"{options.device}: {f'{code}: ' if others else ''}{_LOCKED[state.kept]}"
        for code, state in states.items()
    ]
    kept = any(state.kept for state in states.values())
    report(options, "\n".join(lines), kept=kept, locked=True)


@command(
    "wipe a device's secret key, lock and random generator",
    _ONE_ENGINE,
    JSON,
    hardware(simulated=False),
)
def zeroize(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, named_set

    params = named_set(options)
    with attach(options, params) as device:
        device.zeroize(params)
    wiped = "every engine" if _further_codes(device) else "the engine"
    if params:
        wiped = f"the engine for {params.code_name}"
    report(options, f"{options.device}: {wiped} is wiped", kept=False, locked=False)


def _nothing_to_test(options: Namespace) -> str | None:
    if options.device is None and options.params is None:
        return "give --device, or --params for a private simulator"
    return None


@command(
    "have the device check itself against known answers",
    option("--params", "SET", "needed for a private simulator; default: every engine"),
    JSON,
    hardware(),
    unless(_nothing_to_test),
)
def selftest(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, connect, named_set

    params = named_set(options)
    with connect(options, params) if params else attach(options) as device:
        device.selftest(params)
        code = params.code_name if params else device.info.code
        lines = [f"{code}: the self-test passed"]
        for other in [] if params else _further_codes(device):
            if device.key_state(other).kept:
                lines.append(f"{other}: not tested, since that would overwrite its secret key")
            else:
                device.selftest(other)
                lines.append(f"{other}: the self-test passed")
    report(options, "\n".join(lines), code=code, passed=True)


def _further_codes(device: "Device") -> list[str]:
    """Those of the engines beside the first."""
    return [code for code in device.info.codes if code != device.info.code]
