"""keygen, encap and decap. Each checks its files before it reaches for the hardware."""

import sys
from argparse import Namespace

from litepqc.sw.host.cli.options import (
    KEY_FORMATS,
    PARAMS,
    PARAMS_IF_UNTOLD,
    REWINDING,
    SECRET_KEY,
    UNCHECKED,
    command,
    dialect,
    flag,
    hardware,
    option,
    outputs_of,
    positive,
    reads,
    results,
    unless,
    waveform,
    writes,
)
from litepqc.sw.host.cli.reporting import counted, made, note_source, report
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.results import PublicKey


def _misuse_of_count(options: Namespace) -> str | None:
    if options.count is None:
        return None
    if options.seed is not None:
        return "--count cannot take a --seed, which would give the same key each time"
    if "{}" not in options.pk or "{}" not in (options.sk or ""):
        return "--count needs {} in both --pk and --sk, where each pair's number goes"
    return None


@command(
    "make a key pair",
    PARAMS,
    writes("--pk", "public key to write"),
    writes("--sk", "secret key to write; else --device keeps it", required=False, secret=True),
    reads("--seed", "bytes to draw instead of a random seed", required=False),
    option("--count", "N", "make so many, numbered from 1 at {} in the names", type=positive),
    unless(_misuse_of_count),
    results(*KEY_FORMATS),
    dialect,
    waveform,
    hardware(),
    warning=REWINDING,
)
def keygen(options: Namespace) -> None:
    from litepqc.cores.scheme import KemSet
    from litepqc.sw.host.cli.choices import connect
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.schemes import conventions_of, find_set, only_signer, signers

    params = find_set(options.params)
    conventions_of(params).check_makes_keys(params)
    source = options.reads.get("--seed")
    seed = source and readers.checked(source, FileKind.SEED, params)
    encoder = formats.Encoder(options.format, params, options.dialect)
    if options.count:
        from litepqc.sw.host.cli import key_row

        return key_row.make(options, params, encoder)

    outputs = outputs_of(options)
    if options.sk is None:
        from litepqc.sw.host.cli import kept_key

        keys = kept_key.make(options, params, seed, outputs, encoder.public_key)
    else:
        with connect(options, params) as device:
            keys = device.keygen(params.name, seed, with_seed=encoder.keeps_seed)
        outputs.write(*encoder.pair(keys))

    figures = {"cycles": keys.cycles, "attempts": keys.attempts}
    about = counted(keys.attempts, "attempt")
    if not isinstance(params, KemSet) and (indices := signers.indices(only_signer(params))):
        skipped = figures["skipped"] = keys.skipped if isinstance(keys, PublicKey) else 0
        about = f"for {counted(indices - skipped, 'signature')}"
        if seed and skipped:
            note = f"this seed has signed before, so its key skipped to index {skipped}"
            print(f"litepqc: {note}", file=sys.stderr)
    text = f"{made(params, outputs)} in {keys.cycles:,} cycles, {about}"
    if options.sk is None:
        text += "; the device keeps the secret key, until it is reset or loses power"
    report(options, text, params=params.name, **figures)


def _misuse_of_software(options: Namespace) -> str | None:
    for name in ("device", "board", "profile", "random", "vcd"):
        if options.software and getattr(options, name) is not None:
            return f"--{name} is for the cores, so leave out either it or --software"
    return None


@command(
    "make a ciphertext and its shared secret from a public key",
    reads("--pk", "public key to read"),
    writes("--ct", "ciphertext to write"),
    writes("--ss", "shared secret to write", secret=True),
    option("--params", "SET", "needed for a pc form, and unless the key or its size tells the set"),
    reads("--random", "bytes to draw instead of random ones", required=False),
    flag("--software", "use a software library, and no device or simulator"),
    unless(_misuse_of_software),
    UNCHECKED,
    results(),
    waveform,
    hardware(),
)
def encap(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import check_key, connect, named_set
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.schemes import kem_of
    from litepqc.sw.host.schemes.libraries import no_library

    pk, draws = options.reads["--pk"], options.reads.get("--random")
    key, (params, *_) = readers.kem_key(pk, FileKind.PUBLIC_KEY, named_set(options))
    note_source(options, key.form)
    random = draws and readers.checked(draws, FileKind.RANDOM, params)
    outputs = outputs_of(options)
    check_key(options, pk, FileKind.PUBLIC_KEY, key.data, params)

    if options.software:
        if not (library := kem_of(params).library(params)):
            raise InputError(f"{no_library([params.name])}; leave out --software")
        with pk.blamed():
            encapsulated = library.encapsulate(key.data)
        outputs.write(*formats.plain(options.format, *encapsulated))
        text = f"{made(params, outputs)} with {library.name}"
        return report(options, text, params=params.name, by=library.name)

    with connect(options, params) as device:
        sent = device.encap(key.data, params.name, random, unchecked=True)
    outputs.write(*formats.plain(options.format, sent.ciphertext, sent.shared_secret))

    text = f"{made(params, outputs)} in {sent.cycles:,} cycles, {counted(sent.attempts, 'attempt')}"
    report(options, text, params=params.name, cycles=sent.cycles, attempts=sent.attempts)


@command(
    "recover a ciphertext's shared secret with a secret key",
    SECRET_KEY,
    reads("--ct", "ciphertext to read"),
    writes("--ss", "shared secret to write", secret=True),
    PARAMS_IF_UNTOLD,
    UNCHECKED,
    results(),
    waveform,
    hardware(),
)
def decap(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, check_key, connect, named_set
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.schemes import conventions_of, matching

    named, ct = named_set(options), options.reads["--ct"]
    if sk := options.reads.get("--sk"):
        key, sets = readers.kem_key(sk, FileKind.SECRET_KEY, named)
        ciphertext, params = readers.ciphertext(ct, sets)
        outputs, is_seed = outputs_of(options), matching.is_seed(key.data, params)
        seconds = check_key(options, sk, FileKind.SECRET_KEY, key.data, params)
        may_be_key = len(ciphertext) == params.public_key_bytes
        if may_be_key and ciphertext == conventions_of(params).public_key_in(key.data, params):
            raise ct.error("holds the public key, not a ciphertext")
        with connect(options, params) as device:
            received = device.decap(key.data, ciphertext, params.name, unchecked=True)
    else:
        outputs, is_seed, seconds = outputs_of(options), False, 0.0
        with attach(options, named) as device:
            sets = [named] if named else matching.unnamed(matching.served_by(device.info.codes))
            ciphertext, params = readers.ciphertext(ct, sets)
            received = device.decap_kept(ciphertext, named)
    outputs.write(*formats.plain(options.format, received.shared_secret))

    text = f"{made(params, outputs)} in {received.cycles:,} cycles"
    if is_seed:
        text += f", after {received.load_cycles:,} to make the key from its seed"
    elif sk:
        text += f", after {received.load_cycles:,} to load the key"
        text += f" and {1000 * seconds:,.0f} ms to check it" * (not options.unchecked)
    times = {"cycles": received.cycles, "load_cycles": received.load_cycles}
    report(options, text, params=params.name, **times, check_seconds=seconds)
