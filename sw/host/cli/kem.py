"""keygen, encap and decap. Each checks its files before it reaches for the hardware."""

from argparse import Namespace

from litepqc.cores.params import CODES
from litepqc.sw.host import formats, inputs, sizes
from litepqc.sw.host.cli import kept_key
from litepqc.sw.host.cli.common import attach, checked_name, connect, made, report
from litepqc.sw.host.files import File, Outputs, check_readable


def keygen(options: Namespace) -> None:
    params = sizes.parameter_set(options.params)
    files = [File("--pk", options.pk)]
    files += [] if options.sk is None else [File("--sk", options.sk, secret=True)]
    sources = [] if options.seed is None else [File("--seed", options.seed)]
    seed = inputs.seed(sources[0]) if sources else None
    encoder = formats.Encoder(options.format, params, options.dialect)
    outputs = Outputs(files, sources, force=options.force)

    if options.sk is None:
        keys = kept_key.make(options, params, seed, files[0], outputs, encoder.public_key)
    else:
        with connect(options, params) as device:
            keys = device.keygen(params.name, seed)
        outputs.write(encoder.public_key(keys.public_key), encoder.secret_key(keys.secret_key))

    text = f"{made(params, *files)} in {keys.cycles:,} cycles, {_attempts(keys.attempts)}"
    if options.sk is None:
        text += "; the device keeps the secret key"
    report(options, text, params=params.name, cycles=keys.cycles, attempts=keys.attempts)


def encap(options: Namespace) -> None:
    name = checked_name(options)
    pk = File("--pk", options.pk)
    draws = None if options.random is None else File("--random", options.random)
    sources = [pk, draws] if draws else [pk]
    check_readable(*sources)
    public_key, params = inputs.public_key(pk, name)
    random = inputs.random(draws, params) if draws else None
    ct, ss = File("--ct", options.ct), File("--ss", options.ss, secret=True)
    encoder = formats.Encoder(options.format, params)
    outputs = Outputs([ct, ss], sources, force=options.force)

    with connect(options, params) as device:
        sent = device.encap(public_key, params.name, random)
    outputs.write(encoder.plain(sent.ciphertext), encoder.plain(sent.shared_secret))

    text = f"{made(params, ct, ss)} in {sent.cycles:,} cycles, {_attempts(sent.attempts)}"
    report(options, text, params=params.name, cycles=sent.cycles, attempts=sent.attempts)


def decap(options: Namespace) -> None:
    if options.sk is None:
        return _decap_kept(options)
    name = checked_name(options)
    sk, ct = File("--sk", options.sk), File("--ct", options.ct)
    check_readable(sk, ct)
    secret_key, name = inputs.secret_key(sk, name)
    ciphertext, params = inputs.ciphertext(ct, len(secret_key), name)
    ss = File("--ss", options.ss, secret=True)
    encoder = formats.Encoder(options.format, params)
    outputs = Outputs([ss], [sk, ct], force=options.force)

    with connect(options, params) as device:
        received = device.decap(secret_key, ciphertext, params.name)
    outputs.write(encoder.plain(received.shared_secret))

    cycles, load_cycles = received.cycles, received.load_cycles
    text = f"{made(params, ss)} in {cycles:,} cycles, after {load_cycles:,} to load the key"
    report(options, text, params=params.name, cycles=cycles, load_cycles=load_cycles)


def _decap_kept(options: Namespace) -> None:
    name = checked_name(options)
    ct, ss = File("--ct", options.ct), File("--ss", options.ss, secret=True)
    check_readable(ct)
    outputs = Outputs([ss], [ct], force=options.force)

    with attach(options) as device:
        code = sizes.parameter_set(name or device.info.code).code
        name = name or (None if code in CODES.values() else device.info.code)
        ciphertext, params = inputs.ciphertext(ct, code.secret_key_bytes, name)
        received = device.decap_kept(ciphertext, params.name)
    outputs.write(formats.Encoder(options.format, params).plain(received.shared_secret))

    text = f"{made(params, ss)} in {received.cycles:,} cycles"
    report(options, text, params=params.name, cycles=received.cycles, load_cycles=0)


def _attempts(count: int) -> str:
    return "1 attempt" if count == 1 else f"{count} attempts"
