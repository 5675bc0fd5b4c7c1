"""How a command declares its options, and those that several commands have."""

from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga.boards import (
    ENGINE_CLOCKS,
    SDRAM_RATES,
    Board,
    check_engine_clock,
    find_board,
)
from litepqc.soc.fpga.defaults import SEED
from litepqc.sw.host.keyfiles.files import File, Outputs

Option = Callable[[ArgumentParser], object]
"""Adds one or more arguments to a command's parser."""
Run = Callable[[Namespace], None]
Misuse = Callable[[Namespace], str | None]
"""Says what is wrong with a combination of options, if anything is."""

KEY_FORMATS = ("pem", "der")
REWINDING = (
    "Signing twice with one index of an XMSS key lets others forge. A record in your state folder "
    "makes a copy, a backup or a seed skip what is spent, but a second computer or account "
    "rewinds the index. litepqc uses the algorithms of RFC 8391, and claims no conformance with "
    "SP 800-208."
)
A_SET = "parameter set, such as mceliece348864f"
A_PROFILE = "a profile's name, such as fast, balanced or small, or a TOML file"

_BOARD = "simulate this board's SoC, with its SDRAM; `litepqc boards` lists them"
_PROFILE = f"{A_PROFILE} (default: the fastest, or a board's best)"


@dataclass(frozen=True)
class Command:
    """`litepqc NAME`, where NAME is that of the function `run`."""

    run: Run
    summary: str
    options: Sequence[Option]
    warning: str | None = None

    def __call__(self, options: Namespace) -> None:
        self.run(options)


def command(summary: str, *options: Option, warning: str | None = None) -> Callable[[Run], Command]:
    return lambda run: Command(run, summary, options, warning)


class _OnlySet(Action):
    """Stores the `--params` of a command that works with one set, and refuses a second."""

    def __call__(self, _: object, options: Namespace, name: object, *__: object) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        if hasattr(options, "params_given"):
            raise ArgumentError(self, f"give one set, and not both {options.params} and {name}")
        options.params, options.params_given = name, True


def option(name: str, metavar: str | None, purpose: str, **settings: Any) -> Option:  # noqa: ANN401
    if name == "--params":
        settings["action"] = _OnlySet
    return lambda parser: parser.add_argument(name, metavar=metavar, help=purpose, **settings)


def flag(name: str, purpose: str) -> Option:
    return lambda parser: parser.add_argument(name, action="store_true", help=purpose)


def one_of(*choices: Option, required: bool = False) -> Option:
    def add(parser: ArgumentParser) -> None:
        group: Any = parser.add_mutually_exclusive_group(required=required)
        for choice in choices:
            choice(group)

    return add


def unless(misuse: Misuse) -> Option:
    """Has the parser refuse the command, with its usage, if `misuse` finds fault with it."""
    return lambda parser: _note(parser, "misuses", misuse)


def reads(name: str, purpose: str, *, required: bool = True) -> Option:
    return _file("reads", File(name, "", secret=True), purpose, required)


def writes(name: str, purpose: str, *, required: bool = True, secret: bool = False) -> Option:
    return _file("writes", File(name, "", secret), purpose, required)


def _file(role: str, unnamed: File, purpose: str, required: bool) -> Option:
    def add(parser: ArgumentParser) -> None:
        parser.add_argument(unnamed.option, metavar="FILE", required=required, help=purpose)
        _note(parser, role, unnamed)

    return add


def outputs_of(options: Namespace) -> Outputs:
    """The files for a command's results, in the order in which it declares them."""
    files = [file for name, file in options.writes.items() if name != "--vcd"]
    return Outputs(files, [*options.reads.values()], force=options.force)


def _note(parser: ArgumentParser, name: str, item: object) -> None:
    """Adds `item` to a list that comes out among the parsed options."""
    parser.set_defaults(**{name: [*(parser.get_default(name) or []), item]})


def results(*key_formats: str) -> Option:
    """Those of a command that writes keys, ciphertexts or secrets."""

    def add(parser: ArgumentParser) -> None:
        forms = ["raw", "hex", *key_formats]
        parser.add_argument("--format", choices=forms, default="raw", help="of the files to write")
        FORCE(parser)
        JSON(parser)

    return add


def hardware(*, simulated: bool = True) -> Option:
    """Those that choose a device or, if it may be `simulated`, a private simulator."""
    about = "Without --device, a private simulator starts and stops." if simulated else None
    confirms = "fail unless the device has this"

    def add(parser: ArgumentParser) -> None:
        group: Any = parser.add_argument_group("hardware", about)
        for each in (
            option("--device", "PORT", "serial port or pyserial URL", required=not simulated),
            BAUD,
            option("--profile", "PROFILE", _PROFILE if simulated else confirms),
            option("--board", "NAME", _BOARD if simulated else confirms),
            unless(_needs_device),
            *([timing()] if simulated else []),
        ):
            each(group)

    return add


def optional_device(purpose: str) -> Option:
    """For a command that may work with several sets, and so takes no profile or board."""

    def add(parser: ArgumentParser) -> None:
        option("--device", "PORT", f"serial port or pyserial URL: {purpose}")(parser)
        option("--baud", "RATE", "of --device; default: 3000000", type=positive)(parser)
        unless(_needs_device)(parser)
        parser.set_defaults(profile=None, board=None)

    return add


