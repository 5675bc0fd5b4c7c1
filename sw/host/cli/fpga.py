"""build, load and boards: bitstreams for real boards."""

from __future__ import annotations

import re
import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from ipaddress import IPv4Address
from pathlib import Path
from typing import TYPE_CHECKING, cast

from litepqc.soc.fpga.bitstream_header import BITSTREAM, read_label
from litepqc.soc.fpga.boards import BOARDS, USUAL_IP, Board
from litepqc.sw.host.cli import engines, loading, placer_seeds
from litepqc.sw.host.cli.options import (
    ETHERNET,
    JSON,
    OPERATIONS,
    board_of,
    command,
    flag,
    one_of,
    option,
    positive,
    timing,
    unless,
)
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.errors import InputError

if TYPE_CHECKING:
    from litepqc.cores.build import Build

_BOOTLOADER = {"keep": ("--offset", "0x200000"), "erase": ("--unprotect-flash",)}
"""A ULX3S may have one in the first 2 MiB of its flash, which starts the bitstream after those."""
_OVERRIDDEN = re.compile(r"--(load|flash|csr-(csv|json)|no-compile.*|\w+-dir)(=.*)?")
"""Options of a target that would have no effect."""
_BOARDS_NOTE = """
A set's other forms fit with it. McEliece's default profile is the best that `litepqc explore`
finds, and another scheme's is the first listed. For other boards, see build --target."""


@command("list the boards, and the sets and profiles that fit each", JSON)
def boards(options: Namespace) -> None:
    from litepqc.cores.schemes import SCHEMES
    from litepqc.soc.fpga.fit import fit_of

    lines: list[str] = []
    fields: dict[str, object] = {}
    for board in BOARDS.values():
        fits = {
            f"{name}_sets": {
                code: [profile.name for profile in profiles]
                for code, profiles in fit_of(scheme).fitting_profiles(board).items()
                if profiles
            }
            for name, scheme in SCHEMES.items()
        }
        lines.append(
            f"{board.name} ({board.fpga}, {board.baudrate} baud{', Ethernet' * board.has_phy})"
        )
        for codes in fits.values():
            lines += [f"  {code:23}{', '.join(profiles)}" for code, profiles in codes.items()]
        fields[board.name] = {
            "fpga": board.fpga,
            "baud": board.baudrate,
            "sdram": board.sdram_options,
            "ethernet": board.has_phy,
            "sets": fits.pop(next(iter(fits))),
            **fits,
        }
    lines.append(_BOARDS_NOTE)
    report(options, "\n".join(lines), boards=fields)


def _target_options(parser: ArgumentParser) -> None:
    flag("--allow-bridge", "build a --target even if its bridge can read the keys")(parser)
    purpose = "after --, the target's own options, which `-- --help` lists"
    parser.add_argument("target_options", metavar="OPTION", nargs="*", help=purpose)
    unless(_misuse)(parser)


