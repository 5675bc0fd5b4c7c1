"""keygen, encap and decap. Each checks all its files before it reaches for the hardware."""

from argparse import Namespace

from litepqc.cores.params import SEED_BYTES, ParameterSet
from litepqc.sw.host import sizes
from litepqc.sw.host.cli.common import connect, report
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.files import File, Outputs, is_text, read


def keygen(options: Namespace) -> None:
    params = sizes.parameter_set(options.params)
    pk, sk = File("--pk", options.pk), File("--sk", options.sk, secret=True)
    inputs = [] if options.seed is None else [File("--seed", options.seed)]
    seed = read(inputs[0], _check_seed) if inputs else None
    outputs = Outputs([pk, sk], inputs, force=options.force)

    with connect(options, params) as device:
        keys = device.keygen(params.name, seed)
    outputs.write(keys.public_key, keys.secret_key)

    text = f"{_wrote(params, pk, sk)} in {keys.cycles:,} cycles, {_attempts(keys.attempts)}"
    report(options, text, params=params.name, cycles=keys.cycles, attempts=keys.attempts)


def encap(options: Namespace) -> None:
    name = _checked_name(options)
    inputs = [File("--pk", options.pk)]
    public_key = read(inputs[0], lambda size: sizes.for_public_key(size, name))
    params = sizes.for_public_key(len(public_key), name)
    random = None
    if options.random is not None:
        inputs.append(File("--random", options.random))
        random = _read_random(inputs[-1], params)
    ct, ss = File("--ct", options.ct), File("--ss", options.ss, secret=True)
    outputs = Outputs([ct, ss], inputs, force=options.force)

    with connect(options, params) as device:
        sent = device.encap(public_key, params.name, random)
    outputs.write(sent.ciphertext, sent.shared_secret)

    text = f"{_wrote(params, ct, ss)} in {sent.cycles:,} cycles, {_attempts(sent.attempts)}"
    report(options, text, params=params.name, cycles=sent.cycles, attempts=sent.attempts)


def decap(options: Namespace) -> None:
    name = _checked_name(options)
    sk, ct = File("--sk", options.sk), File("--ct", options.ct)
    secret_key = read(sk, lambda size: sizes.sets_with_secret_key(size, name))
    ciphertext = read(ct, lambda size: sizes.for_secret_key(len(secret_key), size, name))
    params = sizes.for_secret_key(len(secret_key), len(ciphertext), name)
    ss = File("--ss", options.ss, secret=True)
    outputs = Outputs([ss], [sk, ct], force=options.force)

    with connect(options, params) as device:
        received = device.decap(secret_key, ciphertext, params.name)
    outputs.write(received.shared_secret)

    cycles, load_cycles = received.cycles, received.load_cycles
    text = f"{_wrote(params, ss)} in {cycles:,} cycles, after {load_cycles:,} to load the key"
    report(options, text, params=params.name, cycles=cycles, load_cycles=load_cycles)


def _checked_name(options: Namespace) -> str | None:
    """Checked apart from the files, so that a misspelt name is not blamed on one of them."""
    return None if options.params is None else sizes.parameter_set(options.params).name


def _check_seed(size: int) -> None:
    if size != SEED_BYTES:
        raise InputError(f"the seed has {size} bytes; expected {SEED_BYTES}")


def _read_random(file: File, params: ParameterSet) -> bytes:
    draw = params.code.draw_bytes

    def check_size(size: int) -> None:
        if size < draw:
            raise InputError(f"has {size} bytes; expected {draw} for each attempt ({params.name})")

    random = read(file, check_size)
    if is_text(random):  # Its size cannot give it away, and it would make a weak secret.
        raise file.error("looks like text, but must be raw bytes, not hex or base64")
    return random


def _wrote(params: ParameterSet, *files: File) -> str:
    return f"{params.name}: made {' and '.join(file.name for file in files)}"


def _attempts(count: int) -> str:
    return "1 attempt" if count == 1 else f"{count} attempts"
