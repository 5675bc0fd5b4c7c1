"""encrypt and decrypt: Niederreiter without the KEM."""

from argparse import Namespace
from contextlib import ExitStack
from enum import Enum
from typing import TYPE_CHECKING

from litepqc.sw.host.cli.options import (
    PARAMS_IF_OWN,
    SECRET_KEY,
    UNCHECKED,
    command,
    hardware,
    reads,
    results,
    writes,
)
from litepqc.sw.host.cli.reporting import made, note_source, report
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.files import File, Outputs, check_readable

if TYPE_CHECKING:
    from litepqc.cores.scheme import AnySet


@command(
    "compute the syndrome of an error vector: bare Niederreiter",
    reads("--pk", "public key to read"),
    reads("--error", "error vector to read"),
    writes("--ct", "ciphertext to write"),
    PARAMS_IF_OWN,
    UNCHECKED,
    results(),
    hardware(),
)
def encrypt(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import check_key, checked_name, connect
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.profiles import find_profile
    from litepqc.sw.host.schemes import only_bare

    pk, error = File("--pk", options.pk), File("--error", options.error)
    ct = File("--ct", options.ct)
    check_readable(pk, error)
    key, params = readers.public_key(pk, checked_name(options), only_bare)
    note_source(options, key.form)
    vector = readers.error(error, params)
    outputs = Outputs([ct], [pk, error], force=options.force)
    check_key(options, pk, FileKind.PUBLIC_KEY, key.data, params)

    # The simulator is the one that the other commands have cached, unless its port rules that out.
    shared = options.profile is None or find_profile(options.profile).port_writes_keys
    operations = _operations(params) if shared else _operations(params, "ENCAP", "ENCRYPT")
    with connect(options, params, operations) as device:
        sent = device.encrypt(key.data, vector, params, unchecked=True)
    outputs.write(formats.Encoder(options.format, params).plain(sent.ciphertext))

    text = f"{made(params, ct)} in {sent.cycles:,} cycles"
    report(options, text, params=params.name, cycles=sent.cycles)


@command(
    "find the error vector of a syndrome, or tell that none exists",
    SECRET_KEY,
    reads("--ct", "ciphertext to read"),
    writes("--error", "error vector to write"),
    PARAMS_IF_OWN,
    UNCHECKED,
    results(),
    hardware(),
)
def decrypt(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, check_key, checked_name, connect
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.schemes import find_set, matching, only_bare

    name = checked_name(options)
    ct, error = File("--ct", options.ct), File("--error", options.error, secret=True)
    sk = None if options.sk is None else File("--sk", options.sk)
    sources = [sk, ct] if sk else [ct]
    check_readable(*sources)
    outputs = Outputs([error], sources, force=options.force)

    # A bare ciphertext has no confirmation, so the set is the plain one whatever the key's form.
    with ExitStack() as stack:
        if sk:
            device, (secret_key, name) = None, readers.secret_key(sk, name, only_bare)
            params = matching.sets_with_secret_key(len(secret_key), name)[0]
            seconds = check_key(options, sk, FileKind.SECRET_KEY, secret_key, params)
        else:
            device, secret_key, seconds = stack.enter_context(attach(options)), None, 0.0
            params = find_set(name or device.info.code)
        params = only_bare(params).plain
        ciphertext, _ = readers.ciphertext_among(ct, [params])
        device = device or stack.enter_context(connect(options, params, _operations(params)))
        found = device.decrypt(secret_key, ciphertext, params, unchecked=True)
    outputs.write(formats.Encoder(options.format, params).plain(found.error))

    text = f"{made(params, error)} in {found.cycles:,} cycles"
    times = {"cycles": found.cycles, "load_cycles": found.load_cycles, "check_seconds": seconds}
    report(options, text, params=params.name, **times)


def _operations(params: "AnySet", *names: str) -> tuple[Enum, ...]:
    """Those that are named, or else all that its engine can have."""
    from litepqc.cores.schemes import scheme_of

    scheme = scheme_of(params)
    return tuple(scheme.operation_type[name] for name in names or scheme.optional_operations)
