"""sign and verify. Each checks its files before it reaches for the hardware."""

import sys
from argparse import ArgumentTypeError, Namespace
from contextlib import ExitStack

from litepqc.sw.host.cli.options import (
    JSON,
    REWINDING,
    command,
    hardware,
    option,
    reads,
    results,
    writes,
)
from litepqc.sw.host.cli.reporting import counted, made, note_source, report
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.files import File, Outputs, peeked, streamed

_MESSAGE = option("--message", "FILE", "raw bytes of any length", required=True)


def _index(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 20):
        raise ArgumentTypeError(f"{text!r} is not an index, which is a whole number from 0 on")
    return int(text)


@command(
    "sign a message, and spend one of the key's indices if it has them",
    reads("--sk", "key file, which is rewritten; else the key in --device", required=False),
    _MESSAGE,
    writes("--signature", "signature to write"),
    option("--params", "SET", "fail unless the key is of this set"),
    option("--skip-to", "INDEX", "sign with this index, and give up all before it", type=_index),
    reads("--random", "bytes to draw instead of random ones, if signing draws any", required=False),
    results(),
    hardware(),
    warning=REWINDING,
)
def sign(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import attach, connect, named_set
    from litepqc.sw.host.keyfiles import formats, readers
    from litepqc.sw.host.schemes import only_signer, signers

    named = only_signer(found) if (found := named_set(options)) else None
    message, output = File("--message", options.message), options.writes["--signature"]
    sk, draws = options.reads.get("--sk"), options.reads.get("--random")
    outputs = Outputs([output], [message, *options.reads.values()], force=options.force)

    # The index is spent last, when the key, the disk and the device have all been found in order.
    with ExitStack() as stack:
        stream = stack.enter_context(streamed(message))
        if key := sk and stack.enter_context(readers.signing_key(sk, named)):
            key.choose_index(named, options.skip_to)
            params = key.params
            random = draws and readers.checked(draws, FileKind.RANDOM, params)
            device = stack.enter_context(connect(options, params))
        else:
            device = stack.enter_context(attach(options, named))
            params = named or signers.only_one_of(device.info.codes)
            random = draws and readers.checked(draws, FileKind.RANDOM, params)
        [blank] = formats.plain(options.format, bytes(params.signature_bytes))
        draft = stack.enter_context(outputs.reserved(len(blank)))
        if key:
            signed = device.sign(key, stream, params, skip_to=options.skip_to, random=random)
        else:
            signed = device.sign_kept(stream, params, skip_to=options.skip_to, random=random)
        draft.write(*formats.plain(options.format, signed.signature))

    if signed.index and signed.skipped and options.skip_to is None:
        print(
            f"litepqc: the key was behind this user's record of it, so it skipped from index "
            f"{signed.index - signed.skipped} to {signed.index}",
            file=sys.stderr,
        )
    index = "" if signed.index is None else f" with index {signed.index},"
    text = f"{made(params, outputs)}{index} in {signed.cycles:,} cycles"
    if signed.check_cycles:
        text += f" and {signed.check_cycles:,} to check it"
    if signed.left is not None:
        text += f"; {signed.left:,} left"
    figures = {name: value for name, value in vars(signed).items() if name != "signature"}
    if signed.attempts:
        text += f", {counted(signed.attempts, 'attempt')}"
    else:
        del figures["attempts"]
    report(options, text, params=params.name, **figures)


@command(
    "check a signature; the status is 1 if it is bad",
    reads("--pk", "public key to read"),
    _MESSAGE,
    reads("--signature", "signature to read"),
    option("--params", "SET", "fail unless the key is of this set"),
    JSON,
    hardware(),
)
def verify(options: Namespace) -> None:
    from litepqc.sw.host.cli.choices import connect, named_set
    from litepqc.sw.host.keyfiles import readers

    pk, given = options.reads["--pk"], options.reads["--signature"]
    with streamed(message := File("--message", options.message)) as stream:
        with message.blamed():
            start, whole = peeked(stream)  # No signature's file can hold a longer message.
        key, signature, params = readers.key_and_signature(pk, given, named_set(options), start)
        note_source(options, key.form)
        with connect(options, params) as device:
            found = device.verify(key.data, whole, signature, params)

    verdict = "valid" if found else "NOT valid"
    text = f"{params.name}: {given.name} is {verdict}, after {found.cycles:,} cycles"
    report(options, text, params=params.name, valid=found.valid, cycles=found.cycles)
    if not found:
        raise InputError("the signature does not match the message and the public key")
