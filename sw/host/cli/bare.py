"""encrypt and decrypt: Niederreiter without the KEM."""

from argparse import Namespace
from contextlib import ExitStack

from litepqc.cores.kem.interface import BARE, KEM
from litepqc.cores.params import ParameterSet
from litepqc.soc.engine_source import code_name
from litepqc.sw.host import formats, inputs, sizes
from litepqc.sw.host.cli.common import attach, checked_name, connect, made, report
from litepqc.sw.host.files import File, Outputs, check_readable

_ALL = (*KEM, *BARE)


def encrypt(options: Namespace) -> None:
    pk, error, ct = (
        File("--pk", options.pk),
        File("--error", options.error),
        File("--ct", options.ct),
    )
    check_readable(pk, error)
    public_key, params = inputs.public_key(pk, checked_name(options))
    vector = inputs.error(error, params)
    outputs = Outputs([ct], [pk, error], force=options.force)

    with connect(options, params, _ALL) as device:
        sent = device.encrypt(public_key, vector, params)
    outputs.write(formats.Encoder(options.format, params).plain(sent.ciphertext))

    text = f"{made(params, ct)} in {sent.cycles:,} cycles"
    report(options, text, params=params.name, cycles=sent.cycles)


def decrypt(options: Namespace) -> None:
    name = checked_name(options)
    ct, error = File("--ct", options.ct), File("--error", options.error, secret=True)
    sk = None if options.sk is None else File("--sk", options.sk)
    sources = [sk, ct] if sk else [ct]
    check_readable(*sources)
    outputs = Outputs([error], sources, force=options.force)

    with ExitStack() as stack:
        if sk:
            device, (secret_key, name) = None, inputs.secret_key(sk, name)
            params = _plain(sizes.sets_with_secret_key(len(secret_key), name)[0])
        else:
            device, secret_key = stack.enter_context(attach(options)), None
            params = _plain(sizes.parameter_set(name or device.info.code))
        ciphertext, _ = inputs.ciphertext(ct, params.code.secret_key_bytes, params.name)
        device = device or stack.enter_context(connect(options, params, _ALL))
        found = device.decrypt(secret_key, ciphertext, params)
    outputs.write(formats.Encoder(options.format, params).plain(found.error))

    text = f"{made(params, error)} in {found.cycles:,} cycles"
    report(options, text, params=params.name, cycles=found.cycles, load_cycles=found.load_cycles)


def _plain(params: ParameterSet) -> ParameterSet:
    """A bare ciphertext has no confirmation, whatever the key's form."""
    return ParameterSet(code_name(params), params.code)
