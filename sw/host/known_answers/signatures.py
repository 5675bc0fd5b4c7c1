"""A signer's known answer on a device: as NIST does, or xmss-reference's test/vectors.c."""

from dataclasses import dataclass
from hashlib import sha256, shake_128
from pathlib import Path
from tempfile import TemporaryDirectory

from litepqc.cores.scheme import SignerSet
from litepqc.sw.host.device import Device
from litepqc.sw.host.keyfiles import readers
from litepqc.sw.host.keyfiles.files import File
from litepqc.sw.host.known_answers.cases import Drbg
from litepqc.sw.host.results import KeyPair, Signature
from litepqc.sw.host.schemes import signer_of, signers

MESSAGE = b"\x25"
_MESSAGE_STEP = 33
"""Each of NIST's messages has so many bytes more than the one before."""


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
            skip_to = index if signers.indices(params) else None
            random = signer_of(params).usual_random(params) or None
            return device.sign(key, MESSAGE, skip_to=skip_to, random=random)


def nist_answer(device: Device, params: SignerSet, cases: int = 1) -> Answer:
    """The SHA-256 of the first case's text, or else that of a whole file of so many `cases`."""
    requests, signer = Drbg(bytes(range(Drbg.SEED_BYTES))), signer_of(params)
    texts, accepted, refused = list[str](), True, True
    for count in range(cases):
        source = Drbg(seed := requests.request(Drbg.SEED_BYTES))
        message = requests.request(_MESSAGE_STEP * (count + 1))
        keys = device.keygen(params, source.request(params.seed_bytes))
        random = source.request(signer.scheme.random_bytes(params))
        signature = device.sign(keys.secret_key, message, params, random=random).signature
        accepted &= device.verify(keys.public_key, message, signature, params).valid
        refused &= not device.verify(keys.public_key, b"", signature, params)
        fields = {"count": count, "seed": seed, "mlen": len(message), "msg": message}
        fields |= {"pk": keys.public_key, "sk": keys.secret_key}
        fields |= {"smlen": len(signature + message), "sm": signature + message}
        shown = {k: v.hex().upper() if isinstance(v, bytes) else v for k, v in fields.items()}
        texts.append("".join(f"{name} = {value}\n" for name, value in shown.items()))
    whole = "\n".join([f"# {signer.nist_title(params)}\n", *texts, ""])
    return Answer(
        sha256((whole if cases > 1 else texts[0]).encode()).hexdigest(), accepted, refused
    )


def answer(device: Device, params: SignerSet, keys: KeyPair) -> Answer:
    """A key that has indices signs with the one in the middle."""
    signature = sign_once(device, params, keys.secret_key, signers.indices(params) // 2).signature
    parts = signer_of(params).digested(keys.public_key), signature
    return Answer(
        " ".join(shake_128(part).hexdigest(10) for part in parts),
        device.verify(keys.public_key, MESSAGE, signature, params).valid,
        not device.verify(keys.public_key, b"", signature, params),
    )
