"""encrypt and decrypt: Niederreiter without the KEM."""

from argparse import Namespace
from contextlib import ExitStack
from enum import Enum
from typing import TYPE_CHECKING

from litepqc.sw.host.cli.options import (
    PARAMS_IF_UNTOLD,
    SECRET_KEY,
    UNCHECKED,
    command,
    hardware,
    outputs_of,
    reads,
    results,
    writes,
)
from litepqc.sw.host.cli.reporting import made, note_source, report
from litepqc.sw.host.keyfiles.file_kinds import FileKind

if TYPE_CHECKING:
    from litepqc.cores.scheme import AnySet


@command(
    "compute the syndrome of an error vector: bare Niederreiter",
    reads("--pk", "public key to read"),
    reads("--error", "error vector to read"),
    writes("--ct", "ciphertext to write"),
    PARAMS_IF_UNTOLD,
    UNCHECKED,
    results(),
    hardware(),
)
def encrypt(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import check_key, connect, named_set
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.profiles import find_profile
    from litepqc.sw.host.schemes import only_bare

    pk = options.reads["--pk"]
    key, (params, *_) = readers.kem_key(pk, FileKind.PUBLIC_KEY, named_set(options), only_bare)
    note_source(options, key.form)
    vector = readers.checked(options.reads["--error"], FileKind.ERROR, params)
    outputs = outputs_of(options)
    check_key(options, pk, FileKind.PUBLIC_KEY, key.data, params)

    # The simulator is the one that the other commands have cached, unless its port rules that out.
    shared = find_profile(options.profile, params).port_writes_keys
    operations = _operations(params) if shared else _operations(params, "ENCAP", "ENCRYPT")
    with connect(options, params, operations) as device:
        sent = device.encrypt(key.data, vector, params, unchecked=True)
    outputs.write(*formats.plain(options.format, sent.ciphertext))

    text = f"{made(params, outputs)} in {sent.cycles:,} cycles"
    report(options, text, params=params.name, cycles=sent.cycles)


@command(
    "find the error vector of a syndrome, or tell that none exists",
    SECRET_KEY,
    reads("--ct", "ciphertext to read"),
    writes("--error", "error vector to write", secret=True),
    PARAMS_IF_UNTOLD,
    UNCHECKED,
    results(),
    hardware(),
)
def decrypt(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, check_key, connect, named_set
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.schemes import find_set, only_bare

    named, outputs = named_set(options), outputs_of(options)

    # A bare ciphertext has no confirmation, so the set is the plain one whatever the key's form.
    with ExitStack() as stack:
        if sk := options.reads.get("--sk"):
            key, (params, *_) = readers.kem_key(sk, FileKind.SECRET_KEY, named, only_bare)
            device, secret_key = None, key.data
            seconds = check_key(options, sk, FileKind.SECRET_KEY, secret_key, params)
        else:
            device, secret_key, seconds = stack.enter_context(attach(options)), None, 0.0
            params = named or find_set(device.info.code)
        params = only_bare(params).plain
        ciphertext, _ = readers.ciphertext(options.reads["--ct"], [params])
        device = device or stack.enter_context(connect(options, params, _operations(params)))
        found = device.decrypt(secret_key, ciphertext, params, unchecked=True)
    outputs.write(*formats.plain(options.format, found.error))

    text = f"{made(params, outputs)} in {found.cycles:,} cycles"
    times = {"cycles": found.cycles, "load_cycles": found.load_cycles, "check_seconds": seconds}
    report(options, text, params=params.name, **times)


def _operations(params: "AnySet", *names: str) -> tuple[Enum, ...]:
    """Those that are named, or else all that its engine can have."""
    from litepqc.cores.schemes import scheme_of

    scheme = scheme_of(params)
    return tuple(scheme.operation_type[name] for name in names or scheme.optional_operations)
