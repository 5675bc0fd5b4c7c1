"""Version 1 of age's format: stanzas, the header that holds them, and the payload in chunks."""

import base64
import hmac
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import BinaryIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from litepqc.sw.host.errors import InputError

FILE_KEY_BYTES = 16
CHUNK_BYTES = 2**16
_VERSION = b"age-encryption.org/v1\n"
_ARGUMENTS = re.compile(rb"->((?: [!-~]+)+)\n")
_MAC_MARK, _MAC_LINE_BYTES = b"---", 48
_COLUMNS = 64
_LONGEST_HEADER = 2**20
_NONCE_BYTES = _TAG_BYTES = 16


def damaged(reason: str) -> InputError:
    return InputError(f"is damaged: {reason}")


def derive(secret: bytes, purpose: str, size: int, salt: bytes = b"") -> bytes:
    return HKDF(SHA256(), size, salt, purpose.encode()).derive(secret)


@dataclass(frozen=True)
class Stanza:
    """Its first argument is its type. A plugin's commands have this form too."""

    arguments: Sequence[str]
    body: bytes = b""

    def __bytes__(self) -> bytes:
        text = _to_base64(self.body)
        lines = (text[at : at + _COLUMNS] for at in range(0, len(text) + 1, _COLUMNS))
        return b"\n".join([" ".join(["->", *self.arguments]).encode(), *lines, b""])


class Reader:
    """Takes stanzas from a stream, and keeps all that it has read as `text`."""

    def __init__(self, stream: BinaryIO, text: bytes = b"") -> None:
        self._stream, self.text = stream, bytearray(text)

    def line(self) -> bytes:
        line = self._stream.readline(_LONGEST_HEADER - len(self.text))
        self.text += line
        if len(self.text) == _LONGEST_HEADER:
            raise damaged("its header has no end")
        is_overlong = line.startswith(_MAC_MARK) and len(line) >= _MAC_LINE_BYTES
        if not line.endswith(b"\n") and not is_overlong:
            raise InputError("is cut short: it ends within its header")
        return line

    def stanza(self, first_line: bytes | None = None) -> Stanza:
        if not (found := _ARGUMENTS.fullmatch(first_line or self.line())):
            raise _malformed()
        lines = [self.line()[:-1]]
        while len(lines[-1]) == _COLUMNS:
            lines.append(self.line()[:-1])
        if len(lines[-1]) > _COLUMNS:
            raise _malformed()
        return Stanza(found[1].decode().split(), _from_base64(b"".join(lines)))


@dataclass(frozen=True)
class Header:
    stanzas: Sequence[Stanza]
    signed: bytes
    mac: bytes

    def check(self, file_key: bytes) -> None:
        if not hmac.compare_digest(self.mac, _mac(file_key, self.signed)):
            raise damaged("its header is not the one that was sealed")


def header(stanza: Stanza, file_key: bytes) -> bytes:
    signed = _VERSION + bytes(stanza) + _MAC_MARK
    return signed + b" " + _to_base64(_mac(file_key, signed)) + b"\n"


def read_header(stream: BinaryIO) -> Header:
    start = stream.read(len(_VERSION))
    if not _VERSION.startswith(start):
        raise InputError("is no sealed file, or is damaged: it does not begin as age's files do")
    reader, stanzas = Reader(stream, start), list[Stanza]()
    while not (line := reader.line()).startswith(_MAC_MARK + b" "):
        stanzas.append(reader.stanza(line))
    if not stanzas or len(line) != _MAC_LINE_BYTES or not line.endswith(b"\n"):
        raise _malformed()
    signed = bytes(reader.text[: -len(line)]) + _MAC_MARK
    return Header(stanzas, signed, _from_base64(line[len(_MAC_MARK) + 1 : -1]))


def encrypted(source: BinaryIO, file_key: bytes) -> Iterator[tuple[bytes, int]]:
    """The payload in pieces, each with the number of the source's bytes that it holds."""
    nonce = os.urandom(_NONCE_BYTES)
    yield nonce, 0
    cipher, chunk = _cipher(file_key, nonce), source.read(CHUNK_BYTES)
    for number in count():
        following = source.read(CHUNK_BYTES) if len(chunk) == CHUNK_BYTES else b""
        yield cipher.encrypt(_chunk_nonce(number, not following), chunk, None), len(chunk)
        if not (chunk := following):
            return


def decrypted(source: BinaryIO, file_key: bytes, size: int) -> Iterator[tuple[bytes, int]]:
    """The reverse. Only the contents' `size` tells a last chunk that is cut from a damaged one."""
    chunks = max(1, -(-size // CHUNK_BYTES))
    left = _NONCE_BYTES + size + chunks * _TAG_BYTES

    def take(most: int) -> bytes:
        nonlocal left
        data = source.read(wanted := min(most, left))
        left -= len(data)
        if len(data) < wanted:
            raise InputError(f"is cut short: its last {left:,} bytes are missing")
        return data

    cipher = _cipher(file_key, take(_NONCE_BYTES))
    for number in range(chunks):
        nonce = _chunk_nonce(number, number == chunks - 1)
        try:
            chunk = cipher.decrypt(nonce, take(CHUNK_BYTES + _TAG_BYTES), None)
        except InvalidTag:
            raise damaged(f"its chunk {number + 1:,} of {chunks:,} has been changed") from None
        yield chunk, len(chunk)
    if source.read(1):
        raise damaged("more bytes follow its end")


def _cipher(file_key: bytes, nonce: bytes) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(derive(file_key, "payload", 32, salt=nonce))


def _chunk_nonce(number: int, is_last: bool) -> bytes:
    return number.to_bytes(11) + bytes([is_last])


def _mac(file_key: bytes, signed: bytes) -> bytes:
    return hmac.digest(derive(file_key, "header", 32), signed, "sha256")


def _to_base64(data: bytes) -> bytes:
    return base64.b64encode(data).rstrip(b"=")


def _from_base64(text: bytes) -> bytes:
    """It takes only what `_to_base64` writes."""
    try:
        data = base64.b64decode(text + b"==")
    except ValueError:
        raise _malformed() from None
    if _to_base64(data) != text:
        raise _malformed()
    return data


def _malformed() -> InputError:
    return damaged("a line of its header is malformed")
