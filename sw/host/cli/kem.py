"""keygen, encap and decap. Each checks its files before it reaches for the hardware."""

import sys
from argparse import Namespace

from litepqc.sw.host.cli.options import (
    KEY_FORMATS,
    PARAMS,
    REWINDING,
    SECRET_KEY,
    UNCHECKED,
    command,
    dialect,
    hardware,
    option,
    reads,
    results,
    waveform,
    writes,
)
from litepqc.sw.host.cli.reporting import counted, made, note_source, report
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.files import File, Outputs, check_readable
from litepqc.sw.host.results import PublicKey


@command(
    "make a key pair",
    PARAMS,
    writes("--pk", "public key to write"),
    writes("--sk", "secret key to write; else --device keeps it", required=False),
    reads("--seed", "bytes to draw instead of a random seed", required=False),
    results(*KEY_FORMATS),
    dialect,
    waveform,
    hardware(),
    warning=REWINDING,
)
def keygen(options: Namespace) -> None:
    from litepqc.cores.scheme import KemSet
    from litepqc.sw.host.cli import kept_key
    from litepqc.sw.host.cli.choices import connect
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.schemes import conventions_of, find_set, only_signer, signers

    params = find_set(options.params)
    conventions_of(params).check_makes_keys(params)
    files = [File("--pk", options.pk)]
    files += [] if options.sk is None else [File("--sk", options.sk, secret=True)]
    sources = [] if options.seed is None else [File("--seed", options.seed)]
    seed = readers.seed(sources[0], params) if sources else None
    encoder = formats.Encoder(options.format, params, options.dialect)
    outputs = Outputs(files, sources, force=options.force)

    if options.sk is None:
        keys = kept_key.make(options, params, seed, files[0], outputs, encoder.public_key)
    else:
        with connect(options, params) as device:
            keys = device.keygen(params.name, seed)
        outputs.write(encoder.public_key(keys.public_key), encoder.secret_key(keys.secret_key))

    figures = {"cycles": keys.cycles, "attempts": keys.attempts}
    about = counted(keys.attempts, "attempt")
    if not isinstance(params, KemSet) and (indices := signers.indices(only_signer(params))):
        skipped = figures["skipped"] = keys.skipped if isinstance(keys, PublicKey) else 0
        about = f"for {counted(indices - skipped, 'signature')}"
        if seed and skipped:
            note = f"this seed has signed before, so its key skipped to index {skipped}"
            print(f"litepqc: {note}", file=sys.stderr)
    text = f"{made(params, *files)} in {keys.cycles:,} cycles, {about}"
    if options.sk is None:
        text += "; the device keeps the secret key, until it is reset or loses power"
    report(options, text, params=params.name, **figures)


@command(
    "make a ciphertext and its shared secret from a public key",
    reads("--pk", "public key to read"),
    writes("--ct", "ciphertext to write"),
    writes("--ss", "shared secret to write"),
    option("--params", "SET", "needed for a raw key of FrodoKEM, a pc form or your own code"),
    reads("--random", "bytes to draw instead of random ones", required=False),
    UNCHECKED,
    results(),
    waveform,
    hardware(),
)
def encap(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import check_key, checked_name, connect
    from litepqc.sw.host.keyfiles import formats, readers

    name = checked_name(options)
    pk = File("--pk", options.pk)
    draws = None if options.random is None else File("--random", options.random)
    sources = [pk, draws] if draws else [pk]
    check_readable(*sources)
    key, params = readers.public_key(pk, name)
    note_source(options, key.form)
    random = readers.random(draws, params) if draws else None
    ct, ss = File("--ct", options.ct), File("--ss", options.ss, secret=True)
    encoder = formats.Encoder(options.format, params)
    outputs = Outputs([ct, ss], sources, force=options.force)
    check_key(options, pk, FileKind.PUBLIC_KEY, key.data, params)

    with connect(options, params) as device:
        sent = device.encap(key.data, params.name, random, unchecked=True)
    outputs.write(encoder.plain(sent.ciphertext), encoder.plain(sent.shared_secret))

    text = f"{made(params, ct, ss)} in {sent.cycles:,} cycles, {counted(sent.attempts, 'attempt')}"
    report(options, text, params=params.name, cycles=sent.cycles, attempts=sent.attempts)


@command(
    "recover a ciphertext's shared secret with a secret key",
    SECRET_KEY,
    reads("--ct", "ciphertext to read"),
    writes("--ss", "shared secret to write"),
    option("--params", "SET", "needed for a raw key of FrodoKEM, or a code of your own"),
    UNCHECKED,
    results(),
    waveform,
    hardware(),
)
def decap(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import check_key, checked_name, connect
    from litepqc.sw.host.keyfiles import formats, readers

    if options.sk is None:
        return _decap_kept(options)
    name = checked_name(options)
    sk, ct = File("--sk", options.sk), File("--ct", options.ct)
    check_readable(sk, ct)
    secret_key, name = readers.secret_key(sk, name)
    ciphertext, params = readers.ciphertext(ct, len(secret_key), name)
    ss = File("--ss", options.ss, secret=True)
    encoder = formats.Encoder(options.format, params)
    outputs = Outputs([ss], [sk, ct], force=options.force)
    seconds = check_key(options, sk, FileKind.SECRET_KEY, secret_key, params)

    with connect(options, params) as device:
        received = device.decap(secret_key, ciphertext, params.name, unchecked=True)
    outputs.write(encoder.plain(received.shared_secret))

    cycles, load_cycles = received.cycles, received.load_cycles
    text = f"{made(params, ss)} in {cycles:,} cycles, after {load_cycles:,} to load the key"
    if not options.unchecked:
        text += f" and {1000 * seconds:,.0f} ms to check it"
    times = {"cycles": cycles, "load_cycles": load_cycles, "check_seconds": seconds}
    report(options, text, params=params.name, **times)


def _decap_kept(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, named_set
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.schemes import matching

    named = named_set(options)
    ct, ss = File("--ct", options.ct), File("--ss", options.ss, secret=True)
    check_readable(ct)
    outputs = Outputs([ss], [ct], force=options.force)

    with attach(options, named) as device:
        sets = [named] if named else matching.served_by(device.info.codes)
        ciphertext, params = readers.ciphertext_among(ct, sets)
        received = device.decap_kept(ciphertext, named)
    outputs.write(formats.Encoder(options.format, params).plain(received.shared_secret))

    text = f"{made(params, ss)} in {received.cycles:,} cycles"
    times = {"cycles": received.cycles, "load_cycles": 0, "check_seconds": 0.0}
    report(options, text, params=params.name, **times)
