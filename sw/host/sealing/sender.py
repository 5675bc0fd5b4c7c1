"""Reads the public keys of a file that is to be sealed, and encapsulates to each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from litepqc.cores.scheme import AnySet, KemSet
from litepqc.cores.schemes import scheme_of
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import readers
from litepqc.sw.host.keyfiles.contents import Contents, fingerprint
from litepqc.sw.host.keyfiles.file_kinds import FileKind, Form
from litepqc.sw.host.keyfiles.files import File, loaded
from litepqc.sw.host.schemes import kem_of, soundness
from litepqc.sw.host.schemes.libraries import no_library
from litepqc.sw.host.sealing import x25519
from litepqc.sw.host.sealing.stanza import MOST_KEYS, Share, sealing_sets

if TYPE_CHECKING:
    from litepqc.sw.host.device import Device


@dataclass(frozen=True)
class Recipient:
    """A public key. That of X25519 has no `params`."""

    file: File
    key: Contents
    params: KemSet | None

    @property
    def name(self) -> str:
        return self.params.name if self.params else x25519.NAME

    @property
    def fingerprint(self) -> bytes:
        return fingerprint(self.key.data)


@dataclass(frozen=True)
class Sent:
    """`by` is the library that has encapsulated, with its version, or else "the device"."""

    share: Share
    secret: bytes = field(repr=False)
    by: str


def read(file: File, named: AnySet | None) -> Recipient:
    whole = loaded(file)
    with file.blamed():
        key = x25519.public_key_in(whole.data)
        if key and named:
            raise InputError(f"holds a key for {x25519.NAME}, but --params is {named.name}")
    if key:
        return Recipient(file, Contents(key, Form.KEY_INFO), None)
    found, (params, *_) = readers.kem_key(whole, FileKind.PUBLIC_KEY, named)
    return Recipient(file, found, params)


def check(recipients: Sequence[Recipient], *, alone: bool) -> None:
    """Refuses keys that are unfit for sealing, each by itself or all together."""
    if len(recipients) > MOST_KEYS:
        raise InputError(f"a file can be sealed for at most {MOST_KEYS} keys")
    firsts: dict[bytes, Recipient] = {}
    for each in recipients:
        with each.file.blamed():
            if (first := firsts.setdefault(each.key.data, each)) is not each:
                raise InputError(f"holds the same key as {first.file}")
            if each.params and each.params not in sealing_sets().values():
                raise InputError(
                    f"{each.name} is only for study; seal takes the sets of the standards"
                )
            if each.params:
                soundness.check_public_key(each.key.data, each.params)
    weak = [each.params for each in recipients if each.params and kem_of(each.params).needs_partner]
    if len(weak) == len(recipients) and not alone:
        raise InputError(
            f"{scheme_of(weak[0]).title} should not protect a file alone, as the README's security "
            f"notice explains. Add a --pk of another KEM or of {x25519.NAME}, or say --alone"
        )


def encapsulate(recipients: Sequence[Recipient], device: "Device | None") -> list[Sent]:
    """With the engines of `device`, and in software for any set that it lacks."""
    sets = [each.params for each in recipients if each.params]
    in_device = [each for each in sets if device and each.code_name in device.info.codes]
    lacking = [each for each in sets if each not in in_device and not kem_of(each).library(each)]
    if device and sets and (lacking or not in_device):
        device.describe((lacking or sets)[0])  # Its error tells how to get that set.
    if lacking:
        names = dict.fromkeys(each.name for each in lacking)
        raise InputError(
            f"{no_library(names)}. Give --device with the port of a board, or with the one that "
            f"`litepqc sim --params {' --params '.join(names)}` prints"
        )
    return [_send(each, device if each.params in in_device else None) for each in recipients]


def _send(recipient: Recipient, device: "Device | None") -> Sent:
    key, params = recipient.key.data, recipient.params
    with recipient.file.blamed():
        if not params:
            (ciphertext, secret), by = x25519.encapsulate(key), x25519.LIBRARY
        elif device:
            made = device.encap(key, params, unchecked=True)
            ciphertext, secret, by = made.ciphertext, made.shared_secret, "the device"
        else:
            library = kem_of(params).library(params)
            assert library
            (ciphertext, secret), by = library.encapsulate(key), library.name
    share = Share(recipient.name, recipient.fingerprint, ciphertext)
    return Sent(share.confirming(secret), secret, by)
