"""Keys between BEGIN and END lines, anywhere in a text: PEM, and the console's export.

The console exports a long ciphertext, and a signature, in the same way.
"""

import base64
import re
import zlib
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from litepqc.cores.scheme import AnySet
from litepqc.cores.schemes import scheme_of
from litepqc.sw.host import keyfiles
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import text
from litepqc.sw.host.keyfiles.contents import Contents, key_bytes
from litepqc.sw.host.keyfiles.file_kinds import FileKind, Form
from litepqc.sw.host.schemes import find_set, is_claimed, matching, scheme_named

KEEP_ONE = "copy the one you mean to a file of its own"
_EDGE = re.compile(r"-----(BEGIN|END) ((?:-?[ -,.-~]){1,64})-----")
_EXPORTS = {
    "PUBLIC KEY": FileKind.PUBLIC_KEY,
    "SECRET KEY": FileKind.SECRET_KEY,
    "PRIVATE KEY": FileKind.SECRET_KEY,
    "CIPHERTEXT": FileKind.CIPHERTEXT,
    "SIGNATURE": FileKind.SIGNATURE,
}
_EXPORT_LABEL = re.compile(rf"(.+) ({'|'.join(_EXPORTS)})")
_CHECKSUM = re.compile(r"(?s).{,200}?crc32:\s*(\w*)")  # It stands soon after an export's END.
_PEM_LABELS = {FileKind.PUBLIC_KEY: "PUBLIC KEY", FileKind.SECRET_KEY: "PRIVATE KEY"}
_CERTIFICATE = "CERTIFICATE"
_MOST_EDGES, _LONGEST_BODY = 2**15, 2**23  # No real log or key comes near. They bound the memory.


@dataclass(frozen=True)
class Block:
    """`lacks` is the edge that is missing, if one is."""

    label: str
    line: int
    body: str = field(repr=False)
    checksum: str | None = None
    lacks: str | None = None

    def __str__(self) -> str:
        return f"the {'export' if _export(self.label) else 'PEM'} at line {self.line}"

    @property
    def kind(self) -> FileKind | None:
        if export := _export(self.label):
            return _EXPORTS[export[2]]
        return next((kind for kind, label in _PEM_LABELS.items() if label == self.label), None)

    @property
    def description(self) -> str:
        if self.kind:
            return f"a {self.kind}"
        if self.label == _CERTIFICATE:
            return "a certificate"
        if self.label == "ENCRYPTED PRIVATE KEY":
            return "an encrypted secret key, which must be decrypted first"
        name = f" ({self.label})" if re.fullmatch(r"[A-Z\d -]+", self.label) else ""
        return f"a PEM block of another kind{name}"

    def is_export_for(self, scheme: object) -> bool:
        return bool(export := _export(self.label)) and scheme_named(export[1]) is scheme

    def is_copy_of(self, other: "Block") -> bool:
        """Whether this block, though it may be broken, was meant to hold the same key."""
        if self.checksum and other.checksum:
            return self.checksum == other.checksum
        exports = _export(self.label) and self.label == other.label
        return bool(exports) and self.body.split(maxsplit=1)[:1] == other.body.split(maxsplit=1)[:1]


def pem(kind: FileKind, der: bytes) -> bytes:
    return _armoured(_PEM_LABELS[kind], der)


def export(kind: FileKind, key: bytes, params: AnySet) -> bytes:
    """What the console's `export` prints, and its `import` reads."""
    trailer = f"bytes: {len(key)}\ncrc32: {zlib.crc32(key):08x}\n"
    return _armoured(f"{params.name} {kind.upper()}", key) + trailer.encode()


def _armoured(label: str, data: bytes) -> bytes:
    body = re.sub(b"(.{1,64})", b"\\1\n", base64.b64encode(data))
    return f"-----BEGIN {label}-----\n{body.decode()}-----END {label}-----\n".encode()


