"""The routed builds whose sizes and profiles the predictions must match."""

import pytest

from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.fpga.routed import routed_builds


def board_of(build):
    return BOARDS[build.board].with_ethernet(build.ethernet)


def with_only(scheme):
    """Each build whose one engine is of that scheme, and the engine."""
    builds = (b for b in routed_builds() if [each.scheme for each in b.engines] == [scheme])
    return [(build, *build.engines) for build in builds]


def for_each_with_only(*schemes):
    rows = [row for scheme in schemes for row in with_only(scheme)]
    names = [
        f"{build.board}-{engine.params}{'-ethernet' * build.ethernet}" for build, engine in rows
    ]
    return pytest.mark.parametrize(("build", "engine"), rows, ids=names)
