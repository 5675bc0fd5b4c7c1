"""Writes a log of the console that holds no secret, whatever is typed, and whatever the line loses.

Nothing here looks for secrets. A line reaches the log only if it has a form that is known to be
public, and a mark takes the place of any other.
"""

import base64
import binascii
import re
import zlib
from typing import IO

from litepqc.sw.host.keyfiles.file_kinds import FileKind

PROMPT = "litepqc> "
TITLE = "[This log leaves out secret keys, seeds and shared secrets.]"
LEFT_OUT = "[left out]"
MARKS = {
    FileKind.SECRET_KEY: "[left out: a secret key]",
    FileKind.PUBLIC_KEY: "[left out: a public key that was not whole]",
    FileKind.CIPHERTEXT: "[left out: a ciphertext that was not whole]",
    FileKind.SIGNATURE: "[left out: a signature that was not whole]",
}
_SECRET_NOTICE = (
    "the log did NOT get this secret key, but the device takes it for saved, and may replace it. "
    "Copy it from the screen to a file. Only a console with --log-secrets logs it."
)

_COMMAND = (
    "(?:help|info|params|entropy|keygen|export|import|fingerprint|encap|decap|sign|verify|index"
    "|lock|zeroize|selftest)"
)
# Words, without any long run of hex digits or of base64.
_WORDS = r"(?!.*(?:[0-9a-fA-FxX][ :]*){16}|.*[A-Za-z0-9+/]{20})[ -~]*"
_TYPED = re.compile(
    rf"(?i)(?:(?:export|import) +[ps]k(?: +replace| +unchecked)?"
    rf"|params +{_WORDS}|index +\d{{1,19}})$|{_COMMAND}(?= |$)"
)
_ANSWER = re.compile(
    rf"""
      (?: bytes\ mixed\ in | (?:check\ )?cycles | attempts | trees | (?:next\ )?index | left )
      :\ \d{{1,19}}
    | (?:imported\ )?fingerprint:\ [0-9a-f]{{64}}
    | (?: litepqc | params | profile | board | noise\ source | key | imported | self-test
        | note | warning | error ):\ {_WORDS}
    | (?: the | Paste )\ {_WORDS}
    | {_COMMAND} (?: \ [A-Z_\[\]]+ | \ pk\S* )? \ {{2,}} (?= [a-z]{{3}} ) {_WORDS}  # Help.
    | \.*  # A paste's progress.
    """,
    re.VERBOSE,
)
_CIPHERTEXT = re.compile(r"ct: [0-9a-f]+")
_EXPORT = re.compile(
    r"-----BEGIN (\S{1,64} (?:PUBLIC KEY|CIPHERTEXT|SIGNATURE))-----\n([A-Za-z0-9+/=\n]+)"
    r"-----END \1-----\nbytes: \d{1,9}\ncrc32: ([0-9a-f]{8})"
)
_CANCELLED = "^C"
_AFTER_EXPORT = ("crc32: ", "error: ")


class Redactor:
    """A line is written once it has ended, and an export once its checksum has come."""

    ABOUT = "Without --log-secrets, the log leaves out secret keys, seeds and shared secrets."

    def __init__(self, log: IO[bytes]) -> None:
        self._log = log
        self._line = bytearray()
        self._export: list[str] = []
        self._ciphertext: str | None = None
        self._written: str | None = None
        self._notices: list[str] = []

    def record(self, shown: bytes) -> list[str]:
        """Takes any part of what the screen shows. It returns what the user must now be told."""
        for piece in shown.splitlines(keepends=True):
            self._line += piece
            if piece.endswith(b"\n"):
                self._end_line()
            elif self._line.endswith(PROMPT.encode()):
                self._end_answer()
        self._log.flush()
        notices, self._notices = self._notices, []
        return notices

    def close(self) -> None:
        if self._line:
            self._end_line()
        self._end_answer()

    def _end_line(self) -> None:
        line = _as_seen(self._line.decode("ascii", "replace"))
        self._line.clear()
        before, prompt, typed = line.partition(PROMPT)
        if before or not prompt:
            self._take_answer(before)
        if prompt:
            self._end_answer()
            self._write(PROMPT + _public_part(typed))

    def _take_answer(self, line: str) -> None:
        is_secret = line.startswith("ss: ")
        self._end_ciphertext(is_whole=is_secret)
        if self._export or "-----" in line:
            self._export.append(line)
            if line.startswith(_AFTER_EXPORT):
                self._end_export()
        elif _CIPHERTEXT.fullmatch(line):
            self._ciphertext = line
        elif is_secret:
            self._write(f"ss: {LEFT_OUT}")
        else:  # It may also have been typed at a prompt that came before the log began.
            self._write(line if _ANSWER.fullmatch(line) else _public_part(line))

    def _end_answer(self) -> None:
        self._end_ciphertext(is_whole=False)
        self._end_export()

    def _end_ciphertext(self, *, is_whole: bool) -> None:
        """If no line with the shared secret follows it, the two may have run together."""
        if self._ciphertext and is_whole:
            self._write(self._ciphertext)
        elif self._ciphertext:
            self._leave_out(FileKind.CIPHERTEXT)
        self._ciphertext = None

    def _end_export(self) -> None:
        """Only a checksum shows that no lost bytes have joined a secret key to a public one."""
        text, self._export = "\n".join(self._export), []
        if _is_whole_and_public(text):
            self._write(text)
        elif kinds := [kind for kind in MARKS if f" {kind.upper()}-" in text]:
            for kind in kinds:
                self._leave_out(kind)
        elif text:
            self._write(LEFT_OUT)

    def _leave_out(self, kind: FileKind) -> None:
        self._write(MARKS[kind])
        broken = f"the log did not get this {kind}, since it was not whole."
        self._notices.append(_SECRET_NOTICE if kind is FileKind.SECRET_KEY else broken)

    def _write(self, text: str) -> None:
        if self._written is None:
            self._log.write(f"{TITLE}\n".encode())
        if not text == self._written == LEFT_OUT:
            self._log.write(f"{text}\n".encode())
        self._written = text


def _as_seen(line: str) -> str:
    """What is left of a line when its backspaces have done their work."""
    seen: list[str] = []
    for character in line.rstrip("\r\n").replace("\b \b", "\b"):
        if character == "\b":
            del seen[-1:]
        else:
            seen.append(character)
    return "".join(seen)


def _public_part(typed: str) -> str:
    """A command without any hex, which may be a secret even where the command wants none."""
    words = typed.removesuffix(_CANCELLED).strip()
    public = found[0] if (found := _TYPED.match(words)) else ""
    logged = public if public == words else f"{public} {LEFT_OUT}".lstrip()
    return logged + _CANCELLED * typed.endswith(_CANCELLED)


def _is_whole_and_public(export: str) -> bool:
    if not (found := _EXPORT.fullmatch(export)):
        return False
    try:
        return f"{zlib.crc32(base64.b64decode(found[2])):08x}" == found[3]
    except binascii.Error:
        return False
