"""The reference's known-answer procedure, on a device."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from litepqc.cores.xmss.params import ParameterSet
from litepqc.sw.host.device import Device
from litepqc.sw.host.keyfiles.files import File
from litepqc.sw.host.results import Signature
from litepqc.sw.host.schemes.xmss import kat, key_file


def sign_once(device: Device, secret_key: bytes, index: int) -> Signature:
    """With a throw-away copy, and record, of a key whose seed is public."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "key")).write_bytes(secret_key)
        with key_file.locked(File("the key file", str(path), secret=True), Path(folder)) as file:
            return device.sign(file, kat.MESSAGE, skip_to=index)


@dataclass(frozen=True)
class Answer:
    digests: str
    accepted: bool
    other_refused: bool


def answer(device: Device, params: ParameterSet) -> Answer:
    keys = device.keygen(params, kat.SEED)
    signature = sign_once(device, keys.secret_key, kat.index(params)).signature
    return Answer(
        kat.digests(keys.public_key, signature),
        device.verify(keys.public_key, kat.MESSAGE, signature, params).valid,
        not device.verify(keys.public_key, b"", signature, params),
    )
