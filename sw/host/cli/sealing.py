"""seal and open: a file of any size, which only all of its keys together can open."""

from __future__ import annotations

import os
from argparse import Action, ArgumentError, ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, BinaryIO

from litepqc.sw.host.cli.options import (
    FORCE,
    JSON,
    command,
    flag,
    option,
    optional_device,
    unless,
    writes,
)
from litepqc.sw.host.cli.reporting import counted, note_source, report
from litepqc.sw.host.keyfiles.files import File, Outputs, streamed

if TYPE_CHECKING:
    from litepqc.sw.host.sealing.stanza import Share


class _NameSet(Action):
    """Notes a set in `sets`, by the place of the `--pk` before it."""

    def __call__(self, _: object, options: Namespace, name: object, *__: object) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        if (place := len(options.pk or ()) - 1) < 0 or place in options.sets:
            raise ArgumentError(self, "give it after the --pk that it is for, and only once there")
        options.sets = {**options.sets, place: name}


def _public_keys(parser: ArgumentParser) -> None:
    purpose = "public key of a KEM or of X25519; repeat it, and all are needed to open the file"
    option("--pk", "FILE", purpose, action="append", required=True)(parser)
    purpose = "of the --pk before it, for a pc form, and unless the key or its size tells the set"
    parser.add_argument(
        "--params", metavar="SET", action=_NameSet, dest="sets", default={}, help=purpose
    )


@command(
    "encrypt a file in age's format; this needs no device and no simulator",
    _public_keys,
    option("--input", "FILE", "file or pipe to seal, of any size", required=True),
    writes("--output", "sealed file to write"),
    flag("--alone", "accept Classic McEliece without a second key exchange"),
    FORCE,
    JSON,
    optional_device("encapsulate there, for the sets that it has, and not in software"),
)
def seal(options: Namespace) -> None:
    from litepqc.sw.host.schemes import find_outline
    from litepqc.sw.host.sealing import age, sender, stanza

    source, files = File("--input", options.input), [File("--pk", name) for name in options.pk]
    outputs = Outputs([options.writes["--output"]], [source, *files], force=options.force)
    sets = {place: find_outline(name) for place, name in options.sets.items()}
    recipients = [sender.read(file, sets.get(place)) for place, file in enumerate(files)]
    sender.check(recipients, alone=options.alone)
    note_source(options, *(each.key.form for each in recipients))

    with streamed(source) as stream:
        if options.device is None:
            hardware = nullcontext()
        else:
            from litepqc.sw.host.cli.choices import attach

            hardware = attach(options)
        with hardware as device:
            sent = sender.encapsulate(recipients, device)
        shares = [each.share for each in sent]
        key = stanza.file_key(shares, [each.secret for each in sent])
        with outputs.streamed() as sealed:
            sealed.seek(len(age.header(stanza.encode(shares, 0), key)))  # A pipe's size comes last.
            total = os.fstat(stream.fileno()).st_size or None
            size = _copy("Sealing", _read_from(source, age.encrypted(stream, key)), sealed, total)
            sealed.seek(0)
            sealed.write(age.header(stanza.encode(shares, size), key))

    lines = [f"made {options.output} from {counted(size, 'byte')}, for {counted(len(sent), 'key')}"]
    lines += [f"  {each.share}, encapsulated by {each.by}" for each in sent]
    keys = [_fields(each.share) | {"by": each.by} for each in sent]
    report(options, "\n".join(lines), bytes=size, keys=keys)


def secret_keys(parser: ArgumentParser) -> None:
    """The options that `file_key` needs."""
    purpose = "secret key of a KEM or of X25519; repeat it in any order"
    option("--sk", "FILE", purpose, action="append", default=[])(parser)
    optional_device("use the keys that it keeps, and its free engines for --sk")(parser)


def lack_of_keys(options: Namespace) -> str | None:
    return None if options.sk or options.device is not None else "give --sk, or --device, or both"


@command(
    "decrypt a sealed file, with all of its secret keys",
    secret_keys,
    unless(lack_of_keys),
    option("--input", "FILE", "sealed file or pipe to read", required=True),
    writes("--output", "its contents, written only if all of it is good", secret=True),
    FORCE,
    JSON,
)
def open(options: Namespace) -> None:
    from litepqc.sw.host.sealing import age, stanza

    source = File("--input", options.input)
    outputs = Outputs([options.writes["--output"]], [source, *_files(options)], force=options.force)
    with streamed(source) as stream:
        with source.blamed():
            header = age.read_header(stream)
            shares, size = stanza.decode(stanza.find(header.stanzas))
        try:
            key = file_key(options, shares)
        except stanza.OtherKeysError as error:
            raise source.error(str(error)) from None
        with source.blamed():
            header.check(key)
        with outputs.streamed() as opened:
            _copy("Opening", _read_from(source, age.decrypted(stream, key, size)), opened, size)

    names = " and ".join(share.name for share in shares)
    text = f"made {options.output}, of {counted(size, 'byte')}, with {names}"
    report(options, text, bytes=size, keys=[*map(_fields, shares)])


def file_key(options: Namespace, shares: Sequence[Share]) -> bytes:
    from litepqc.sw.host.cli.choices import attach, private_simulator
    from litepqc.sw.host.sealing.receiver import Search

    search = Search(shares, _files(options))
    if options.device is not None:
        with attach(options) as device:
            search.use_device(device)
    return search.finish(private_simulator)


def _files(options: Namespace) -> list[File]:
    return [File("--sk", name) for name in options.sk]


def _fields(share: Share) -> dict[str, str]:
    return {"params": share.name, "fingerprint": share.fingerprint.hex()}


def _read_from(file: File, pieces: Iterable[tuple[bytes, int]]) -> Iterator[tuple[bytes, int]]:
    """It blames `file` for what goes wrong in making the pieces, but not in using them."""
    with file.blamed():
        yield from pieces


def _copy(step: str, pieces: Iterable[tuple[bytes, int]], to: BinaryIO, total: int | None) -> int:
    """Returns the size of the contents that the pieces stand for."""
    from litepqc.sw.host.progress import Progress

    done = 0
    with Progress() as progress:
        for piece, size in pieces:
            to.write(piece)
            progress(step, done := done + size, total)
    return done
