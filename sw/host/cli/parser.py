"""The command line's grammar and help. Each command is the function of its name in `module`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from litepqc.soc.ecp5 import SEED

_EPILOG = """\
SET is mceliece348864, mceliece460896, mceliece6688128, mceliece6960119 or
mceliece8192128. The suffix f makes keys faster. The suffixes pc and pcf add
plaintext confirmation. A code of your own is written m=11,t=50,n=2048.
Files may be raw bytes, hex, base64, PEM, DER or a log of the console.

example:
  litepqc keygen --params mceliece348864f --pk key.pk --sk key.sk
  litepqc encap --pk key.pk --ct message.ct --ss sender.ss
  litepqc decap --sk key.sk --ct message.ct --ss receiver.ss
"""

_KEY_FORMATS = ("pem", "der")

_SET = "parameter set, such as mceliece348864f"
_OWN = "needed for a code of your own; otherwise the files' sizes tell it"
_KEPT = "secret key to read; else that in --device"
_BOARD = "simulate this board's SoC, with its SDRAM; `litepqc boards` lists them"
_CONFIRMS = "fail unless the device has this"
_PROFILE = "fast, balanced, small or a TOML file (default: the fastest that fits)"


def parse(arguments: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(
        prog="litepqc",
        description="Classic McEliece in hardware, on a board or in its simulator.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"litepqc {version('litepqc')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def add(name: str, module: str, summary: str) -> ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        sub = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        sub.set_defaults(module=module)
        return sub

    _keygen(add("keygen", "kem", "make a key pair"))
    _encap(add("encap", "kem", "make a ciphertext and its shared secret from a public key"))
    _decap(add("decap", "kem", "recover a ciphertext's shared secret with a secret key"))
    _encrypt(add("encrypt", "bare", "compute the syndrome of an error vector: bare Niederreiter"))
    _decrypt(
        add("decrypt", "bare", "find the error vector of a syndrome, or tell that none exists")
    )
    _convert(add("convert", "conversion", "write a key in another form; this needs no device"))
    _on_device(add("lock", "keeping", "have a device refuse to export or replace its secret key"))
    _on_device(add("zeroize", "keeping", "wipe a device's secret key, lock and random generator"))
    _selftest(add("selftest", "keeping", "have the device check itself against known answers"))
    _kat(add("kat", "known_answer", "check the hardware against known answers, or write them"))
    _bench(add("bench", "bench", "measure cycles and area, and compare with published designs"))
    _serve(add("sim", "serve", "print a simulated board's serial port, and serve it until stopped"))
    _serve(add("console", "serve", "start the simulator and open litex_term on it"))
    _build(add("build", "fpga", "build a bitstream for a board"))
    _load(add("load", "fpga", "load a finished build's bitstream into its board"))
    _json(add("boards", "fpga", "list the boards, and the sets and profiles that fit each"))
    _verilog(add("verilog", "exports", "write the engine or a block as Verilog, with a testbench"))
    _firmware(add("firmware", "exports", "build the firmware for litex_term --kernel"))

    options = parser.parse_args(arguments)
    refuse = commands.choices[options.command].error
    if getattr(options, "dialect", None) and options.format not in _KEY_FORMATS:
        refuse("--dialect needs --format pem or der")
    if options.command == "kat" and options.file is None:
        if options.params is None:
            refuse("give --params, or a --file that names the set")
        if options.output is not None or options.force:
            refuse("--output and --force need --file")
    if getattr(options, "device", "") is None:
        if options.baud:
            refuse("--baud needs --device")
        if getattr(options, "sk", "") is None:
            refuse("--sk is required, unless a --device keeps the secret key")
        if options.command == "selftest" and options.params is None:
            refuse("give --device, or --params for a private simulator")
    return options


def _keygen(parser: ArgumentParser) -> None:
    parser.add_argument("--params", metavar="SET", required=True, help=_SET)
    _files(parser, pk="public key to write")
    parser.add_argument("--sk", metavar="FILE", help="secret key to write; else --device keeps it")
    parser.add_argument("--seed", metavar="FILE", help="32 bytes to use instead of a random seed")
    _results(parser, *_KEY_FORMATS)
    _dialect(parser)
    _hardware(parser)


def _encap(parser: ArgumentParser) -> None:
    _files(parser, pk="public key to read", ct="ciphertext to write", ss="shared secret to write")
    parser.add_argument(
        "--params", metavar="SET", help="needed for a pc form, or a code of your own"
    )
    parser.add_argument("--random", metavar="FILE", help="bytes to draw instead of random ones")
    _results(parser)
    _hardware(parser)


def _decap(parser: ArgumentParser) -> None:
    parser.add_argument("--sk", metavar="FILE", help=_KEPT)
    _files(parser, ct="ciphertext to read", ss="shared secret to write")
    parser.add_argument("--params", metavar="SET", help=_OWN)
    _results(parser)
    _hardware(parser)


def _encrypt(parser: ArgumentParser) -> None:
    _files(parser, pk="public key to read", error="error vector to read", ct="ciphertext to write")
    parser.add_argument("--params", metavar="SET", help=_OWN)
    _results(parser)
    _hardware(parser)


def _decrypt(parser: ArgumentParser) -> None:
    parser.add_argument("--sk", metavar="FILE", help=_KEPT)
    _files(parser, ct="ciphertext to read", error="error vector to write")
    parser.add_argument("--params", metavar="SET", help=_OWN)
    _results(parser)
    _hardware(parser)


def _convert(parser: ArgumentParser) -> None:
    key = parser.add_mutually_exclusive_group(required=True)
    key.add_argument("--pk", metavar="FILE", help="public key to read")
    key.add_argument("--sk", metavar="FILE", help="secret key to read")
    _files(parser, output="key to write")
    parser.add_argument(
        "--format", choices=["raw", "hex", *_KEY_FORMATS], required=True, help="of the output"
    )
    _dialect(parser)
    parser.add_argument(
        "--params", metavar="SET", help="needed for a raw key's f or pc form, or a code of your own"
    )
    _force(parser)
    _json(parser)


def _on_device(parser: ArgumentParser) -> None:
    _json(parser)
    _hardware(parser, simulated=False)


def _selftest(parser: ArgumentParser) -> None:
    parser.add_argument("--params", metavar="SET", help="needed for a private simulator")
    _json(parser)
    _hardware(parser)


def _kat(parser: ArgumentParser) -> None:
    parser.add_argument("--params", metavar="SET", help=f"{_SET}; a .rsp file may name it")
    parser.add_argument("--file", metavar="FILE", help="NIST's .rsp to check, or .req to answer")
    parser.add_argument(
        "--output", metavar="FILE", help="answers to write; default: the .req's name with .rsp"
    )
    _force(parser)
    _json(parser)
    _hardware(parser)


def _bench(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--params", metavar="SET", default="mceliece348864", help="default: %(default)s"
    )
    parser.add_argument("--profile", metavar="PROFILE", help=_PROFILE)
    parser.add_argument("--board", metavar="NAME", help=_BOARD)
    parser.add_argument("--area", action="store_true", help="also synthesize, and size each core")
    parser.add_argument(
        "--route", metavar="DIR", type=Path, help="also place and route the engine on an ECP5-85F"
    )
    _placer_seed(parser)
    parser.add_argument(
        "--blocks", action="store_true", help="also time the sort, the FFT and other blocks alone"
    )
    _json(parser)


def _serve(parser: ArgumentParser) -> None:
    parser.add_argument("--params", metavar="SET", required=True, help=_SET)
    parser.add_argument("--profile", metavar="PROFILE", help=_PROFILE)
    parser.add_argument("--board", metavar="NAME", help=_BOARD)
    _operations(parser)


def _build(parser: ArgumentParser) -> None:
    parser.add_argument("--board", metavar="NAME", required=True, help="see `litepqc boards`")
    parser.add_argument("--params", metavar="SET", required=True, help=_SET)
    parser.add_argument("--profile", metavar="PROFILE", help=_PROFILE)
    _operations(parser)
    parser.add_argument("--sdram", metavar="CHIP", help="the SDRAM chip, if not the usual one")
    parser.add_argument(
        "--baud", metavar="RATE", type=_positive, help="of the serial port; default: the board's"
    )
    parser.add_argument("--output", metavar="DIR", help="default: build/BOARD-SET-PROFILE")
    _placer_seed(parser)
    ending = parser.add_mutually_exclusive_group()
    ending.add_argument("--load", action="store_true", help="then load it with openFPGALoader")
    ending.add_argument(
        "--generate-only", action="store_true", help="write the sources, and stop before synthesis"
    )
    _json(parser)


def _load(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the output folder of `litepqc build`")
    parser.add_argument(
        "--flash", action="store_true", help="write it to the flash, from which the board starts"
    )
    _json(parser)


def _verilog(parser: ArgumentParser) -> None:
    parser.add_argument("--params", metavar="SET", required=True, help=_SET)
    parser.add_argument(
        "--profile",
        metavar="PROFILE",
        default="fast",
        help="fast (default), balanced, small or a file",
    )
    parser.add_argument(
        "--core", metavar="NAME", default="engine", help="engine, or a block such as sorter"
    )
    parser.add_argument("--bus", choices=["wishbone", "axi", "axi4"], help="put the engine on it")
    _operations(parser)
    parser.add_argument("--output", metavar="DIR", required=True, help="folder to write")
    _force(parser)
    _json(parser)


def _firmware(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--soc", metavar="DIR", required=True, help="LiteX's build folder of a SoC with the engine"
    )
    _files(parser, output="image to write")
    _force(parser)
    _json(parser)


def _operations(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--operations",
        metavar="LIST",
        type=_operation_list,
        default="keygen,encap,decap",
        help="default: %(default)s; encrypt and decrypt may be added",
    )


def _operation_list(text: str) -> tuple[object, ...]:
    from litepqc.cores.kem.interface import BARE, KEM, check_operations  # It is slow to import.

    known = {operation.name.lower(): operation for operation in (*KEM, *BARE)}
    try:
        operations = tuple(known[name.strip().lower()] for name in text.split(","))
        check_operations(operations)
    except KeyError as error:
        raise ArgumentTypeError(f"{error} is not one of {', '.join(known)}") from None
    except ValueError as error:
        raise ArgumentTypeError(str(error).lower()) from None
    return operations


def _force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="overwrite files that exist")


def _files(parser: ArgumentParser, **purposes: str) -> None:
    for name, purpose in purposes.items():
        parser.add_argument(f"--{name}", metavar="FILE", required=True, help=purpose)


def _json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def _results(parser: ArgumentParser, *key_formats: str) -> None:
    formats = ["raw", "hex", *key_formats]
    parser.add_argument("--format", choices=formats, default="raw", help="of the files to write")
    _force(parser)
    _json(parser)


def _dialect(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dialect",
        choices=["iso", "botan", "bouncycastle"],
        help="of PEM or DER: iso for Bouncy Castle 1.87, bouncycastle for 1.80 and 1.84",
    )


def _placer_seed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--placer-seed", metavar="N", type=_positive, default=SEED, help="another may meet timing"
    )


def _hardware(parser: ArgumentParser, *, simulated: bool = True) -> None:
    about = "Without --device, a private simulator starts and stops." if simulated else None
    group = parser.add_argument_group("hardware", about)
    group.add_argument(
        "--device", metavar="PORT", required=not simulated, help="serial port or pyserial URL"
    )
    group.add_argument(
        "--baud", metavar="RATE", type=_positive, help="default: that of --board, or else 3000000"
    )
    group.add_argument("--profile", metavar="PROFILE", help=_PROFILE if simulated else _CONFIRMS)
    group.add_argument("--board", metavar="NAME", help=_BOARD if simulated else _CONFIRMS)


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 2^31 - 1")
    return int(text)
