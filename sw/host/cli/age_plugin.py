"""age-plugin-litepqc, through which `age --decrypt` opens a sealed file.

An identity holds no secret. It has the port, the baud rate and the paths of the secret keys, with
a zero byte between them.
"""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from bech32 import bech32_decode, bech32_encode, convertbits

from litepqc.cores.errors import BuildError
from litepqc.sw.host.cli import guarded, sealing
from litepqc.sw.host.errors import Error, InputError
from litepqc.sw.host.keyfiles.files import File, check_readable
from litepqc.sw.host.sealing import age, stanza

_PREFIX = "age-plugin-litepqc-"
_ABOUT = (
    "Print an identity, with which `age --decrypt -i FILE` opens what `litepqc seal` has made. "
    "It names these keys as `litepqc open` would take them, and holds no secret."
)


def main(arguments: Sequence[str] | None = None) -> int:
    return guarded(lambda: _run(arguments))


def _parser() -> ArgumentParser:
    parser = ArgumentParser("age-plugin-litepqc", description=_ABOUT, allow_abbrev=False)
    sealing.secret_keys(parser)
    parser.add_argument("--age-plugin", help=SUPPRESS)
    return parser


def _run(arguments: Sequence[str] | None) -> None:
    options = (parser := _parser()).parse_args(arguments)
    if options.age_plugin == "identity-v1":
        return _serve()
    if options.age_plugin is not None:
        raise InputError("this plugin only decrypts; `litepqc seal` encrypts")
    for misuse in (*options.misuses, sealing.lack_of_keys):
        if problem := misuse(options):
            parser.error(problem)
    print(_identity(options))


def _identity(options: Namespace) -> str:
    """Its paths are absolute, since age starts a plugin in another folder."""
    for name in options.sk:
        check_readable(File("--sk", name))
    port = options.device or ""
    if port and "://" not in port:
        port = str(Path(port).absolute())
    fields = [port, str(options.baud or ""), *(str(Path(name).absolute()) for name in options.sk)]
    return bech32_encode(_PREFIX, convertbits(os.fsencode("\0".join(fields)), 8, 5) or []).upper()


def _options_in(identity: str) -> Namespace:
    prefix, digits = bech32_decode(identity)
    data = bytes(convertbits(digits or [], 5, 8, pad=False) or [])
    match os.fsdecode(data).split("\0"):
        case [port, baud, *paths] if prefix == _PREFIX and (not baud or baud.isdecimal()):
            options = _parser().parse_args([])
            options.device, options.baud, options.sk = port or None, int(baud or 0) or None, paths
            return options
        case _:
            raise InputError(
                "that identity names no keys; make one with `age-plugin-litepqc --sk FILE > "
                "IDENTITY`, and give it to age with -i"
            )


def _serve() -> None:
    """The protocol `identity-v1`: age sends all that it has, and then answers each message."""
    identities: list[str] = []
    files: dict[str, age.Stanza] = {}
    while (command := _receive()).arguments[0] != "done":
        match command.arguments:
            case ["add-identity", identity]:
                identities.append(identity)
            case ["recipient-stanza", index, *arguments] if arguments:
                if stanza.is_ours(found := age.Stanza(arguments, command.body)):
                    files.setdefault(index, found)
            case _:
                pass
    try:
        keys = [*map(_options_in, identities)]
        for index, found in files.items():
            _unwrap(index, found, keys)
    except (Error, BuildError) as error:
        _tell(["error", "internal"], os.fsencode(str(error)))
    _send(age.Stanza(["done"]))


def _unwrap(index: str, found: age.Stanza, keys: Sequence[Namespace]) -> None:
    """Other keys are no error, since age may have more identities to try."""
    try:
        shares, _ = stanza.decode(found)
    except InputError as error:
        raise InputError(f"the file {error}") from None
    for options in keys:
        try:
            return _tell(["file-key", index], sealing.file_key(options, shares))
        except stanza.OtherKeysError as error:
            _tell(["msg"], f"the file {error}".encode())


def _tell(arguments: Sequence[str], body: bytes) -> None:
    _send(age.Stanza(arguments, body))
    _receive()


def _send(command: age.Stanza) -> None:
    sys.stdout.buffer.write(bytes(command))
    sys.stdout.buffer.flush()


def _receive() -> age.Stanza:
    try:
        return age.Reader(sys.stdin.buffer).stanza()
    except InputError:
        raise InputError("standard input does not follow age's protocol for plugins") from None
