"""Prints a command's result, as text or as JSON."""

import json
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from litepqc.sw.host.keyfiles.file_kinds import Form
from litepqc.sw.host.keyfiles.files import Outputs

if TYPE_CHECKING:
    from litepqc.cores.scheme import AnySet


def made(params: "AnySet", outputs: Outputs) -> str:
    return f"{params.name}: made {' and '.join(file.name for file in outputs.files)}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def note_device(options: Namespace, clock_hz: int | None, transport: str) -> None:
    """Has the command's JSON give its way to the device, and the clock if that is a board."""
    options.board_fields = {"transport": transport} | ({"clock_hz": clock_hz} if clock_hz else {})


def note_source(options: Namespace, *forms: Form) -> None:
    """Has the command's report say so if a key has come out of a certificate."""
    options.from_certificate = Form.CERTIFICATE in forms


def report(options: Namespace, text: str, **fields: object) -> None:
    if getattr(options, "from_certificate", False):
        text += "; the key is from a certificate, and the certificate itself was not checked"
        fields["certificate_checked"] = False
    encoding = getattr(sys.stdout, "encoding", None) or "ascii"  # A file's name may not be in it.
    printable = text.encode(encoding, "backslashreplace").decode(encoding)
    board_fields = getattr(options, "board_fields", {})
    print(json.dumps(fields | board_fields) if options.json else printable)
