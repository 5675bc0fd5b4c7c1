"""convert: a key in another form of file."""

from argparse import Namespace

from litepqc.sw.host.cli.options import (
    FORCE,
    JSON,
    KEY_FORMATS,
    UNCHECKED,
    command,
    dialect,
    one_of,
    option,
    reads,
    writes,
)
from litepqc.sw.host.cli.reporting import made, note_source, report
from litepqc.sw.host.keyfiles.files import File, Outputs


@command(
    "write a key in another form; this needs no device",
    one_of(
        reads("--pk", "public key to read", required=False),
        reads("--sk", "secret key to read", required=False),
        required=True,
    ),
    writes("--output", "key to write"),
    option(
        "--format",
        None,
        "of the output; console is for pasting after the console's import",
        choices=["raw", "hex", *KEY_FORMATS, "console"],
        required=True,
    ),
    dialect,
    option("--params", "SET", "needed for a raw key, unless its size tells a plain set"),
    UNCHECKED,
    FORCE,
    JSON,
)
def convert(options: Namespace) -> None:
    from litepqc.cores.schemes import scheme_of
    from litepqc.sw.host.cli.choices import check_key, expanded, named_set
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.keyfiles.file_kinds import FileKind
    from litepqc.sw.host.schemes import conventions_of, matching

    [source], secret = options.reads.values(), options.sk is not None
    kind = FileKind.SECRET_KEY if secret else FileKind.PUBLIC_KEY
    outputs = Outputs([File("--output", options.output, secret)], [source], force=options.force)

    found, params = readers.key(source, kind, named_set(options))
    note_source(options, found.form)
    key, inferred = found.data, found.params is None
    check_key(options, source, kind, key, params)
    if secret and inferred:
        params = conventions_of(params).form_of(key, params)
    encoder = formats.Encoder(options.format, params, options.dialect)
    seed = key if matching.is_seed(key, params) else found.seed
    if key == seed and not encoder.seed_alone:
        key = expanded(key, params)
    with source.blamed():
        contents = encoder.secret_key(key, seed) if secret else encoder.public_key(key)
    outputs.write(contents)

    text, has_forms = made(params, outputs), bool(scheme_of(params).forms)
    if inferred and has_forms and options.format not in ("raw", "hex"):
        text += f"; {source.name} does not name its set, so give --params if it is another form"
    if seed and not encoder.keeps_seed:
        text += "; it has the expanded key, and not the seed"
    elif secret and not seed and encoder.seed_alone:
        text += f"; {source.name} lacks the key's seed, without which some libraries refuse it"
    report(options, text, params=params.name, inferred=inferred)
