"""What can be found wrong with a command at once, before a search, a build or a device."""

import errno
import os
import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryFile

from litepqc.cores.scheme import AnySet
from litepqc.cores.schemes import scheme_of
from litepqc.soc.fpga.boards import find_board
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.keyfiles import formats, readers
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.files import File, Outputs, check_readable
from litepqc.sw.host.profiles import find_profile
from litepqc.sw.host.progress import Progress
from litepqc.sw.host.schemes import (
    conventions_of,
    find_outline,
    find_set,
    kem_of,
    only_kem,
    scheme_named,
)

_KINDS = {
    "--pk": FileKind.PUBLIC_KEY,
    "--sk": FileKind.SECRET_KEY,
    "--ct": FileKind.CIPHERTEXT,
    "--seed": FileKind.SEED,
    "--error": FileKind.ERROR,
    "--random": FileKind.RANDOM,
}


def prepare(options: Namespace) -> None:
    """Checks what needs no F(y), and then searches for that if the code is the user's own."""
    name = getattr(options, "params", None)
    params = None if name is None else find_outline(name)
    if params:
        _give_notice(options, params)
    if params and options.command in ("encap", "decap"):
        only_kem(params)
    inputs, outputs = [*options.reads.values()], _files_to_write(options)
    for file in inputs:
        check_readable(file)
    _check_folders(options)
    force = getattr(options, "force", False)
    if "--vcd" in options.writes and options.command != "core":
        Outputs(outputs, inputs, force=force)  # The command itself knows nothing of the waveform.
    if (
        not params
        or not conventions_of(params).needs_search(params)
        or options.command == "explore"
    ):
        return  # With no search to wait for, the command itself finds the rest soon enough.
    Outputs(outputs, inputs, force=force)
    _check_limits(options, params)
    _check_hardware(options, params)
    for file in inputs:
        if file.option in _KINDS and file.path.is_file():  # A pipe can be read only once.
            readers.checked(file, _KINDS[file.option], params)
    with Progress() as progress:
        progress("Searching for the code's polynomials")
        find_set(params.name)  # Later uses then find the code at once.


def _give_notice(options: Namespace, params: AnySet) -> None:
    """No command uses a key of a research scheme unless `--params` names its set."""
    research = scheme_of(params).research
    if research and (research.on_every_use or options.command == "keygen"):
        print(f"litepqc: {research.notice}", file=sys.stderr)


def _files_to_write(options: Namespace) -> list[File]:
    if options.command != "keygen" or not options.count:
        return [*options.writes.values()]
    from litepqc.sw.host.cli import key_row

    others = (file for file in options.writes.values() if file.option not in ("--pk", "--sk"))
    return [*key_row.first_files(options), *others]


def _check_folders(options: Namespace) -> None:
    if options.command == "build":
        _check_folder(File("--output", options.output or "build"))
    elif options.command == "bench" and options.route:
        _check_folder(File("--route", str(options.route)))
    elif options.command in ("leakage", "explore"):
        if options.output is not None:
            _check_folder(File("--output", options.output))
    elif options.command == "verilog":
        _check_folder(File("--output", options.output))
        scheme = scheme_named(options.params).name
        source = Path(options.output, f"{scheme}_{options.bus or options.core}.v")
        if os.path.lexists(source):
            Outputs([File("--output", str(source))], [], force=options.force)


def _check_folder(folder: File) -> None:
    """The command makes the folder, so the nearest one that exists must take files."""
    with folder.blamed():
        nearest = next(path for path in (folder.path, *folder.path.parents) if path.exists())
        if not folder.name or not nearest.is_dir():
            culprit = "" if nearest == folder.path or not folder.name else f"{nearest} "
            raise InputError(f"{culprit}is not a folder")
        TemporaryFile(dir=nearest).close()


def _check_limits(options: Namespace, params: AnySet) -> None:
    if options.command == "bench" or (options.command == "encap" and options.random is None):
        kem_of(only_kem(params)).check_drawable(params)
    if options.command == "kat":
        _check_known_answers(options, params)
    if hasattr(options, "format"):
        formats.Encoder(options.format, params)


def _check_known_answers(options: Namespace, params: AnySet) -> None:
    if options.file is None:
        raise InputError(f"{params.name} has no published known answer; `selftest` checks it")
    if options.output is None and (request := Path(options.file)).suffix.lower() == ".req":
        Outputs([File("--output", str(request.with_suffix(".rsp")))], [], force=options.force)


def _check_hardware(options: Namespace, params: AnySet) -> None:
    if (profile := getattr(options, "profile", None)) is not None:
        find_profile(profile, params)
    if (board := getattr(options, "board", None)) is not None:
        find_board(board).with_sdram(getattr(options, "sdram", None))
        if options.command == "build":
            find_board(board).at(options.baud)
    port = getattr(options, "device", None)
    if port is not None and "://" not in port and not os.path.lexists(port):
        raise DeviceError(f"cannot open {port}: {os.strerror(errno.ENOENT)}")
