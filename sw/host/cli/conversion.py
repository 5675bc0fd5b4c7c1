"""convert: a key in another form of file."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from litepqc.sw.host.cli.options import (
    FORCE,
    JSON,
    KEY_FORMATS,
    command,
    dialect,
    one_of,
    option,
    reads,
    writes,
)
from litepqc.sw.host.cli.reporting import made, report
from litepqc.sw.host.keyfiles.files import File, Outputs

if TYPE_CHECKING:
    from litepqc.cores.mceliece.params import Code


@command(
    "write a key in another form; this needs no device",
    one_of(
        reads("--pk", "public key to read", required=False),
        reads("--sk", "secret key to read", required=False),
        required=True,
    ),
    writes("--output", "key to write"),
    option("--format", None, "of the output", choices=["raw", "hex", *KEY_FORMATS], required=True),
    dialect,
    option("--params", "SET", "needed for a raw key's f or pc form, or a code of your own"),
    FORCE,
    JSON,
)
def convert(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import checked_name
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.keyfiles.file_kinds import FileKind
    from litepqc.sw.host.schemes.mceliece import parameter_sets

    secret = options.sk is not None
    kind = FileKind.SECRET_KEY if secret else FileKind.PUBLIC_KEY
    source = File("--sk", options.sk) if secret else File("--pk", options.pk)
    output = File("--output", options.output, secret=secret)
    name = checked_name(options)
    outputs = Outputs([output], [source], force=options.force)

    key, name = readers.key(source, kind, name)
    params = parameter_sets.sets_with_key(kind, len(key), name)[0]
    if secret and name is None and _has_moved_pivots(key, params.code):
        params = parameter_sets.parameter_set(f"{params.name}f")
    encoder = formats.Encoder(options.format, params, options.dialect)
    outputs.write(encoder.secret_key(key) if secret else encoder.public_key(key))

    text = made(params, output)
    if name is None and options.format in ("pem", "der"):
        text += f"; {source.name} does not name its set, so give --params if it is another form"
    report(options, text, params=params.name, inferred=name is None)


def _has_moved_pivots(secret_key: bytes, code: Code) -> bool:
    """Only an `f` form moves them, and a library must know that to rebuild the public key."""
    span = code.secret_key_fields["pivots"]
    return int.from_bytes(secret_key[span.start : span.stop], "little") != 2**code.mu - 1
