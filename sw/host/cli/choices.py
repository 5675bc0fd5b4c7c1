"""Chooses the parameter set and the hardware that a command's options name."""

from argparse import Namespace
from collections.abc import Generator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory

from litepqc.cores.scheme import AnyProfile, AnySet, KemSet
from litepqc.cores.schemes import scheme_of
from litepqc.soc.fpga.boards import find_board
from litepqc.soc.fpga.sharing import EngineRequest, choose_builds
from litepqc.sw.host.cli.options import board_of
from litepqc.sw.host.cli.reporting import note_device
from litepqc.sw.host.connection import DEFAULT_BAUDRATE
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.files import File, Outputs, mapped
from litepqc.sw.host.profiles import find_profile, profile_of
from litepqc.sw.host.progress import Progress
from litepqc.sw.host.schemes import find_set, scheme_named, soundness
from litepqc.sw.host.session import Info

FIRST_BUILD = "Building the simulator. This can take a few minutes, and the result is cached."


def profile_for(options: Namespace, params: AnySet) -> AnyProfile:
    """The profile to build: the one named, or else the best for the board."""
    profile = find_profile(options.profile, params)
    board, scheme = board_of(options), scheme_of(params)
    if board is None:
        return profile
    usual = scheme.usual_operations(params)
    operations = tuple(each for each in scheme.default_operations if each in usual)
    request = EngineRequest(params, profile if options.profile else None, operations)
    return choose_builds(board, [request])[0].profile


@contextmanager
def connect(
    options: Namespace,
    params: AnySet,
    operations: tuple[Enum, ...] | None = None,
    *,
    shown_by: Progress | None = None,
) -> Generator[Device]:
    """The device that the options name, or else a private simulator."""
    if options.device is not None:
        with attach(options, params, shown_by=shown_by) as device:
            yield device
        return
    with _waveform(options) as vcd, shown_by or Progress() as progress:
        profile = profile_for(options, params)
        progress.preface = FIRST_BUILD
        with Device.simulate(
            params.name,
            profile,
            options.board,
            progress,
            operations=operations,
            vcd=vcd,
            clock_hz=options.clock,
            sdram_rate=options.sdram_rate,
        ) as device:
            progress.preface = None
            yield device
            note_device(options, device.info.clock_hz, device.transport)


@contextmanager
def private_simulator(params: AnySet) -> Generator[Device]:
    """One with the fastest engine, whatever the options say."""
    with Progress() as progress:
        progress.preface = FIRST_BUILD
        with Device.simulate(params, progress=progress) as device:
            progress.preface = None
            yield device


def expanded(seed: bytes, params: AnySet) -> bytes:
    """The secret key of `seed`, as a private simulator makes it."""
    with private_simulator(params) as device:
        return device.keygen(params, seed).secret_key


@contextmanager
def _waveform(options: Namespace) -> Generator[Path | None]:
    """Where the simulator is to write the file of `--vcd`, which gets its name once whole."""
    if not (file := options.writes.get("--vcd")):
        yield None
        return
    outputs = Outputs([file], [], force=options.force)
    with TemporaryDirectory(prefix=".litepqc-", dir=file.path.parent) as folder:
        yield (draft := Path(folder, f"engine{Path(file.name).suffix}"))
        with mapped(draft) as contents:
            outputs.write(*contents)


@contextmanager
def attach(
    options: Namespace, params: AnySet | None = None, *, shown_by: Progress | None = None
) -> Generator[Device]:
    """The device that the options name. `--profile` is that of its engine for `params`."""
    baudrate = baudrate_of(options)
    with shown_by or Progress() as progress:
        progress(f"Connecting to {options.device}")  # A silent port takes long to give up on.
        with Device(options.device, baudrate=baudrate, progress=progress) as device:
            info = device.info
            if params and options.profile is not None and params.code_name != info.code:
                info = device.describe(params)
            _check_build(info, options)
            yield device
            note_device(options, info.clock_hz, device.transport)


def baudrate_of(options: Namespace) -> int:
    usual = find_board(options.board).baudrate if options.board else DEFAULT_BAUDRATE
    return options.baud or usual


def _check_build(info: Info, options: Namespace) -> None:
    """A running device cannot change its profile or board, so the options can only confirm them."""
    scheme = scheme_named(info.code)
    profile = None if options.profile is None else profile_of(scheme, options.profile)
    if profile and info.profile != profile.name:
        raise DeviceError(f"the profile of {options.device} is {info.profile}, not {profile.name}")
    if options.board not in (None, info.board):
        raise DeviceError(f"the board of {options.device} is {info.board}, not {options.board}")


def named_set(options: Namespace) -> AnySet | None:
    return None if options.params is None else find_set(options.params)


def check_key(options: Namespace, file: File, kind: FileKind, key: bytes, params: AnySet) -> float:
    """Checks a KEM's key before any hardware starts, and returns the seconds for a secret one."""
    if not isinstance(params, KemSet):
        return 0.0
    with file.blamed():
        soundness.check_allowed(kind, key, params)
        if options.unchecked:
            return 0.0
        try:
            if kind is FileKind.SECRET_KEY:
                return soundness.check_secret_key(key, params)
            soundness.check_public_key(key, params)
        except InputError as error:
            raise InputError(f"{error}. Only a key made by hand needs --unchecked") from None
    return 0.0