def _address(text: str) -> IPv4Address:
    try:
        ip = IPv4Address(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not an IPv4 address, such as {USUAL_IP}") from None
    if ip.is_multicast or ip.is_loopback or ip.is_reserved or not ip.packed[0]:
        raise ArgumentTypeError(f"{ip} cannot be the address of a board")
    return ip


def _misuse(options: Namespace) -> str | None:
    if options.ip and not options.ethernet:
        return "--ip needs --ethernet"
    if options.target is None and options.allow_bridge:
        return "--allow-bridge needs a --target"
    if options.target is None:
        return "only a --target takes options after --" if options.target_options else None
    if options.sdram or options.baud:
        return "--sdram and --baud need a --board; a target's own options go after --"
    if ours := next(filter(_OVERRIDDEN.fullmatch, options.target_options), None):
        return f"the target cannot be given {ours}: see --output, --generate-only and --load"
    return None


@command(
    "build a bitstream for a board",
    one_of(
        option("--board", "NAME", "see `litepqc boards`"),
        option("--target", "NAME", "a target of litex-boards, or the path of your own"),
        required=True,
    ),
    engines.sets_and_profiles(),
    OPERATIONS,
    option("--sdram", "CHIP", "the SDRAM chip, if not the usual one"),
    option("--baud", "RATE", "of the serial port; default: the board's", type=positive),
    ETHERNET,
    option("--ip", "ADDRESS", f"with --ethernet, the board's; default: {USUAL_IP}", type=_address),
    timing("the highest that the routed design meets"),
    option("--output", "DIR", "default: build/BOARD-SET-PROFILE, or build/TARGET-SET"),
    placer_seeds.add_options,
    one_of(
        flag("--load", "then load it with openFPGALoader"),
        flag("--generate-only", "write the sources, and stop before synthesis"),
    ),
    JSON,
    _target_options,
)
def build(options: Namespace) -> None:
    if options.target is None:
        return _build_board(options)
    from litepqc.sw.host.cli.targets import build_target

    build_target(options)


def _build_board(options: Namespace) -> None:
    from litepqc.soc.fpga import bitstream
    from litepqc.soc.fpga.routed import known_seed
    from litepqc.sw.host.progress import Progress

    requests = engines.requests(options)
    board = cast("Board", board_of(options)).at(options.baud).with_sdram(options.sdram)
    builds = engines.builds_for(requests, board)
    if options.load:
        loading.require_loader("--load")
    usual = "+".join(f"{each.params.name}-{each.profile.name}" for each in builds).replace("/", "-")
    output = Path(options.output or f"build/{board.name}-{usual}{'-ethernet' * board.ethernet}")
    if options.generate_only:
        return _generate(options, board, builds, output)

    memories = (each.memory(board.port_width) for each in builds)
    seeds = placer_seeds.chosen(options, known_seed(board, *memories))
    with Progress() as progress, loading.earlier_bitstream_noted(output / BITSTREAM):
        progress.preface = f"Building in {output}. A full chip can take most of an hour."
        built = bitstream.build(
            board, builds, output, progress, placer_seeds=seeds, clock_hz=options.clock
        )

    commands = _commands(board, built.bitstream)
    if options.load:
        loading.run_loader(commands["load"], "the bitstream is built, but this failed")

    clock = f"{built.clock_hz / 1e6:g}"
    address = f"  address     {board.ip}\n" * board.ethernet
    text = f"""\
{engines.title(builds, board.title)}, built in {built.seconds:.0f} s
  LUTs        {built.luts:,} of {board.luts:,}
  block RAMs  {built.block_rams} of {board.block_rams}
  DSPs        {built.dsps} of {board.dsps}
  clock       {clock} MHz; the engine meets timing up to {built.mhz:.1f} MHz
{address}{placer_seeds.line(built.seed, built.seeds)}

{"It is loaded. To load it again" if options.load else "To load it"}, and to open its console:
  {commands["load"]}
  {commands["terminal"]}"""
    figures = vars(built) | {"bitstream": str(built.bitstream)}
    figures |= placer_seeds.fields(built.seed, built.seeds)
    report(options, text, **_names(board, builds), **figures, **commands)


@command(
    "load a finished build's bitstream into its board",
    option("folder", "DIR", "the output folder of `litepqc build`"),
    flag("--flash", "write it to the flash, from which the board starts"),
    option(
        "--bootloader",
        None,
        "with --flash on a ULX3S: write behind its DFU bootloader, or from address 0",
        choices=_BOOTLOADER,
    ),
    option("--loader-board", "NAME", "openFPGALoader's name for your revision, such as ecpix5_r03"),
    JSON,
)
def load(options: Namespace) -> None:
    folder = Path(options.folder)
    if folder.name == BITSTREAM and folder.is_file():
        folder = folder.parent
    board, clock_hz = read_label(folder)
    board = replace(board, loader=options.loader_board or board.loader)
    commands = _commands(board, folder / BITSTREAM, *_destination(options, board))
    loading.require_loader("load")
    loading.run_loader(commands["load"], "this failed")
    place = "flash" if options.flash else "FPGA, until the power goes"
    text = f"{folder / BITSTREAM} is in the {board.name}'s {place}. To open its console:"
    fields = {"board": board.name, "baud": board.baudrate, "bitstream": str(folder / BITSTREAM)}
    fields |= {"clock_hz": clock_hz, "flash": options.flash}
    report(options, f"{text}\n  {commands['terminal']}", **fields, **commands)


def _destination(options: Namespace, board: Board) -> tuple[str, ...]:
    """The loader's options. Only the user knows what a flash holds, so there is no default."""
    may_have_one = options.flash and board.name.startswith("ulx3s")
    if options.bootloader and not may_have_one:
        raise InputError("--bootloader is only for --flash on a ULX3S")
    if may_have_one and not options.bootloader:
        raise InputError(
            "a ULX3S may have a DFU bootloader at the start of its flash. If yours has, add "
            "`--bootloader keep`. If it has none, or may lose it, add `--bootloader erase`"
        )
    return ("--write-flash", *_BOOTLOADER.get(options.bootloader, ())) if options.flash else ()


def _generate(options: Namespace, board: Board, builds: list[Build], output: Path) -> None:
    from litepqc.soc.fpga import bitstream
    from litepqc.soc.fpga.routed import known_clock
    from litepqc.sw.host.progress import Progress

    memories = (each.memory(board.port_width) for each in builds)
    clock_hz = options.clock or known_clock(board, *memories)
    with Progress() as progress, bitstream.workplace(output) as folder:
        sources = bitstream.generate(board, builds, folder, clock_hz, progress)
    files = [str(output / name) for name in (*sources, bitstream.ROM, bitstream.CONSTRAINTS)]
    title = f"{engines.title(builds, board.title)}, not synthesized:"
    fields = _names(board, builds) | {"clock_hz": clock_hz, "files": files}
    report(options, "\n  ".join([title, *files]), **fields)
    loading.note_earlier_bitstream(output / BITSTREAM)


def _names(board: Board, builds: list[Build]) -> dict[str, object]:
    names = {**engines.names(builds), "board": board.name, "baud": board.baudrate}
    return names | ({"ip": str(board.ip)} if board.ethernet else {})


def _commands(board: Board, path: Path, *destination: str) -> dict[str, str]:
    """The lines that load the bitstream at `path`, and open the board's console."""
    file = f"./{path}" if str(path).startswith("-") else str(path)  # It must not be an option.
    loader = [loading.LOADER, "--board", board.loader, *destination, file]
    terminal = loading.terminal_command(board.baudrate, board.port)
    return {"load": shlex.join(loader), "terminal": terminal}
