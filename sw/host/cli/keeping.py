"""The commands on a device's state, and on the secret key that it keeps."""

from argparse import Namespace

from litepqc.sw.host import sizes
from litepqc.sw.host.cli.common import attach, check_code, connect, report


def lock(options: Namespace) -> None:
    with attach(options) as device:
        device.lock()
        kept = device.key_state().kept
    text = "the key is locked" if kept else "there is no key yet; the next one will be locked"
    report(options, f"{options.device}: {text}", kept=kept, locked=True)


def zeroize(options: Namespace) -> None:
    with attach(options) as device:
        device.zeroize()
    report(options, f"{options.device}: the engine is wiped", kept=False, locked=False)


def selftest(options: Namespace) -> None:
    params = None if options.params is None else sizes.parameter_set(options.params)
    with connect(options, params) if params else attach(options) as device:
        if params:
            check_code(device, params)
        device.selftest()
    report(options, f"{device.info.code}: the self-test passed", code=device.info.code, passed=True)
