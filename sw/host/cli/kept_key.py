"""`keygen` without --sk: a new key in the device, and its public half in a file.

An engine holds one key, so the old one must go before the new one can be made. The file at --pk
may be the old key's public half, or that of a key that is safe elsewhere. So it is renamed before
the old key is wiped, and deleted only when the new file has taken its place.
"""

import secrets
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto

from litepqc.cores.scheme import AnySet
from litepqc.sw.host.cli.choices import attach
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.keyfiles.files import Draft, File, Outputs
from litepqc.sw.host.results import PublicKey
from litepqc.sw.host.session import KeyState


class _Key(Enum):
    """What is known of a secret key in the device."""

    NOT_TOUCHED = auto()
    UNKNOWN = auto()
    WIPED = auto()
    SAVED = auto()


def make(
    options: Namespace,
    params: AnySet,
    seed: bytes | None,
    outputs: Outputs,
    encode: Callable[[bytes], bytes],
) -> PublicKey:
    """However it fails, standard error says what has become of the keys and the file."""
    change = _Change(outputs.files[0], params)
    size = len(encode(bytes(params.public_key_bytes)))
    try:
        with outputs.reserved(size) as draft, attach(options, params) as device:
            # This fails for a mistaken name, which must not cost the old key.
            state = device.key_state(params)
            _check_replaceable(state, options)
            try:
                if state.kept:
                    change.wipe_old_key(device)
                change.new = _Key.UNKNOWN
                key = device.keygen_kept(params.name, seed)
                draft.write(encode(key.public_key))
                change.finish()
            except BaseException:
                change.recover(device, draft, state)
                raise
    except BaseException:
        for line in change.describe():
            print(f"litepqc: {line}", file=sys.stderr)
        raise
    return key


def _check_replaceable(state: KeyState, options: Namespace) -> None:
    if state.kept and (state.locked or not state.has_copy):
        key = "locked secret key" if state.locked else "secret key that exists nowhere else"
        raise DeviceError(
            f"the device keeps a {key}. It stays until you run `litepqc zeroize` with this "
            "--device and --params, which destroys it for good"
        )
    if state.kept and not options.force:
        raise DeviceError("the device keeps a secret key; use --force to overwrite it")


class _Change:
    """Each step is noted before it begins, so the account is true wherever a signal comes."""

    def __init__(self, file: File, params: AnySet) -> None:
        self.old = self.new = _Key.NOT_TOUCHED
        self._file, self._path, self._params = file, file.path, params
        self._aside = file.path.with_name(f"{file.path.name[:50]}.retired-{secrets.token_hex(4)}")

    def wipe_old_key(self, device: Device) -> None:
        with self._file.blamed(), suppress(FileNotFoundError):
            self._path.rename(self._aside)
        self.old = _Key.UNKNOWN
        device.zeroize(self._params, forget_imported=False)
        self.old = _Key.WIPED

    def finish(self) -> None:
        self.new = _Key.SAVED
        self._aside.unlink(missing_ok=True)

    def recover(self, device: Device, draft: Draft, state: KeyState) -> None:
        """Leaves the old pair if it is still whole, or the new pair, or neither half of either."""
        with suppress(DeviceError, OSError):
            if draft.is_written:
                self.finish()
            elif self.new is _Key.UNKNOWN:
                device.zeroize(self._params, forget_imported=False)
                self.new = _Key.WIPED
                if state.locked:
                    device.lock(self._params)
            elif self.old is _Key.UNKNOWN:
                kept = device.key_state(self._params).kept
                self.old = _Key.NOT_TOUCHED if kept else _Key.WIPED
            if self.old is _Key.NOT_TOUCHED and self._aside.exists() and not self._path.exists():
                self._aside.rename(self._path)

    def describe(self) -> list[str]:
        lines: list[str] = []
        if self.old is _Key.WIPED:
            lines.append("the device's old secret key has been wiped, and is gone")
        elif self.old is _Key.UNKNOWN:
            lines.append("the device's old secret key may be gone: its wiping was not confirmed")
        if self.new is _Key.SAVED:
            lines.append(f"the device keeps the new key, whose public half is {self._file.name}")
        elif self.new is _Key.UNKNOWN:
            wipe = f"`litepqc zeroize --params {self._params.name}`"
            lines.append(f"no new public key was written; {wipe} wipes any key left over")
        elif self.old is _Key.WIPED:
            lines.append("the device now keeps no key, and no new public key was written")
        if self._aside.exists():
            lines.append(
                f"the earlier {self._file.name} is now {self._aside}; do not use it if it is the "
                "public half of a key that is gone"
            )
        return lines
