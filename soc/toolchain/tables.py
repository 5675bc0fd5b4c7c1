"""The headers that tell the firmware of its SoC's schemes, and of the numbers that it shares."""

import json
import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any

from litepqc.cores.engine.operations import FINGERPRINT_BYTES, Operation, Status
from litepqc.cores.errors import BuildError
from litepqc.cores.network.messages import KEYS_BYTES, Message
from litepqc.cores.scheme import FORM_OFFSET, SUPPLIED_OFFSET, AnyScheme, Signer
from litepqc.cores.schemes import SCHEMES
from litepqc.soc import link

Fields = dict[str, object]


def tables(headers: Path, source: Path) -> dict[str, str]:
    """By their names, for the firmware in `source` and the SoC that has LiteX's `headers`."""
    text = "".join((headers / "generated" / name).read_text() for name in ("soc.h", "csr.h"))
    macros = dict(re.findall(r'(?m)^#define (\w+) *"?(.*?)"?$', text))
    present = [scheme for scheme in SCHEMES.values() if f"{scheme.name.upper()}_NAME" in macros]
    rows = [_Row(scheme, macros, source) for scheme in sorted(present, key=lambda s: s.number)]
    files = {"operations.h": _operations(), "link.h": _link(), "schemes.h": _schemes(rows)}
    return {name: f"#pragma once\n\n{body}" for name, body in files.items()}


def _enum(numbers: Mapping[str, int]) -> str:
    return "enum {\n" + "".join(f"    {name} = {n},\n" for name, n in numbers.items()) + "};\n"


def _members(prefix: str, kind: type[IntEnum]) -> str:
    return _enum({prefix + name: member.value for name, member in kind.__members__.items()})


def _operations() -> str:
    flags = {"FORM": FORM_OFFSET, "SUPPLIED": SUPPLIED_OFFSET}
    flags |= {flag.name.upper(): place for place, flag in enumerate(Signer.flags, FORM_OFFSET)}
    numbers = {name: 1 << place for name, place in flags.items()}
    numbers |= {"OPERATION": (1 << FORM_OFFSET) - 1, "HASH_BYTES": FINGERPRINT_BYTES}
    return _members("OP_", Operation) + _members("STATUS_", Status) + _enum(numbers)


def _link() -> str:
    names = "VERSION", "MAX_PAYLOAD", "SYNC", "START", "KEPT_ANSWERS", "ASIDE"
    numbers = {name: getattr(link, name) for name in names} | {"KEYS_BYTES": KEYS_BYTES}
    prefixes = {
        link.FrameKind: "",
        Message: "",
        link.Command: "",
        link.Buffer: "BUFFER_",
        link.Refusal: "STATUS_",
    }
    return _enum(numbers) + "".join(_members(prefix, kind) for kind, prefix in prefixes.items())


def _by_form(sizes: Sequence[str], flag: int = 1 << FORM_OFFSET) -> str:
    """A C expression in `command` for the size of its form. It tests only the flags that matter."""
    if len(set(sizes)) == 1:
        return sizes[0]
    off, on = (_by_form(sizes[k::2], 2 * flag) for k in (0, 1))
    return off if off == on else f"(command & {flag} ? {on} : {off})"


