"""convert: a key in another form of file."""

from argparse import Namespace

from litepqc.cores.params import Code
from litepqc.sw.host import formats, inputs, sizes
from litepqc.sw.host.cli.common import checked_name, made, report
from litepqc.sw.host.contents import Kind
from litepqc.sw.host.files import File, Outputs


def convert(options: Namespace) -> None:
    secret = options.sk is not None
    kind = Kind.SECRET_KEY if secret else Kind.PUBLIC_KEY
    source = File("--sk", options.sk) if secret else File("--pk", options.pk)
    output = File("--output", options.output, secret=secret)
    name = checked_name(options)
    outputs = Outputs([output], [source], force=options.force)

    key, name = inputs.key(source, kind, name)
    params = sizes.sets_with_key(kind, len(key), name)[0]
    if secret and name is None and _has_moved_pivots(key, params.code):
        params = sizes.parameter_set(f"{params.name}f")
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