def blocks(log: str) -> Iterator[Block]:
    before, *parts = _EDGE.split(log, _MOST_EDGES + 1)
    edges = deque(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
    if len(edges) > _MOST_EDGES:
        raise InputError(f"has more than {_MOST_EDGES} BEGIN and END lines")
    line = 1 + before.count("\n")
    while edges:
        edge, label, body = edges.popleft()
        trailer = ""
        if edge == "END":
            yield Block(label, line, "", _checksum(body), lacks="BEGIN")
        elif edges and edges[0][:2] == ("END", label):
            *_, trailer = edges.popleft()
            yield Block(label, line, body, _checksum(trailer))
        else:
            yield Block(label, line, body, lacks="END")
        line += body.count("\n") + trailer.count("\n")


def key(found: list[Block], kind: FileKind) -> Contents:
    """The one key of this kind. It may be there many times, and only one copy need be whole."""
    wanted = [block for block in found if block.kind is kind]
    if not wanted and kind is FileKind.PUBLIC_KEY:
        wanted = [block for block in found if block.label == _CERTIFICATE]
    if not wanted:
        raise InputError(f"holds {found[0].description}; expected a {kind}")
    whole: dict[Contents, Block] = {}
    broken: list[tuple[Block, InputError]] = []
    for block in wanted:
        try:
            whole.setdefault(opened(block, kind), block)
        except InputError as error:
            broken.append((block, error))
    if len(whole) > 1:
        first, second, *_ = whole.values()
        differ = len({each.data for each in whole}) > 1
        what = f"different {kind}s" if differ else "sets for one key"
        raise InputError(f"holds {len(whole)} {what}, such as {first} and {second}; {KEEP_ONE}")
    if not whole:
        raise broken[-1][1]
    [(contents, good)] = whole.items()
    for block, error in broken:
        if not block.is_copy_of(good):
            raise InputError(f"{error}, and {good} may be another key; {KEEP_ONE}")
    return contents


def opened(block: Block, kind: FileKind) -> Contents:
    if block.lacks:
        raise InputError(f"{block} is truncated: it has no {block.lacks} line")
    with _damaged(block):
        data = text.from_base64(block.body[:_LONGEST_BODY], block.line)
    if contents := keyfiles.key_info.decode(data, kind):
        return contents  # Some tools put an algorithm's name in the label of any PEM.
    if not (export := _export(block.label)):
        what = "a certificate" if block.label == _CERTIFICATE else "a key"
        raise InputError(f"{block} is damaged or truncated: it is not the DER of {what}")
    name = export[1].lower()
    try:
        params = find_set(name)
    except InputError:
        if block.checksum or not is_claimed(name):
            raise InputError(f"{block} names no known parameter set") from None
        return Contents(keyfiles.key_info.unwrapped(data), Form.BASE64)  # It names only the scheme.
    if not key_bytes(kind, params):
        raise InputError(f"holds another library's {kind} of {scheme_of(params).title}")
    with _damaged(block):
        return Contents(_checked(data, block.checksum, kind, params), Form.EXPORT, params)


def _export(label: str) -> re.Match[str] | None:
    """Its label begins with a set's name. PEM's own labels have no letter in lower case."""
    found = _EXPORT_LABEL.fullmatch(label)
    named = found and (label != label.upper() or is_claimed(found[1]))
    return found if named else None


@contextmanager
def _damaged(block: Block) -> Generator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{block} is damaged: {error}") from None


def _checked(data: bytes, checksum: str | None, kind: FileKind, params: AnySet) -> bytes:
    size = key_bytes(kind, params)
    if len(data) != size and not checksum:
        data = keyfiles.key_info.unwrapped(data)
        data = matching.without_public_key(data, [params]) if kind is FileKind.SECRET_KEY else data
    if len(data) != size:
        raise InputError(f"it has {len(data)} bytes; expected {size} ({params.name})")
    if checksum not in (None, f"{zlib.crc32(data):08x}"):
        raise InputError("it does not match its crc32 line")
    return data


def _checksum(trailer: str) -> str | None:
    return found[1].lower() if (found := _CHECKSUM.match(trailer)) else None
