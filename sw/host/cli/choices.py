"""Chooses the parameter set and the hardware that a command's options name."""

from argparse import Namespace
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from litepqc.cores.mceliece.interface import KEM, Operation
from litepqc.cores.mceliece.params import ParameterSet
from litepqc.cores.mceliece.profiles import FAST, Profile
from litepqc.soc.fpga.boards import find_board
from litepqc.soc.fpga.fit import choose_profile
from litepqc.soc.schemes.mceliece.engine_source import labelled
from litepqc.sw.host.cli.reporting import note_clock
from litepqc.sw.host.device import DEFAULT_BAUDRATE, Device
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.keyfiles.files import File, Outputs, mapped
from litepqc.sw.host.profiles import find_profile
from litepqc.sw.host.progress import Progress
from litepqc.sw.host.schemes.mceliece import parameter_sets

FIRST_BUILD = "Building the simulator. This can take a few minutes, and the result is cached."


def _named_profile(options: Namespace) -> Profile | None:
    return None if options.profile is None else find_profile(options.profile)


def profile_for(options: Namespace, params: ParameterSet) -> Profile:
    """The profile to build: the one named, or else the best for the board."""
    profile = _named_profile(options)
    if options.board is None:
        return profile or FAST
    board = find_board(options.board).with_sdram_rate(options.sdram_rate)
    return choose_profile(board, params.code, profile, getattr(options, "operations", KEM))


@contextmanager
def connect(
    options: Namespace, params: ParameterSet, operations: tuple[Operation, ...] | None = None
) -> Generator[Device]:
    """The device that the options name, or else a private simulator."""
    if options.device is not None:
        with attach(options) as device:
            yield device
        return
    with _waveform(options) as vcd, Progress() as progress:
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
            note_clock(options, device.info.clock_hz)
            yield device


@contextmanager
def _waveform(options: Namespace) -> Generator[Path | None]:
    """Where the simulator is to write the file of `--vcd`, which gets its name once whole."""
    if getattr(options, "vcd", None) is None:
        yield None
        return
    file = File("--vcd", options.vcd, secret=True)
    outputs = Outputs([file], [], force=options.force)
    with TemporaryDirectory(prefix=".litepqc-", dir=file.path.parent) as folder:
        yield (draft := Path(folder, f"engine{Path(file.name).suffix}"))
        with mapped(draft) as contents:
            outputs.write(*contents)


@contextmanager
def attach(options: Namespace) -> Generator[Device]:
    """The device that the options name."""
    profile = _named_profile(options)
    usual = find_board(options.board).baudrate if options.board else DEFAULT_BAUDRATE
    with Progress() as progress:
        progress(f"Connecting to {options.device}")  # A silent port takes long to give up on.
        with Device(options.device, baudrate=options.baud or usual, progress=progress) as device:
            _check_build(device, options, profile)
            note_clock(options, device.info.clock_hz)
            yield device


def _check_build(device: Device, options: Namespace, profile: Profile | None) -> None:
    """A running device cannot change its profile or board, so the options can only confirm them."""
    info = device.info
    if profile and info.profile not in (profile.name, _released_name(profile)):
        raise DeviceError(f"the profile of {options.device} is {info.profile}, not {profile.name}")
    if options.board not in (None, info.board):
        raise DeviceError(f"the board of {options.device} is {info.board}, not {options.board}")


def _released_name(profile: Profile) -> str | None:
    """What version 0.1.0 called the same file, when `fast` gave it four Beneš lanes."""
    if profile.benes_lanes != FAST.benes_lanes:
        return None
    return labelled(replace(profile, benes_lanes=4), profile.name.rpartition("-")[0]).name


def check_code(device: Device, params: ParameterSet) -> None:
    if params.code_name != device.info.code:
        raise DeviceError(f"the device was built for {device.info.code}, not for {params.name}")


def checked_name(options: Namespace) -> str | None:
    """Checked apart from the files, so that a misspelt name is not blamed on one of them."""
    return None if options.params is None else parameter_sets.parameter_set(options.params).name
