"""A signer's known answer on a device, by the procedure of xmss-reference's test/vectors.c."""

from dataclasses import dataclass
from hashlib import shake_128
from pathlib import Path
from tempfile import TemporaryDirectory

from litepqc.cores.scheme import SignerSet
from litepqc.sw.host.device import Device
from litepqc.sw.host.keyfiles import readers
from litepqc.sw.host.keyfiles.files import File
from litepqc.sw.host.results import KeyPair, Signature
from litepqc.sw.host.schemes import signer_of, signers

MESSAGE = b"\x25"


@dataclass(frozen=True)
class Answer:
    digests: str
    accepted: bool
    other_refused: bool


def known_keys(device: Device, params: SignerSet) -> KeyPair:
    return device.keygen(params, bytes(k % 256 for k in range(params.seed_bytes)))


def sign_once(device: Device, params: SignerSet, secret_key: bytes, index: int = 0) -> Signature:
    """With a throw-away copy, and record, of a key whose seed is public."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "key")).write_bytes(secret_key)
        file = File("the key file", str(path), secret=True)
        with readers.signing_key(file, params, Path(folder)) as key:
            return device.sign(key, MESSAGE, skip_to=index if signers.indices(params) else None)


def answer(device: Device, params: SignerSet, keys: KeyPair) -> Answer:
    """A key that has indices signs with the one in the middle."""
    signature = sign_once(device, params, keys.secret_key, signers.indices(params) // 2).signature
    parts = signer_of(params).digested(keys.public_key), signature
    return Answer(
        " ".join(shake_128(part).hexdigest(10) for part in parts),
        device.verify(keys.public_key, MESSAGE, signature, params).valid,
        not device.verify(keys.public_key, b"", signature, params),
    )
