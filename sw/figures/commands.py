"""Generates docs/reference/commands.md from the options that each command declares."""

import textwrap
from argparse import Action, ArgumentParser
from collections import Counter, defaultdict

from litepqc.sw.host.cli.options import Command
from litepqc.sw.host.cli.parser import COMMANDS

INTRODUCTION = """\
# Commands

<!-- Made by: python -m litepqc.sw.figures.commands > docs/reference/commands.md -->

`litepqc COMMAND --help` prints the same options, and `litepqc --version` the version. Other pages
describe the [parameter sets](sets.md), the [files](files.md), the choice of [hardware](hardware.md)
and the [reports](reports.md).

## Common options

Each command below names those that it takes.
"""
COMMON = 3
"""An option that this many commands have in the same sense is described only once.

If it has several such senses, that holds only for the commonest.
"""


def _arguments(command: Command) -> list[Action]:
    parser = ArgumentParser(add_help=False)
    for add in command.options:
        add(parser)
    return parser._actions


def _entry(argument: Action) -> str:
    value = argument.metavar or "|".join(argument.choices or ())
    usage = " ".join([*argument.option_strings, str(value)]).strip()
    required = " (required)" if argument.required and argument.nargs != "*" else ""
    meaning = (argument.help or "") % vars(argument)
    return _wrapped(f"- `{usage}`{required}: {meaning}", indent="  ")


def _section(command: Command, common: list[str]) -> list[str]:
    arguments = _arguments(command)
    own = [_entry(each) for each in arguments if _entry(each) not in common]
    shared = [f"`{each.option_strings[0]}`" for each in arguments if _entry(each) in common]
    about = f"{command.summary[0].upper()}{command.summary[1:]}. {command.warning or ''}"
    parts = [f"## {command.run.__name__}\n", _wrapped(about)]
    if own:
        parts.append("".join(own))
    if shared:
        parts.append(_wrapped(f"Common options: {', '.join(shared)}."))
    return parts


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 110, subsequent_indent=indent, break_on_hyphens=False) + "\n"


def _common() -> list[str]:
    senses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for command in COMMANDS:
        for each in _arguments(command):
            if not each.required:
                senses[each.dest][_entry(each)] += 1
    commonest = (counts.most_common(1)[0] for counts in senses.values())
    return [entry for entry, count in commonest if count >= COMMON]


def page() -> str:
    common = _common()
    sections = (part for command in COMMANDS for part in _section(command, common))
    return "\n".join([INTRODUCTION, "".join(common), *sections])


if __name__ == "__main__":
    print(page(), end="")
