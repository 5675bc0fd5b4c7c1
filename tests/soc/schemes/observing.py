"""Watches a scheme's session in the whole SoC, for what it shows and what it leaves."""

import re
from typing import NamedTuple

from tests.rigs.rig import differences
from tests.trust.test_soc import ECHOES

LAST_PUBLIC_WORD = r"_dat_r$|serialport_word$"


class Observed(NamedTuple):
    """The rig's report and its state after each step, and the bytes that the stack left free."""

    reports: dict
    dumps: dict
    spare_stack: int


def observe(rig, steps, public_bytes):
    """`steps` yields the name of each after it. The memory's first `public_bytes` are left out."""
    reports, dumps = {}, {}
    rig.report()  # The stack's pointer was set in two steps.
    for step in steps:
        reports[step] = rig.report()
        rig.settle()
        state = rig.dump(public_bytes)
        dumps[step] = {key: x for key, x in state.items() if not re.search(ECHOES, key)}
    spare = min(each.lowest_sp for each in reports.values()) - rig.regions["sram"][0]
    return Observed(reports, dumps, spare)


def assert_only_a_kept_key_differs(first, second):
    """Of the dumps of two sessions with different secrets."""
    assert differences(first["console: make a key"], second["console: make a key"])
    for step in first:
        besides = r"\.engine\." if step.endswith("key") else None
        if step == "host: keygen":
            besides = LAST_PUBLIC_WORD
        assert differences(first[step], second[step], besides) == [], step
