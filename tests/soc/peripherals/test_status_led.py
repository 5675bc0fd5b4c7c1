import re

import pytest
from migen import run_simulation

from litepqc.soc.peripherals.status_led import StatusLed

BEAT = 8


def shown(*, booted=1, flashes=0, noise_failed=0, busy_at=None):
    """One round, with a character for each cycle."""
    led, levels = StatusLed(beat_bits=3), []

    def bench():
        yield led.state.fields.booted.eq(booted)
        yield led.state.fields.flashes.eq(flashes)
        yield led.noise_failed.eq(noise_failed)
        for cycle in range(32 * BEAT):
            yield led.busy.eq(cycle - 16 * BEAT == busy_at)
            yield
            levels.append(".#"[(yield led.lit)])

    run_simulation(led, bench())
    return "".join(levels[16 * BEAT :])


def test_booting_is_a_slow_blink_and_ready_is_steady():
    assert shown(booted=0) == ("#" * 4 * BEAT + "." * 4 * BEAT) * 2
    assert shown() == "#" * 16 * BEAT


def test_one_busy_cycle_flickers_for_long_enough_to_be_seen():
    assert re.fullmatch(r"#{20,}(\.{1,2}##){2,5}#{60,}", shown(busy_at=3 * BEAT))


@pytest.mark.parametrize(
    ("state", "count"),
    [({"flashes": 2}, 2), ({"flashes": 4, "noise_failed": 1}, 4), ({"noise_failed": 1}, 5)],
)
def test_a_failed_test_is_counted_in_flashes(state, count):
    assert shown(**state).rstrip(".") == ("." * BEAT).join(["#" * BEAT] * count)
