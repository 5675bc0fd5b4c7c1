"""Finds the shared secret of each share in a stanza, among the keys of files and of a device."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from litepqc.cores.scheme import KemSet
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import MissingSetError
from litepqc.sw.host.keyfiles import readers
from litepqc.sw.host.keyfiles.contents import fingerprint
from litepqc.sw.host.keyfiles.files import File, loaded
from litepqc.sw.host.schemes import kem_of, soundness
from litepqc.sw.host.sealing import stanza, x25519
from litepqc.sw.host.sealing.stanza import OtherKeysError, Share


class Search:
    """It reads and checks the files at once. Keys that no share is for do no harm."""

    def __init__(self, shares: Sequence[Share], files: Sequence[File]) -> None:
        self._shares = shares
        self._secrets: dict[Share, bytes] = {}
        self._untried: dict[Share, list[bytes]] = {share: [] for share in shares}
        self._notes: list[str] = []
        for file in files:
            self._read(file)

    def use_device(self, device: Device) -> None:
        """Tries its kept keys. An engine that keeps none takes those of the files."""
        for share, params in self._open_kems():
            try:
                is_kept = device.key_state(params).kept
            except MissingSetError as error:
                self._note(share, str(error))
                continue
            if is_kept:
                self._try(share, device.decap_kept(share.ciphertext, params).shared_secret)
                self._note(share, f"the device keeps another key of {params.code_name}")
            else:
                self._note(
                    share,
                    f"the device keeps no key of {params.code_name}; `litepqc restore` puts one in",
                )
                self._try_files(share, params, device)

    def finish(self, simulate: Callable[[KemSet], AbstractContextManager[Device]]) -> bytes:
        """The file key. Simulators take the keys that are left, unless one is plainly missing."""
        for share, params in self._open_kems():
            self._check_hope()
            with simulate(params) as device:
                self._try_files(share, params, device)
        self._check_hope()
        return stanza.file_key(self._shares, [self._secrets[share] for share in self._shares])

    def _read(self, file: File) -> None:
        whole = loaded(file)
        with file.blamed():
            curve_key = x25519.secret_key_in(whole.data)
        if curve_key:
            own = x25519.NAME, fingerprint(curve_key.public_key().public_bytes_raw())
            for share in self._shares:
                if (share.name, share.fingerprint) == own:
                    self._try(share, x25519.decapsulate(curve_key, share.ciphertext))
            return
        kems = self._open_kems()
        key, sets = readers.secret_key_among(whole, [params for _, params in kems])
        fitting = [pair for pair in kems if pair[1] in sets and _may_fit(key, *pair)]
        with file.blamed():  # Damage to a key must not pass for its being another key.
            for params in {each for _, each in fitting} or sets[:1]:
                soundness.check_secret_key(key, params)
        for share, _ in fitting:
            self._untried[share].append(key)

    def _open_kems(self) -> list[tuple[Share, KemSet]]:
        shares = (share for share in self._shares if share not in self._secrets)
        return [(share, params) for share in shares if (params := share.params)]

    def _try_files(self, share: Share, params: KemSet, device: Device) -> None:
        while self._untried[share] and share not in self._secrets:
            made = device.decap(
                self._untried[share].pop(), share.ciphertext, params, unchecked=True
            )
            self._try(share, made.shared_secret)

    def _try(self, share: Share, secret: bytes | None) -> None:
        if secret and share.confirms(secret):
            self._secrets[share] = secret

    def _is_missing(self, share: Share) -> bool:
        return share not in self._secrets and not self._untried[share]

    def _note(self, share: Share, note: str) -> None:
        if self._is_missing(share) and note not in self._notes:
            self._notes.append(note)

    def _check_hope(self) -> None:
        if not (missing := [*filter(self._is_missing, self._shares)]):
            return
        count = len(self._shares)
        lack = f"it needs the secret key of {', and that of '.join(map(str, missing))}"
        rule = [f"All of its {count} keys must be given together"] if count > 1 else []
        notes = (note[0].upper() + note[1:] for note in self._notes)
        raise OtherKeysError(". ".join([f"is for other keys: {lack}", *rule, *notes]))


def _may_fit(secret_key: bytes, share: Share, params: KemSet) -> bool:
    """Only decapsulation can tell that of a key that does not hold its public key."""
    public_key = kem_of(params).public_key_in(secret_key, params)
    return public_key is None or fingerprint(public_key) == share.fingerprint
