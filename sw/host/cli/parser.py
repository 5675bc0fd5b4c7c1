"""The list of commands, and the parser that their options make up."""

from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from litepqc.sw.host.cli import (
    bench,
    conversion,
    device_key,
    device_state,
    exploration,
    exports,
    fpga,
    kem,
    known_answer,
    niederreiter,
    sealing,
    serve,
    side_channels,
    signatures,
    simulation,
)
from litepqc.sw.host.keyfiles.files import File

_EPILOG = """\
Files may be raw bytes, hex, base64, PEM, DER or a log of the console.

example:
  litepqc keygen --params mceliece348864f --pk key.pk --sk key.sk
  litepqc encap --pk key.pk --ct message.ct --ss sender.ss
  litepqc decap --sk key.sk --ct message.ct --ss receiver.ss
"""

COMMANDS = (
    *(kem.keygen, kem.encap, kem.decap, niederreiter.encrypt, niederreiter.decrypt),
    *(sealing.seal, sealing.open, signatures.sign, signatures.verify),
    *(device_key.fingerprint, device_key.restore, device_key.info),
    *(conversion.convert, device_state.lock, device_state.zeroize, device_state.selftest),
    *(known_answer.kat, bench.bench, serve.sim, serve.console),
    *(simulation.core, side_channels.leakage),
    *(fpga.build, fpga.load, fpga.boards, exploration.explore, exploration.calibrate),
    *(exports.verilog, exports.firmware),
)


class _Version(Action):
    """Unlike argparse's own, it looks the version up only if it is asked for."""

    def __call__(self, parser: ArgumentParser, *_: object) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        from importlib.metadata import version

        print(f"litepqc {version('litepqc')}")
        parser.exit()


def parse(arguments: Sequence[str] | None) -> Namespace:
    """The options, with the command as `run`, and its files by option in `reads` and `writes`."""
    # These are text, since importing a scheme would load Amaranth and make `--help` slow.
    sets = (path.read_text() for path in Path(__file__).parents[1].glob("schemes/*/help.txt"))
    parser = ArgumentParser(
        prog="litepqc",
        description="Post-quantum cryptography in hardware, on a board or simulated.",
        epilog="\n".join([*sorted(sets), _EPILOG]),
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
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
    options.reads, options.writes = _given(options, options.reads), _given(options, options.writes)
    return options


def _given(options: Namespace, declared: list[File]) -> dict[str, File]:
    names = {file: getattr(options, file.option.removeprefix("--")) for file in declared}
    return {f.option: replace(f, name=name) for f, name in names.items() if name is not None}
