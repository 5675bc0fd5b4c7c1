"""What a board's owner meets, in simulated time: a USB bridge, the noise source and the LED."""

import pytest

from litepqc.soc.fpga.boards import CLOCK_HZ
from litepqc.soc.peripherals.noise import POOL_BYTES, SAMPLE_CYCLES
from tests.rigs.soc import PROMPT
from tests.trust.socs import TOY

BRIDGE_BYTES, READER_RATE = 512, 30_000
CYCLES_PER_NOISE_BYTE = 8 * SAMPLE_CYCLES


def fullest_bridge(rig, text):
    """The most bytes that wait for a slow reader while the console answers these lines."""
    rig.ask("line", 10 * CLOCK_HZ // 3_000_000, 0)
    rig.send(text)
    received, waiting, most, then = b"", 0, 0, rig.report().cycle
    while received.count(PROMPT) < text.count(b"\r"):
        received += rig.receive(1)
        now = rig.report().cycle
        waiting = max(0, waiting - (now - then) * READER_RATE / CLOCK_HZ) + 1
        most, then = max(most, waiting), now
    assert received.count(b"-----END") == text.count(b"export")
    return most


@pytest.mark.parametrize("paced", [True, False])
def test_exports_fit_through_a_usb_bridge_only_if_paced(paced):
    with TOY.start(paced=paced) as rig:
        rig.command("keygen")
        most = fullest_bridge(rig, b"export pk\rexport pk\r")
        assert most < 4 if paced else most > BRIDGE_BYTES


def cycles_of(rig, line):
    before = rig.report().cycle
    assert "attempts" in rig.command(line)
    return rig.report().cycle - before


def test_no_command_waits_for_noise():
    with TOY.start() as rig:
        cycles_of(rig, "keygen")  # At once after the boot, and then more than the pool can serve.
        times = [cycles_of(rig, "encap") for _ in range(8)]
        assert max(times) < 160 * CYCLES_PER_NOISE_BYTE


def test_a_wiped_generator_gets_a_whole_harvest():
    def gathered():
        return rig.peek(r"noise_pool_level")

    with TOY.start() as rig:
        rig.command("keygen")
        rig.command("zeroize")
        rig.ask("run", POOL_BYTES * CYCLES_PER_NOISE_BYTE)
        assert gathered() == POOL_BYTES
        refilled = cycles_of(rig, "keygen") // CYCLES_PER_NOISE_BYTE
        assert 512 - refilled <= POOL_BYTES - gathered() <= 512


def test_noise_from_before_a_failure_is_not_used():
    with TOY.start() as rig:
        rig.ask("stick_noise")
        rig.ask("run", 200 * SAMPLE_CYCLES)
        assert "the noise source has failed" in rig.command("keygen")
        assert "noise source: failed" in rig.command("info")


@pytest.mark.parametrize(("defect", "flashes"), [(None, 0), ("a wrong result", 4)])
def test_the_firmware_tells_the_led_how_the_boot_went(defect, flashes):
    with TOY.start(defect, self_test=True) as rig:
        assert rig.peek(r"statusled_storage") == 1 | flashes << 1
