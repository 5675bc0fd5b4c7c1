"""NIST's known-answer files. A .req has the seed of each case, and a .rsp its answers too."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from litepqc.cores.scheme import KemSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import text
from litepqc.sw.host.known_answers.cases import ALL_CASES, Case, Drbg
from litepqc.sw.host.schemes import kem_of, matching

ANSWERS = ("pk", "sk", "ct", "ss")

_TITLE = re.compile(r"\s*+# *+(?:kem/)?(\S++)")
_LINE = re.compile(r"^ *+(?:(\w++) *+=(.*+(?:\n *+[0-9a-fA-F]++ *+$)*+)|[^\s#])", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    """A case as its file has it. `values` lacks the fields that are blank."""

    count: int
    line: int
    values: dict[str, bytes] = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        return f"record {self.count} at line {self.line}"


@dataclass(frozen=True)
class KnownAnswers:
    """`name` is the parameter set in the file's first line, if it has one."""

    name: str | None
    entries: list[Entry]

    @property
    def is_request(self) -> bool:
        return not any(name in entry.values for entry in self.entries for name in ANSWERS)

    def is_of_round_3(self, params: KemSet) -> bool:
        """Whether its ciphertexts are those of the form that had the name of `params` then."""
        size = kem_of(params).of_round_3(params).ciphertext_bytes
        return len(self.entries[0].values.get("ct", b"")) == size

    def check(self, params: KemSet) -> None:
        """Raises an `InputError` unless each case has every field that it needs, in full."""
        sizes = {"seed": Drbg.SEED_BYTES}
        if not self.is_request:
            sizes |= {"pk": params.public_key_bytes, "sk": params.secret_key_bytes}
            sizes |= {"ct": params.ciphertext_bytes, "ss": params.shared_secret_bytes}
        older = kem_of(params).of_round_3(params)
        for entry in self.entries:
            for name, size in sizes.items():
                if (found := len(entry.values.get(name, b""))) != size:
                    problem = f"the {name} of {entry} has {found} bytes; expected {size}"
                    round_3 = name == "ct" and older != params and self.is_of_round_3(params)
                    advice = f"; for a file of round 3, give --params {older.name}"
                    raise InputError(f"{problem} ({params.name}){advice if round_3 else ''}")


def decode(log: str) -> KnownAnswers:
    """`log` comes from `text.clean`."""
    entries: list[Entry] = []
    for line, found in text.numbered(_LINE, log):
        name = (found[1] or "").lower()
        if name == "count":
            if len(entries) == ALL_CASES:
                raise InputError(f"has more than {ALL_CASES} records")
            if not re.fullmatch(r" *+\d{1,9} *+", found[2]):
                raise InputError(f"the count at line {line} is not a number")
            entries.append(Entry(int(found[2]), line))
        elif name not in ("seed", *ANSWERS):
            raise InputError(f"line {line} is not count, seed, pk, sk, ct or ss, with `=` after it")
        elif not entries or name in entries[-1].values:
            raise InputError(f"the {name} at line {line} has no count line of its own before it")
        elif value := _value(found[2], name, line):
            entries[-1].values[name] = value
    if not entries:
        raise InputError("has no records; expected a .req or .rsp file of NIST's")
    title = _TITLE.match(log)
    name = title[1].lower() if title else ""
    names = {params.name.lower(): params.name for params in matching.named_sets()}
    return KnownAnswers(name if name.startswith("m=") else names.get(name), entries)


def encode(params: KemSet, cases: Iterable[tuple[int, Case]]) -> bytes:
    """The .rsp file of these counts and their cases."""
    texts = (f"{case.text(count)}\n".encode() for count, case in cases)
    return b"".join([f"# kem/{params.name}\n\n".encode(), *texts])


def _value(digits: str, name: str, line: int) -> bytes:
    try:
        return text.from_hex(digits, line)
    except InputError as error:
        raise InputError(f"the {name} at line {line} is damaged: {error}") from None
