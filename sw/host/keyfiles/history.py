"""What a console's log shows beside its keys: what it has left out, and which halves are a pair.

The device holds one key at a time. So two exports are of one pair if nothing between them has
changed that key.
"""

import re
from bisect import bisect
from contextlib import suppress
from dataclasses import dataclass, field

from litepqc.cores.scheme import KemSet
from litepqc.cores.schemes import scheme_of
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import armour, redaction, text
from litepqc.sw.host.keyfiles.armour import KEEP_ONE, Block
from litepqc.sw.host.keyfiles.contents import Contents, fingerprint
from litepqc.sw.host.keyfiles.file_kinds import FileKind, Form
from litepqc.sw.host.schemes import conventions_of, scheme_named

_KEYS = _PUBLIC, _SECRET = FileKind.PUBLIC_KEY, FileKind.SECRET_KEY
# A typed command may have been edited, so most events are told by the device's answer.
_EVENT = re.compile(
    rf"""(?imx) ^\ *+ (?:
      params:\ (?P<chosen> \S++ )
    | (?P<reset> litepqc:\ (?P<first> \S++ ) .*Type\ help )
    | (?P<wiped> .*(?: engine | and )\ is\ wiped )
    | (?P<withheld> {re.escape(redaction.MARKS[_SECRET])} )
    | imported:.*+ \s++ fingerprint:\ (?P<fingerprint> \w++ )
    | (?: ct: | ss: | crc32: ) .*+ \s++ cycles:                        # That is not key generation.
    | (?P<new> imported: | cycles:.*+ \s++ attempts:
             | litepqc>\ ++keygen (?: \ [^\n^]*+ )?+ \n (?! \s*+error: ) )
    )"""
)


@dataclass
class _History:
    """The numbers of the lines at which things have happened to one scheme's engine."""

    changes: list[int] = field(default_factory=list)
    new_keys: list[int] = field(default_factory=list)
    withheld: list[int] = field(default_factory=list)
    """Exports of a secret key that the log has left out."""
    imported: dict[str, int] = field(default_factory=dict)
    """By the public key's fingerprint."""

    def era(self, line: int) -> int:
        return bisect(self.changes, line)

    def is_own(self, block: Block, public_key: bytes) -> bool:
        """Whether it was not imported first. Version 0.1.0 exported those as the device's own."""
        return block.line < self.imported.get(fingerprint(public_key).hex(), block.line + 1)


def check_not_left_out(log: str, blocks: list[Block], kind: FileKind) -> None:
    """Explains a log that lacks what is wanted of it. A key may be there in another copy."""
    is_there = any(block.kind is kind for block in blocks)
    if is_there and kind in _KEYS:
        return
    is_marked = kind in redaction.MARKS and redaction.MARKS[kind] in log
    if kind is _SECRET and (is_marked or redaction.TITLE in log):
        raise InputError(
            "is a log that leaves out secret keys. Copy what `export sk` has printed from the "
            "screen to a file, or export it again in `litepqc console --log FILE --log-secrets`"
        )
    if kind is FileKind.SEED and redaction.TITLE in log:
        raise InputError("is a log that leaves out seeds; write the seed to a file of its own")
    if is_marked:
        advice = KEEP_ONE if is_there else "copy a whole one to a file of its own"
        raise InputError(f"is a log that has left out a {kind}, which was not whole; {advice}")


def check_pair(log: str, blocks: list[Block], key: Contents, kind: FileKind) -> None:
    """Refuses either half of a KEM's key if the log has only another key's other half.

    It also refuses a public key whose secret key the device has lost to another.
    """
    params = key.params
    if key.form is not Form.EXPORT or kind not in _KEYS or not isinstance(params, KemSet):
        return
    history = _history(log, params)
    exports = [each for each in blocks if each.is_export_for(scheme_of(params))]
    own = [each for each in exports if each.kind is kind]
    others = [each for each in exports if each.kind is (_SECRET if kind is _PUBLIC else _PUBLIC)]
    if others and not _has_other_half(history, key, params, own, others):
        raise InputError(
            f"{own[-1]} and {others[-1]} are not known to be the halves of one key pair; {KEEP_ONE}"
        )
    if kind is _PUBLIC and not others and history.is_own(own[0], key.data):
        saved = {*map(history.era, history.withheld)} & {history.era(each.line) for each in own}
        later = [line for line in history.new_keys if line > own[-1].line]
        if later and not saved:
            raise InputError(
                f"{own[-1]} is of a key that the device replaced at line {later[0]}, with no "
                f"export of its secret key; if you have that elsewhere, {KEEP_ONE}"
            )


def _has_other_half(
    history: _History, key: Contents, params: KemSet, own: list[Block], others: list[Block]
) -> bool:
    """The keys themselves decide, if the secret one holds the public one."""
    is_public = own[0].kind is _PUBLIC
    owned = [each for each in own if not is_public or history.is_own(each, key.data)]
    eras = {history.era(each.line) for each in owned}
    for other in others:
        is_paired = history.era(other.line) in eras
        with suppress(InputError):  # Of a broken export, only its place is known.
            data = armour.opened(other, _SECRET if is_public else _PUBLIC).data
            public_key, secret_key = (key.data, data) if is_public else (data, key.data)
            if inside := conventions_of(params).public_key_in(secret_key, params):
                is_paired = inside == public_key
            elif not is_public:
                is_paired &= history.is_own(other, public_key)
        if is_paired:
            return True
    return False


def _history(log: str, params: KemSet) -> _History:
    history, is_chosen = _History(), True  # The console acts on one scheme's engine at a time.
    for line, event in text.numbered(_EVENT, log):
        if name := event["chosen"] or event["first"]:
            is_chosen = scheme_named(name) is scheme_of(params)
        if event["reset"] or (is_chosen and (event["wiped"] or event["new"])):
            history.changes.append(line)
        if is_chosen and event["new"]:
            history.new_keys.append(line)
        if is_chosen and event["withheld"]:
            history.withheld.append(line)
        if event["fingerprint"]:
            history.imported.setdefault(event["fingerprint"].lower(), line)
    return history
