"""The options by which `build` chooses the placer's seeds, and what it reports of them."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from litepqc.soc.fpga.defaults import SEED
from litepqc.sw.host.cli.options import option, positive, unless

if TYPE_CHECKING:
    from litepqc.soc.fpga.seeds import Trial

_LIMIT = 2**31


def add_options(parser: ArgumentParser) -> None:
    def misuse(options: Namespace) -> str | None:
        if options.generate_only and options.seeds > 1:
            return "--seeds has no effect with --generate-only"
        return "the last seed must be below 2^31" if chosen(options)[-1] >= _LIMIT else None

    usual = f"default: the best that is known for the design, or else {SEED}"
    several = "try this many seeds, from --placer-seed upwards, and keep the fastest result"
    option("--placer-seed", "N", usual, type=positive)(parser)
    option("--seeds", "N", several, type=positive, default=1)(parser)
    unless(misuse)(parser)


def chosen(options: Namespace, usual: int = SEED) -> range:
    first = options.placer_seed or usual
    return range(first, first + options.seeds)


def line(seed: int, trials: Sequence[Trial]) -> str:
    """That of the printed report."""
    among = f", the best of {len(trials)}; --placer-seed {seed} without --seeds repeats it"
    return f"  seed        {seed}{among if trials[1:] else ''}"


def fields(seed: int, trials: Sequence[Trial]) -> dict[str, object]:
    """Those of the JSON."""
    return {"seed": seed, "seeds": [*map(asdict, trials)], "repeat": f"--placer-seed {seed}"}
