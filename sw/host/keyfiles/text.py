"""Bytes that are kept as text: hex and base64. No message quotes the text, which may be secret."""

import binascii
import codecs
import io
import re
from collections.abc import Iterator
from itertools import dropwhile, islice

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
_MARGIN = re.compile(r"(?<![^\r\n])(?:\[[-\dT .]*+:[\d:.]++\] |(?:> ?)++)")  # Times and quoting.
_BLANK = re.compile(r"[^\S \r\n]|[\"'`][,;]?(?!\w)|(?<!\w)[\"'`]")  # Odd spaces, and quotes.
_HEX_GAPS = " \n:,-"
_X_OF_A_BYTE = r"(?<=\b0[xX])[0-9a-fA-F]{2}\b"  # It matches just after the x of 0x5a.
_NOT_HEX = re.compile(f"[^0-9a-fA-F{_HEX_GAPS}](?!{_X_OF_A_BYTE})")
_HEX_GROUP, _BASE64_GROUP = re.compile(f"(?:0[xX])?([^{_HEX_GAPS}]+)"), re.compile(r"([^ \n]+)")
_SAMPLE, _PIECE = 4096, 2**17  # Characters.


def is_text(data: bytes) -> bool:
    """Whether nine characters in ten are text. Of random bytes, four in ten are."""
    return _mostly(r"[\s\x1b -~]", _characters(data[:_SAMPLE]).read())


def clean(data: bytes) -> str:
    """The text in ASCII, without what terminals and editors add. Its lines keep their numbers."""
    stream, text = _characters(data), ""
    while piece := stream.read(_PIECE) + stream.readline(_PIECE):  # `sub` is greedy for memory.
        piece = _BLANK.sub(" ", _MARGIN.sub("", _NOISE.sub("", piece)))
        text += piece.encode("ascii", "replace").decode()
    for line_end in ("\r\r\n", "\r\n", "\r\r", "\r"):
        text = text.replace(line_end, "\n")
    return text


def line_number(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def numbered(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match, after the number of the line on which it begins."""
    line, position = 1, 0
    for found in pattern.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        yield line, found


def is_hex(text: str) -> bool:
    """Whether this is meant as hex. Hex is also base64, even with a typing error or cut short."""
    digits = re.sub(rf"\b0[xX]|[{_HEX_GAPS}]", "", text.lstrip()[:_SAMPLE])
    return _mostly("[0-9a-fA-F]", digits) and not text.rstrip().endswith("=")


def is_regular(text: str) -> bool:
    """Whether this is plain hex or base64, with no title or offsets, and in no other notation."""
    if is_hex(text):
        return not _is_marked_or_binary(text[:_SAMPLE]) and _has_even_groups(text, _HEX_GROUP)
    has_both_cases = all(re.search(letters, text) for letters in ("[g-w]", "[G-W]"))
    return (len(text) < 64 or has_both_cases) and _has_even_groups(text, _BASE64_GROUP)


def _is_marked_or_binary(digits: str) -> bool:
    """Hex has one kind of mark between its groups and none before them, and digits above 1."""
    marks = {gap.strip() for gap in re.findall(r"(?<=\w)[ :,-]+(?=\w)", digits)}
    is_binary = re.fullmatch(r"[0\s]*+1[01\s]{64,}+", digits)
    return len(marks) > 1 or digits.lstrip().startswith(":") or bool(is_binary)


def _has_even_groups(text: str, group: re.Pattern[str]) -> bool:
    """Only the last may be shorter. Groups of three digits are decimal or octal."""
    sizes = (len(found[1]) for found in group.finditer(text))
    width = next(sizes, 0)
    others = list(islice(dropwhile(lambda size: size == width, sizes), 2))
    return width != 3 and len(others) < 2 and all(size < width for size in others)


def from_hex(text: str, first_line: int = 1) -> bytes:
    start = prefix.end() if (prefix := re.match(r"\s*+0[xX]", text)) else 0
    _refuse(_NOT_HEX.search(text, start), first_line, "a hex digit")
    digits = text.translate(str.maketrans("X", "x", _HEX_GAPS)).replace("0x", "")
    if len(digits) % 2:
        raise InputError(f"the number of hex digits, {len(digits)}, is odd")
    return bytes.fromhex(digits)


def from_base64(text: str, first_line: int = 1) -> bytes:
    """Either alphabet will do, with or without the padding."""
    _refuse(re.search(r"[^\s\w+/=-]|=\s*+[^\s=]", text), first_line, "base64")
    try:
        return binascii.a2b_base64(text.translate(str.maketrans("-_", "+/", " \n=")) + "==")
    except binascii.Error:
        raise InputError("the base64 has lost or gained characters") from None


def _refuse(stray: re.Match[str] | None, first_line: int, wanted: str) -> None:
    if stray:
        line = first_line - 1 + line_number(stray.string, stray.start())
        raise InputError(f"line {line} has a character that is not {wanted}")


def _characters(data: bytes) -> io.TextIOWrapper:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return io.TextIOWrapper(io.BytesIO(data), "utf-16" if wide else "utf-8-sig", "replace", "")


def _mostly(pattern: str, text: str) -> bool:
    return 10 * len(re.findall(pattern, text)) >= 9 * len(text) > 0
