"""Tells the form of a file by its contents and size, and writes the forms of `--format`."""

import re
from collections.abc import Collection
from itertools import groupby, islice

from litepqc.cores.scheme import AnySet
from litepqc.sw.host import keyfiles
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import armour, history, text
from litepqc.sw.host.keyfiles.contents import Contents, key_bytes
from litepqc.sw.host.keyfiles.file_kinds import FileKind, Form
from litepqc.sw.host.results import KeyPair
from litepqc.sw.host.schemes import matching, signers

_FIELDS = {
    FileKind.PUBLIC_KEY: "pk",
    FileKind.SECRET_KEY: "sk",
    FileKind.CIPHERTEXT: "ct",
    FileKind.SIGNATURE: "sm",
    FileKind.SEED: "seed",
}
_FOLDED = str.maketrans("ABCDEF", "abcdef", " \n")
_ARRAY = re.compile(
    r"""
    (?: [^{[]++ | \[ (?! \s*0x ) )*+ .      # A declaration, up to the bracket before the bytes.
    ( (?: \s*+ 0x\w\w\b \s*+ ,? )++ )
    \s*+ []}] [^{[]*+                       # The closing bracket, and no second array.
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DUMP = re.compile(r"\s*+0{4,}+:? .*+\n *+0++[1-48]\w?\b")  # Two lines that begin with offsets.
_COUNT = re.compile(r"(?im)^ *+count *+=")  # It begins each of NIST's known answers.
_SHORT = 32  # Fewer digits of base64 may all be hex digits by chance.
_NEVER_BY_CHANCE = 96  # So many bytes of a key or a ciphertext are never plain text.
_SHORTEST_SECRET = 64  # Nor is a seed that stands for a key, and its size is all that checks it.


class Encoder:
    """Writes "raw" or "hex", and keys also as "pem", "der" or the "console" exports them.

    It refuses a set that PEM and DER cannot name.

    Attributes:
        keeps_seed: Whether a secret key's file holds its seed, if that is known.
        seed_alone: Whether it then holds nothing else, so that the key itself is not needed.
    """

    def __init__(self, name: str, params: AnySet, dialect: str | None = None) -> None:
        self._name, self._params, self._dialect = name, params, dialect
        self.keeps_seed = self.seed_alone = False
        if name in ("pem", "der"):
            chosen = keyfiles.key_info.find_dialect(params, dialect)
            self.keeps_seed, self.seed_alone = bool(chosen.with_seed), chosen.seed_alone

    def public_key(self, key: bytes) -> bytes:
        return self._key(FileKind.PUBLIC_KEY, key)

    def secret_key(self, key: bytes, seed: bytes | None = None) -> bytes:
        """A key that has an index is a key file already, and is left as it is."""
        is_standard = key_bytes(FileKind.SECRET_KEY, self._params)
        return self._key(FileKind.SECRET_KEY, key, seed) if is_standard else key

    def pair(self, keys: KeyPair) -> tuple[bytes, bytes]:
        return self.public_key(keys.public_key), self.secret_key(keys.secret_key, keys.seed)

    def _key(self, kind: FileKind, key: bytes, seed: bytes | None = None) -> bytes:
        if self._name == "console":
            return armour.export(kind, key, self._params)
        if self._name not in ("pem", "der"):
            return plain(self._name, key)[0]
        der = keyfiles.key_info.encode(kind, key, self._params, self._dialect, seed)
        return armour.pem(kind, der) if self._name == "pem" else der


def plain(name: str, *contents: bytes) -> list[bytes]:
    """Each as a file of the format `name`, which is "raw" or "hex"."""
    return [f"{data.hex()}\n".encode() if name == "hex" else data for data in contents]


def decode(data: bytes, kind: FileKind, expected: Collection[int] | None = None) -> Contents:
    """The bytes that a file stands for. They should have an `expected` size, or a standard one."""
    expected = matching.expected(kind) if expected is None else expected
    _refuse_key_file(data)
    if contents := _raw(data, kind, expected):  # A certificate may have a key's size by chance.
        is_sequence = kind is FileKind.PUBLIC_KEY and data.startswith(b"\x30\x82")
        return (is_sequence and keyfiles.key_info.decode(data, kind)) or contents
    log = text.clean(data)
    blocks = list(armour.blocks(log))  # A log may have any amount of line noise around them.
    if not blocks and not text.is_text(data):
        return keyfiles.key_info.decode(data, kind) or Contents(data, Form.RAW)
    del data  # It may be 32 MiB, and the steps below make copies of their own.
    history.check_not_left_out(log, blocks, kind)
    contents = None if any(block.kind is kind for block in blocks) else _field(log, kind)
    if blocks and not contents:
        contents = armour.key(blocks, kind)
        history.check_pair(log, blocks, contents, kind)
        return contents
    log = array[1] if (array := _ARRAY.fullmatch(log)) else log  # Source code, as from `xxd -i`.
    contents = contents or _digits(log, kind, expected)
    _refuse_key_file(contents.data)
    return keyfiles.key_info.decode(contents.data, kind) or contents


def _refuse_key_file(data: bytes) -> None:
    for signer in signers.all_signers():
        if signer.key_file_magic and data.startswith(signer.key_file_magic):
            raise InputError(
                f"is an {signer.scheme.title} key file, which only sign reads. It cannot be "
                "converted, since a copy repeats its indices"
            )


def _raw(data: bytes, kind: FileKind, expected: Collection[int]) -> Contents | None:
    """A file of an expected size, maybe with a line end added, unless it is clearly text."""
    plain = text.is_text(data) and not re.search(rb"[\x01-\x08\x0e-\x19\x7f]", data)
    # Any message may follow a signature, even one with BEGIN lines of its own.
    own = data[: min(expected)] if kind is FileKind.SIGNATURE else data
    least = _SHORTEST_SECRET if kind is FileKind.SECRET_KEY else _NEVER_BY_CHANCE
    for end in (b"",) if plain else (b"", b"\r\n", b"\n"):
        if data.endswith(end) and (size := len(data) - len(end)) in expected:
            is_text = (plain and size >= least) or b"-----BEGIN " in own
            return None if is_text else Contents(data[:size], Form.RAW)
    return None


def _field(log: str, kind: FileKind) -> Contents | None:
    """The hex after `ct: ` as the console prints it, or after `sk = ` as in known answers."""
    # The value is the rest of the line, and any lines of hex alone into which it was wrapped.
    pattern = rf"(?im)^ *+{_FIELDS.get(kind)} ?[:=](?! *+[{{[])(.*+(?:\n *+[0-9a-f]++ *+$)*+)"
    fields = re.finditer(pattern, log) if kind in _FIELDS else []
    runs = groupby(fields, lambda field: hash(field[1].translate(_FOLDED)))
    found = [next(run) for _, run in islice(runs, 2)]
    lines = [text.line_number(log, field.start()) for field in found]
    if len(found) > 1:
        places = f"at lines {lines[0]} and {lines[1]}"
        raise InputError(f"holds 2 different {kind}s, {places}; {armour.KEEP_ONE}")
    if not found:
        return None
    form = Form.KNOWN_ANSWER if _COUNT.search(log) else Form.HEX
    return Contents(text.from_hex(found[0][1], lines[0]), form)


def _digits(log: str, kind: FileKind, expected: Collection[int]) -> Contents:
    count = len(log) - sum(map(log.count, " \n="))
    fits_hex, fits_base64 = count / 2 in expected, count * 3 // 4 in expected
    if _DUMP.match(log) and not fits_hex:
        raise InputError("is a hex dump; drop its offsets and its column of text, as `xxd -p` does")
    # Short or sparse base64 may look like hex. Otherwise that is hex, cut to the size of base64.
    only_base64 = fits_base64 and not fits_hex and (kind is FileKind.ERROR or count < _SHORT)
    form = Form.HEX if text.is_hex(log) and not only_base64 else Form.BASE64
    try:
        contents = Contents(text.from_hex(log) if form is Form.HEX else text.from_base64(log), form)
    except InputError as error:
        raise InputError(f"is text, but no {kind} in a known form: {error}") from None
    if not expected and not text.is_regular(log):  # No size would show a misreading.
        raise InputError(f"is ambiguous: as {form}, it is uneven; write it as `xxd -p` does")
    return contents
