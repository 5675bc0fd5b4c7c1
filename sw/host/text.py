"""Bytes that are kept as text: hex and base64. No message quotes the text, which may be secret."""

import base64
import binascii
import codecs
import re

from litepqc.sw.host.errors import InputError

_NOISE = re.compile(
    r"""
      \x1b \[ [0-?]* [ -/]* [@-~]                   # Colours and cursor movements.
    | \x1b \] [^\a\x1b\n]* (?: \a | \x1b \\ )       # A window's title.
    | \x1b [ -/]* [0-~]                             # Other escapes.
    | [\0\x1a\u200b\ufeff]                          # Padding, DOS's last byte, invisible marks.
    """,
    re.VERBOSE,
)
_MARGIN = re.compile(r"^(?:\[[-\dT .]*:[\d:.]+\] |(?:> ?)+)", re.MULTILINE)  # Times and quoting.
_HEX_PREFIX = re.compile(r"\A\s*0x|\b0x(?=[0-9a-f]{2}\b)", re.IGNORECASE)
_SAMPLE = 4096


def is_text(data: bytes) -> bool:
    """Whether nine characters in ten are text. Of random bytes, four in ten are."""
    return _mostly(r"[\s\x1b -~]", _characters(data[:_SAMPLE]))


def clean(data: bytes) -> str:
    """The text, without what terminals and editors add. Its lines keep their numbers."""
    return _MARGIN.sub("", re.sub(r"\r\r?\n?", "\n", _NOISE.sub("", _characters(data))))


def line_number(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def is_hex(text: str) -> bool:
    """Whether this is meant as hex. Hex is also base64, even with a typing error or cut short."""
    digits = "".join(_hex_groups(text))
    return _mostly("[0-9a-fA-F]", digits[:_SAMPLE]) and not digits.endswith("=")


def is_regular(text: str) -> bool:
    """Whether the digits come in groups of one size, as they would not with a title or offsets."""
    widths = [len(group) for group in (_hex_groups(text) if is_hex(text) else text.split())]
    return len(set(widths[:-1])) <= 1 and widths[-1:] <= widths[:1]


def from_hex(text: str) -> bytes:
    text = _HEX_PREFIX.sub(lambda prefix: prefix[0][:-2], text)
    if stray := re.search(r"[^\s:,0-9a-fA-F]", text):
        line = line_number(text, stray.start())
        raise InputError(f"line {line} has a character that is not a hex digit")
    digits = re.sub(r"[\s:,]+", "", text)
    if len(digits) % 2:
        raise InputError(f"the number of hex digits, {len(digits)}, is odd")
    return bytes.fromhex(digits)


def from_base64(text: str, first_line: int = 1) -> bytes:
    """Either alphabet will do, with or without the padding."""
    if stray := re.search(r"[^\s\w+/=-]|[^\s\0-\x7f]", text):
        line = first_line - 1 + line_number(text, stray.start())
        raise InputError(f"line {line} has a character that is not base64")
    digits = "".join(text.split()).rstrip("=")
    try:
        return base64.b64decode(digits + "=" * (-len(digits) % 4), b"-_", validate=True)
    except binascii.Error:
        raise InputError("the base64 has lost or gained characters") from None


def _characters(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def _hex_groups(text: str) -> list[str]:
    return re.findall(r"[^\s:,]+", _HEX_PREFIX.sub("", text))


def _mostly(pattern: str, text: str) -> bool:
    return 10 * len(re.findall(pattern, text)) >= 9 * len(text) > 0