def timing(
    clock: str = "that of the board's bitstream if it is known, or else the system's",
) -> Option:
    """The engine's clock and the SDRAM's rate, for a board that is built or simulated."""

    def misuse(options: Namespace) -> str | None:
        if getattr(options, "target", None):
            return _misuse_with_target(options)
        in_vain = options.board is None or getattr(options, "device", None) is not None
        if in_vain and (options.clock is not None or options.sdram_rate):
            return "--clock and --sdram-rate need a --board, and no --device"
        try:
            if options.clock is not None:
                check_engine_clock(options.clock)
        except BuildError as error:
            return f"argument --clock: {error}"
        return None

    def add(parser: ArgumentParser) -> None:
        option("--clock", "MHZ", f"of the engine; default: {clock}", type=_hertz)(parser)
        option("--sdram-rate", None, "default: 1:2", choices=list(SDRAM_RATES))(parser)
        unless(misuse)(parser)

    return add


def board_of(options: Namespace) -> Board | None:
    """That of `--board`, with its `--sdram-rate` and any `--ethernet`."""
    if options.board is None:
        return None
    board = find_board(options.board).with_sdram_rate(options.sdram_rate)
    return board.with_ethernet(getattr(options, "ethernet", False), getattr(options, "ip", None))


def _misuse_with_target(options: Namespace) -> str | None:
    """The steps of its clock are known only once the target has run."""
    lowest, highest = ENGINE_CLOCKS[0], ENGINE_CLOCKS[-1]
    if options.clock is not None and not lowest <= options.clock <= highest:
        return f"--clock must be from {lowest / 1e6:g} to {highest / 1e6:g} MHz"
    if options.sdram_rate:
        return "--sdram-rate needs a --board; a target's own options go after --"
    return None


def _hertz(text: str) -> int:
    try:
        return round(float(text) * 1e6)
    except (ValueError, OverflowError):
        raise ArgumentTypeError(f"{text!r} is not a number of MHz") from None


def _needs_device(options: Namespace) -> str | None:
    if options.device is None and options.baud:
        return "--baud needs --device"
    if options.device is None and getattr(options, "sk", "") is None:
        return "--sk is required, unless a --device keeps the secret key"
    return None


def dialect(parser: ArgumentParser) -> None:
    def misuse(options: Namespace) -> str | None:
        in_vain = options.dialect and options.format not in KEY_FORMATS
        return "--dialect needs --format pem or der" if in_vain else None

    purpose = "of PEM or DER, for the library that is to read it; `litepqc --help` lists them"
    option("--dialect", "NAME", purpose, type=_dialect_name)(parser)
    unless(misuse)(parser)


def _dialect_name(text: str) -> str:
    from litepqc.sw.host.schemes import all_conventions

    known = dict.fromkeys(name for each in all_conventions() for name in each.dialects)
    if text not in known:
        raise ArgumentTypeError(f"{text!r} is not one of {', '.join(known)}")
    return text


def waveform(parser: ArgumentParser) -> None:
    def misuse(options: Namespace) -> str | None:
        in_vain = options.vcd is not None and options.device is not None
        return "--vcd needs the private simulator, so leave out --device" if in_vain else None

    purpose = "the engine's waveform to write, with its secrets; FST if it ends in .fst"
    writes("--vcd", purpose, required=False, secret=True)(parser)
    unless(misuse)(parser)


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 2^31 - 1")
    return int(text)


def _operation_list(text: str) -> tuple[object, ...]:
    from litepqc.cores.schemes import SCHEMES

    known: dict[str, Any] = {}
    for scheme in SCHEMES.values():
        for name in scheme.optional_operations:
            known.setdefault(name.lower(), scheme.operation_type[name])
    try:
        operations = tuple(known[name.strip().lower()] for name in text.split(","))
        for scheme in SCHEMES.values():
            scheme.check_together({operation.name for operation in operations})
    except KeyError as error:
        raise ArgumentTypeError(f"{error} is not one of {', '.join(known)}") from None
    except ValueError as error:
        raise ArgumentTypeError(str(error).lower()) from None
    return operations


FORCE = flag("--force", "overwrite files that exist")
UNCHECKED = flag("--unchecked", "use a key that was made by hand, without checking it")
JSON = flag("--json", "print the result as one JSON object")
PARAMS = option("--params", "SET", A_SET, required=True)
PARAMS_IF_UNTOLD = option("--params", "SET", "needed unless the files or their sizes tell the set")
PROFILE = option("--profile", "PROFILE", _PROFILE)
PROFILE_OR_FAST = option("--profile", "PROFILE", f"{A_PROFILE} (default: the fastest)")
BOARD = option("--board", "NAME", _BOARD)
ETHERNET = flag("--ethernet", "with the link over Ethernet")
BAUD = option("--baud", "RATE", "default: that of --board, or else 3000000", type=positive)
SECRET_KEY = reads("--sk", "secret key to read; else that in --device", required=False)
PLACER_SEED = option("--placer-seed", "N", "another may meet timing", type=positive, default=SEED)
OPERATIONS = option(
    "--operations",
    "LIST",
    "default: keygen,encap,decap, or keygen,sign,verify; a set may also have encrypt,decrypt",
    type=_operation_list,
)
