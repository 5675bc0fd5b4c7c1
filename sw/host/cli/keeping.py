"""The commands on a device's state, and on the secret key that it keeps."""

from argparse import Namespace
from collections.abc import Generator
from contextlib import contextmanager, suppress

from litepqc.cores.params import ParameterSet
from litepqc.soc.engine_source import code_name
from litepqc.sw.host import sizes
from litepqc.sw.host.cli.common import attach, connect, report
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.results import PublicKey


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
            _check_code(device, params)
        device.selftest()
    report(options, f"{device.info.code}: the self-test passed", code=device.info.code, passed=True)


@contextmanager
def new_key(
    device: Device, params: ParameterSet, seed: bytes | None, *, force: bool
) -> Generator[PublicKey]:
    """Has `device` make a key and keep it, unless the block fails to save the public half."""
    _check_code(device, params)  # A mistaken name must not cost the old key.
    state = device.key_state()
    if state.kept and state.locked:
        raise DeviceError("the device keeps a locked secret key; only `litepqc zeroize` ends that")
    if state.kept and not force:
        raise DeviceError("the device keeps a secret key; use --force to overwrite it")
    if state.kept:
        device.zeroize()
    try:
        yield device.keygen_kept(params.name, seed)
    except (InputError, OSError, KeyboardInterrupt):
        with suppress(DeviceError):
            device.zeroize()
            if state.locked:
                device.lock()
        raise


def _check_code(device: Device, params: ParameterSet) -> None:
    if code_name(params) != device.info.code:
        raise DeviceError(f"the device was built for {device.info.code}, not for {params.name}")
