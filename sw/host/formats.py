"""Tells the form of a file by its contents, and writes the forms of `--format`."""

import re

from litepqc.cores.params import SEED_BYTES, ParameterSet
from litepqc.sw.host import armour, key_info, text
from litepqc.sw.host.contents import Contents, Form, Kind
from litepqc.sw.host.errors import InputError

_FIELDS = {Kind.PUBLIC_KEY: "pk", Kind.SECRET_KEY: "sk", Kind.CIPHERTEXT: "ct", Kind.SEED: "seed"}


class Encoder:
    """Writes "raw", "hex" or, for keys, "pem" or "der". Making it checks that the set can be."""

    def __init__(self, name: str, params: ParameterSet, dialect: str | None = None) -> None:
        self._name, self._params, self._dialect = name, params, dialect
        if name in ("pem", "der"):
            key_info.identifier(params, dialect)

    def public_key(self, key: bytes) -> bytes:
        return self._key(Kind.PUBLIC_KEY, key)

    def secret_key(self, key: bytes) -> bytes:
        return self._key(Kind.SECRET_KEY, key)

    def plain(self, data: bytes) -> bytes:
        return f"{data.hex()}\n".encode() if self._name == "hex" else data

    def _key(self, kind: Kind, key: bytes) -> bytes:
        if self._name not in ("pem", "der"):
            return self.plain(key)
        der = key_info.encode(kind, key, self._params, self._dialect)
        return armour.pem(kind, der) if self._name == "pem" else der


def decode(data: bytes, kind: Kind) -> Contents:
    """The bytes that a file stands for. Its size never picks the form: a cut file has any size."""
    if kind is Kind.SEED and len(data) == SEED_BYTES:
        return _raw_seed(data)
    log = text.clean(data)
    blocks = list(armour.blocks(log))  # A log may have any amount of line noise around them.
    if not blocks and not text.is_text(data):
        contents = Contents(data, Form.RAW)
    elif not any(block.kind is kind for block in blocks) and (value := _field(log, kind)):
        contents = value
    elif blocks:
        return armour.key(blocks, kind)
    else:
        contents = _digits(log, kind)
    return key_info.decode(contents.data, kind) or contents


def _raw_seed(data: bytes) -> Contents:
    """A seed is so short, and so often made up, that it may well be text."""
    if re.fullmatch(rb"\s*[\w+/=-][\s\w+/=-]*|\s*[0-9a-fA-F][\s:,0-9a-fA-F]*", data):
        raise InputError(
            f"is ambiguous: it may be {SEED_BYTES} raw bytes, or hex or base64 that is too short. "
            f"Write the seed as {2 * SEED_BYTES} hex digits; `xxd -p` does that for raw bytes"
        )
    return Contents(data, Form.RAW)


def _field(log: str, kind: Kind) -> Contents | None:
    """The hex after `ct: ` as the console prints it, or after `sk = ` as in known answers."""
    if kind not in _FIELDS:
        return None
    # The value is the rest of the line, and any lines of hex alone into which it was wrapped.
    pattern = rf"^[ \t]*+{_FIELDS[kind]} ?[:=](.*+(?:\n[ \t]*+[0-9a-f]++[ \t]*+$)*+)"
    values: dict[str, re.Match[str]] = {}
    for found in re.finditer(pattern, log, re.MULTILINE | re.IGNORECASE):
        values.setdefault("".join(found[1].lower().split()), found)
    if len(values) > 1:
        first, second = (text.line_number(log, found.start()) for found in [*values.values()][:2])
        raise InputError(
            f"holds {len(values)} different {kind}s, at lines {first} and {second}; copy the one "
            "you mean to a file of its own"
        )
    for found in values.values():
        lines_before = "\n" * log.count("\n", 0, found.start())
        return Contents(text.from_hex(lines_before + found[1]), Form.HEX)
    return None


def _digits(log: str, kind: Kind) -> Contents:
    sparse_base64 = kind is Kind.ERROR and log.count("A") > log.count("0")  # Both stand for zeros.
    if text.is_hex(log) and not sparse_base64:
        contents = Contents(text.from_hex(log), Form.HEX)
    else:
        try:
            contents = Contents(text.from_base64(log), Form.BASE64)
        except InputError as error:
            raise InputError(f"is text, but no {kind} in a known form: {error}") from None
    if kind is Kind.RANDOM and not text.is_regular(log):  # No size would show a misreading.
        raise InputError(
            f"is ambiguous: as {contents.form}, its lines or groups differ in length, so it may "
            "have a title or offsets. Keep only the digits"
        )
    return contents
