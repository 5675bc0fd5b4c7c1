"""The list of commands, and the parser that their options make up."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib.metadata import version

from litepqc.sw.host.cli import (
    bench,
    conversion,
    device_state,
    exploration,
    exports,
    fpga,
    kem,
    known_answer,
    niederreiter,
    serve,
    side_channels,
    signatures,
    simulation,
)

_EPILOG = """\
SET is mceliece348864, mceliece460896, mceliece6688128, mceliece6960119 or
mceliece8192128. The suffix f makes keys faster. The suffixes pc and pcf add
plaintext confirmation. A code of your own is written m=11,t=50,n=2048.
SET may also be FrodoKEM-640-SHAKE, with 976 or 1344 for its size, AES for
SHAKE, and the prefix e for the ephemeral form. For signatures it is
XMSS-SHA2_10_256, XMSSMT-SHA2_20/4_256 or another of their heights.
Files may be raw bytes, hex, base64, PEM, DER or a log of the console.

example:
  litepqc keygen --params mceliece348864f --pk key.pk --sk key.sk
  litepqc encap --pk key.pk --ct message.ct --ss sender.ss
  litepqc decap --sk key.sk --ct message.ct --ss receiver.ss
"""

COMMANDS = (
    *(kem.keygen, kem.encap, kem.decap, niederreiter.encrypt, niederreiter.decrypt),
    *(signatures.sign, signatures.verify),
    *(conversion.convert, device_state.lock, device_state.zeroize, device_state.selftest),
    *(known_answer.kat, bench.bench, serve.sim, serve.console),
    *(simulation.core, side_channels.leakage),
    *(fpga.build, fpga.load, fpga.boards, exploration.explore, exploration.calibrate),
    *(exports.verilog, exports.firmware),
)


def parse(arguments: Sequence[str] | None) -> Namespace:
    """The options, with the command as `run`, and its files' options in `reads` and `writes`."""
    parser = ArgumentParser(
        prog="litepqc",
        description="Classic McEliece, FrodoKEM and XMSS in hardware, on a board or simulated.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"litepqc {version('litepqc')}")
    parsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for command in COMMANDS:
        name, summary = command.run.__name__, command.summary
        sentence = f"{summary[0].upper()}{summary[1:]}."
        own = parsers.add_parser(
            name, help=summary, description=sentence, epilog=command.warning, allow_abbrev=False
        )
        own.set_defaults(run=command, reads=[], writes=[], misuses=[])
        for add in command.options:
            add(own)

    options = parser.parse_args(arguments)
    for misuse in options.misuses:
        if problem := misuse(options):
            parsers.choices[options.command].error(problem)
    return options