class _Row:
    """One `struct scheme`, from a description and from the constants of `soc.constants`.

    A scheme may have C of its own in the firmware: the check of a secret key in
    driver/NAME_checks.h, and a whole self-test in schemes/NAME_selftest.c.
    """

    def __init__(self, scheme: AnyScheme, macros: Mapping[str, str], source: Path) -> None:
        self.scheme, self.prefix, self._macros = scheme, scheme.name.upper(), macros
        self._checks = (source / "driver" / f"{scheme.name}_checks.h").exists()
        self._own_test = (source / "schemes" / f"{scheme.name}_selftest.c").exists()
        if not self.get("FORM_NAMES"):
            raise BuildError("another version of litepqc has made this SoC; generate it again")
        self._outputs = {
            operation.name: sizes
            for operation in scheme.operation_type
            if (sizes := self.get(f"FORM_OUTPUT_{operation.name}").split())
        }

    def get(self, name: str, default: str = "") -> str:
        return self._macros.get(f"{self.prefix}_{name}", default)

    @property
    def kind(self) -> str:
        if not isinstance(self.scheme, Signer):
            return "KEM"
        return "INDEXED_SIGNER" if int(self.get("INDICES")) else "PLAIN_SIGNER"

    @property
    def names(self) -> str:
        return f'"\\ncode=" {self.prefix}_NAME "\\nprofile=" {self.prefix}_PROFILE'

    @property
    def notice(self) -> str:
        """Its part of the conditional expression `NOTICE`."""
        if not (research := self.scheme.research):
            return ""
        due = "1" if research.on_every_use else "(makes_key)"
        line = json.dumps(f"warning: {research.notice}\n")
        return f"scheme->number == {self.scheme.number} && {due} ? {line} : "

    def text(self) -> str:
        name, prefix = self.scheme.name, self.prefix
        fields = self._general() | self._buffers()
        fields |= self._signer(self.scheme) if isinstance(self.scheme, Signer) else self._kem()
        sets = ", ".join(f'"{each}"' for each in self.get("FORM_NAMES").split())
        lines = [
            f'#include "driver/{name}_checks.h"' if self._checks else "",
            f"bool {name}_passes_self_test(void);" if self._own_test else "",
            f"static const char *const {prefix}_SETS[] = {{{sets}}};",
            f"static inline uint32_t {name}_seed_bytes(uint32_t command)",
            f"{{ (void)command; return {_by_form(self.get('FORM_SEED_BYTES').split())}; }}",
            f"static inline uint32_t {name}_output_bytes(uint32_t command)",
            "{\n    switch (command & OPERATION) {",
            *(
                f"    case {prefix}_OP_{op}: return {_by_form(n)};"
                for op, n in self._outputs.items()
            ),
            "    default: return 0;\n    }\n}",
            f"static const struct scheme {prefix} = {{",
            *(f"    .{field} = {value}," for field, value in fields.items()),
            "};",
        ]
        return "".join(f"{line}\n" for line in lines if line)

    def _general(self) -> Fields:
        scheme, name, prefix = self.scheme, self.scheme.name, self.prefix
        has_clock = f"CSR_{prefix}_CLOCK_KHZ_ADDR" in self._macros
        fields: Fields = {
            "number": scheme.number,
            "kind": self.kind,
            "names": self.names,
            "profile": f"{prefix}_PROFILE",
            "forms": len(self.get("FORM_NAMES").split()),
            "sets": f"{prefix}_SETS",
            "registers": f"REGISTERS({name})",
            "clock_khz": f"{name}_clock_khz_read" if has_clock else 0,
            "interrupt_line": self.get("INTERRUPT", "0"),  # A kernel polls, and may have none.
            **{f"has_{op.lower()}": self.get(f"HAS_{op}") for op in scheme.main_operations},
        }
        if self._checks:
            fields["load_checked"] = f"{prefix}_CAN_CHECK ? {name}_load_checked : 0"
        if self._own_test:
            fields["self_test.passes"] = f"{name}_passes_self_test"
        if scheme.refusal:
            status, words = scheme.refusal
            fields |= {
                "own_status": f"{prefix}_STATUS_{status}",
                "own_error": f'"error: {words}\\n"',
            }
        return fields

    def _buffers(self) -> Fields:
        name, region = self.scheme.name, self.scheme.region.upper()
        end, scratch = f"{region}_BASE + {region}_SIZE", self.get("SCRATCH_BYTES")
        places = {"public_key": f"{region}_BASE", "input": f"{end} - 2 * {scratch}"}
        places["output"] = f"{end} - {scratch}"
        sizes = (
            "rows",
            "row_bytes",
            "row_stride",
            "state_bytes",
            "scratch_bytes",
            "secret_key_bytes",
        )
        return {
            **{buffer: f"(volatile uint32_t *)({place})" for buffer, place in places.items()},
            **{size: self.get(size.upper()) for size in sizes},
            "buffer_bytes": f"{region}_SIZE",
            "seed_bytes": f"{name}_seed_bytes",
            "output_bytes": f"{name}_output_bytes",
            "longest_output": max(map(int, self._outputs[self.scheme.main_operations[1]])),
        }

    def _kem(self) -> Fields:
        form, digest = int(self.get("SELF_TEST_FORM", "0"), 0), self.get("SELF_TEST_DIGEST")
        random_bytes = self.get("FORM_RANDOM_BYTES").split()[form]
        return {
            "masked": self.get("MASKED"),
            "shared_secret_bytes": self._outputs["DECAP"][0],
            "self_test.form": form,
            "self_test.random_bytes": random_bytes,
            "self_test.counted_bytes": self.get("SELF_TEST_COUNTED_BYTES", random_bytes),
            "self_test.first_word": self.get("SELF_TEST_FIRST_WORD", "-1"),
            "self_test.step": self.get("SELF_TEST_STEP", "-1"),
            "self_test.has_digest": int(bool(digest)),
            "self_test.digest": digest or 0,
        }

    def _signer(self, scheme: Signer[Any, Any, Any]) -> Fields:
        size = int(self.get("SIGNATURE_BYTES"), 0)
        return {
            "signature_bytes": size,
            "signature_offset": int(self._outputs["SIGN"][0]) - size - scheme.check_bytes,
            "counts_check": int(bool(scheme.check_bytes)),
            "indices": f"{self.get('INDICES')}ull",
        }


def _schemes(rows: Sequence[_Row]) -> str:
    if not rows:
        raise BuildError("the SoC has no engine for the firmware to drive")
    macros = {
        "SCHEME_COUNT": len(rows),
        "SCHEME_LIST": ", ".join(f"&{row.prefix}" for row in rows),
        "KINDS": f"({' | '.join(row.kind for row in rows)})",
        "BOARD": f'"{rows[0].get("BOARD", "LiteX")}"',
        "CODES": f'"{",".join(row.get("NAME") for row in rows)}"',
        "ALL_NAMES": " ".join(row.names for row in rows),
        "NOTICE(makes_key)": f"({''.join(row.notice for row in rows)}(const char *)0)",
    }
    lines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    return "\n".join([*(row.text() for row in rows), lines])
