"""keygen, encap and decap. Each checks all its files before it reaches for the hardware."""

from argparse import Namespace

from litepqc.cores.params import ParameterSet
from litepqc.sw.host import formats, inputs, sizes
from litepqc.sw.host.cli.common import connect, report
from litepqc.sw.host.files import File, Outputs


def keygen(options: Namespace) -> None:
    params = sizes.parameter_set(options.params)
    pk, sk = File("--pk", options.pk), File("--sk", options.sk, secret=True)
    sources = [] if options.seed is None else [File("--seed", options.seed)]
    seed = inputs.seed(sources[0]) if sources else None
    encoder = formats.Encoder(options.format, params)
    outputs = Outputs([pk, sk], sources, force=options.force)

    with connect(options, params) as device:
        keys = device.keygen(params.name, seed)
    outputs.write(encoder.public_key(keys.public_key), encoder.secret_key(keys.secret_key))

    text = f"{_wrote(params, pk, sk)} in {keys.cycles:,} cycles, {_attempts(keys.attempts)}"
    report(options, text, params=params.name, cycles=keys.cycles, attempts=keys.attempts)


def encap(options: Namespace) -> None:
    name = _checked_name(options)
    sources = [File("--pk", options.pk)]
    public_key, params = inputs.public_key(sources[0], name)
    random = None
    if options.random is not None:
        sources.append(File("--random", options.random))
        random = inputs.random(sources[-1], params)
    ct, ss = File("--ct", options.ct), File("--ss", options.ss, secret=True)
    encoder = formats.Encoder(options.format, params)
    outputs = Outputs([ct, ss], sources, force=options.force)

    with connect(options, params) as device:
        sent = device.encap(public_key, params.name, random)
    outputs.write(encoder.plain(sent.ciphertext), encoder.plain(sent.shared_secret))

    text = f"{_wrote(params, ct, ss)} in {sent.cycles:,} cycles, {_attempts(sent.attempts)}"
    report(options, text, params=params.name, cycles=sent.cycles, attempts=sent.attempts)


def decap(options: Namespace) -> None:
    name = _checked_name(options)
    sk, ct = File("--sk", options.sk), File("--ct", options.ct)
    secret_key, name = inputs.secret_key(sk, name)
    ciphertext, params = inputs.ciphertext(ct, len(secret_key), name)
    ss = File("--ss", options.ss, secret=True)
    encoder = formats.Encoder(options.format, params)
    outputs = Outputs([ss], [sk, ct], force=options.force)

    with connect(options, params) as device:
        received = device.decap(secret_key, ciphertext, params.name)
    outputs.write(encoder.plain(received.shared_secret))

    cycles, load_cycles = received.cycles, received.load_cycles
    text = f"{_wrote(params, ss)} in {cycles:,} cycles, after {load_cycles:,} to load the key"
    report(options, text, params=params.name, cycles=cycles, load_cycles=load_cycles)


def _checked_name(options: Namespace) -> str | None:
    """Checked apart from the files, so that a misspelt name is not blamed on one of them."""
    return None if options.params is None else sizes.parameter_set(options.params).name


def _wrote(params: ParameterSet, *files: File) -> str:
    return f"{params.name}: made {' and '.join(file.name for file in files)}"


def _attempts(count: int) -> str:
    return "1 attempt" if count == 1 else f"{count} attempts"
