"""The simulated SoC and boards, on toy codes, against the Sage model."""

import os
import random
import re
import select
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import serial

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.params import ParameterSet
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.sim.simulator import Faults, Simulator
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import DeviceError
from tests import toys
from tests.sw.lines import PATIENCE

PLAIN = ParameterSet("m6", toys.CODES["m6"])
PADDED = ParameterSet("m7f", toys.CODES["m7"], semi_systematic=True)


def ideal(params=PLAIN):
    return Simulator([Build(params, toys.PROFILES["wide"])])


def ulx3s(clock_hz=None, sdram_rate=None, **faults):
    rates = {"clock_hz": clock_hz, "sdram_rate": sdram_rate}
    return Simulator(
        [Build(PADDED, toys.PROFILES["narrow"])],
        "ulx3s-25f",
        bit_level_uart=True,
        faults=Faults(**faults),
        **rates,
    )


def single_rate():
    return ulx3s(sdram_rate="1:1")


def colorlight():
    return Simulator(
        [Build(PADDED, replace(toys.PROFILES["wide"], records_on_chip=False))], "colorlight-i5"
    )


def ecpix5(self_test=False, **faults):
    build = Build(find_set("m=6,t=4,n=56f"), SMALL)
    return Simulator([build], "ecpix5-85f", self_test=self_test, faults=Faults(**faults))


def console(simulator, *commands):
    """The reply to the last command, or the greeting if there is none."""
    with serial.Serial(simulator.port, timeout=PATIENCE) as line:
        line.write(b"".join(f"{command}\r".encode() for command in commands))
        replies = [line.read_until(b"litepqc> ") for _ in range(len(commands) + 1)]
    return replies[-1].decode()


def in_new_process(script):
    prelude = (
        "import sys; from litepqc.cores.mceliece.params import ParameterSet\n"
        "from tests import toys\n"
        "from litepqc.soc.sim.simulator import Simulator\n"
        "from litepqc.cores.build import Build\n"
        "params = ParameterSet('m6', toys.CODES['m6'])\n"
        "simulator = Simulator([Build(params, toys.PROFILES['wide'])])\n"
    )
    command, root = [sys.executable, "-c", prelude + script], Path(__file__).parents[3]
    return subprocess.Popen(command, cwd=root, stdin=-1, stdout=-1, text=True)


@pytest.mark.parametrize(
    "make",
    [
        ideal,
        ulx3s,
        ecpix5,
        *(pytest.param(x, marks=pytest.mark.slow) for x in (colorlight, single_rate)),
    ],
)
def test_the_kem_matches_its_model_for_one_client_after_another(make):
    rng = random.Random(0)
    seed, randomness = rng.randbytes(32), rng.randbytes(512)
    with make() as simulator:
        params = simulator.builds[0].params
        keys = kem.keygen(params, seed)
        sent = kem.encap(params, keys.public_key, randomness)
        with Device(simulator.port, timeout=PATIENCE) as device:
            made = device.keygen(params, seed)
        with Device(simulator.port, timeout=PATIENCE) as device:
            encapsulated = device.encap(keys.public_key, params, randomness)
            opened = device.decap(keys.secret_key, sent.ciphertext, params)
    assert (made.public_key, made.secret_key, made.attempts) == keys
    assert encapsulated.ciphertext == sent.ciphertext
    assert encapsulated.shared_secret == opened.shared_secret == sent.shared_secret


def test_the_engine_works_at_any_clock_and_the_host_is_told_which():
    seed, cycles = bytes(32), {}
    keys = kem.keygen(PADDED, seed)
    for hz in (40_000_000, 61_250_000, 125_000_000):
        with ulx3s(hz) as simulator, Device(simulator.port, timeout=PATIENCE) as device:
            assert device.info.clock_hz == hz
            made = device.keygen(PADDED, seed)
            assert (made.public_key, made.secret_key, made.attempts) == keys
            cycles[hz] = device.encap(
                keys.public_key, PADDED, random.Random(0).randbytes(512)
            ).cycles
    assert cycles[40_000_000] < cycles[125_000_000]  # The SDRAM is no faster.
    with ideal() as simulator, Device(simulator.port, timeout=PATIENCE) as device:
        assert device.info.clock_hz is None


def test_one_build_serves_every_form_and_greets_with_it():
    twin = ideal(ParameterSet("m6pcf", PLAIN.code, semi_systematic=True, confirm=True))
    assert twin.build() == ideal().build()
    with twin:
        assert "m6pcf on simulator" in console(twin)


@pytest.mark.parametrize("make", [ideal, ulx3s])
def test_noise_differs_from_run_to_run(make):
    keys = []
    for _ in range(2):
        with make() as simulator:
            keys.append(console(simulator, "keygen", "export sk"))
    assert "BEGIN" in keys[0]
    assert keys[0] != keys[1]


@pytest.mark.parametrize(
    "fault",
    [
        {"sdram_data": 1 << 11},
        {"sdram_address": 1},
        {"sdram_address": 1 << 8},
        {"sdram_address": 1 << 9},
    ],
    ids=["data", "lowest address", "highest address of the buffers", "address of the records"],
)
def test_a_broken_sdram_line_is_found_at_boot(fault):
    with ulx3s(**fault) as simulator:
        assert re.search("SDRAM failed its test.*--sdram-rate 1:1", console(simulator, "keygen"))
        with pytest.raises(DeviceError, match=r"SDRAM.*--sdram-rate 1:1"):
            Device(simulator.port, timeout=PATIENCE)


def test_an_ecpix5_has_a_faster_system_and_no_other_rate_to_advise():
    with ecpix5() as simulator, Device(simulator.port, timeout=PATIENCE) as device:
        assert device.info.clock_hz == 75_000_000
    with ecpix5(sdram_address=1 << 9) as simulator:
        assert "SDRAM failed its test, so nothing can be done\r" in console(simulator)


@pytest.mark.slow
def test_a_ddr3_is_levelled_at_boot():
    with ecpix5(self_test=True) as simulator:
        assert "self-test: passed" in console(simulator, "selftest")


@pytest.mark.slow
def test_a_ddr3_that_cannot_be_levelled_is_reported():
    with ecpix5(self_test=True, sdram_data=1 << 11) as simulator:
        assert "error: the DDR3 failed its read levelling" in console(simulator, "keygen")
        with pytest.raises(DeviceError, match="its DDR3 failed its read levelling"):
            Device(simulator.port, timeout=PATIENCE)


def test_a_cached_build_does_not_import_litex():
    ideal().build()
    child = in_new_process("simulator.build(); print({'litex', 'migen'} & set(sys.modules))")
    assert child.communicate()[0] == "set()\n"


def test_the_simulator_dies_with_its_parent():
    script = "print(simulator.__enter__().port, flush=True); input()"
    with in_new_process(script) as parent:
        line = os.open(parent.stdout.readline().strip(), os.O_RDWR | os.O_NOCTTY)
        parent.kill()
    hangups = select.poll()
    hangups.register(line, select.POLLHUP)
    assert hangups.poll(1000 * PATIENCE)
    os.close(line)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"board": "arty"}, "no board called arty: choose from ulx3s-85f"),
        ({"bit_level_uart": True}, "only a board"),
        ({"clock_hz": 60_000_000}, "only a board"),
        ({"board": "ulx3s-25f", "clock_hz": 0}, "from 40 to 80 MHz"),
        ({"board": "ulx3s-25f", "sdram_rate": "1:4"}, "must be 1:1 or 1:2"),
        ({"faults": Faults(stuck_noise=True)}, "only a board"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(BuildError, match=cause):
        Simulator([Build(PLAIN, toys.PROFILES["wide"])], **options)


def test_it_serves_a_program_whose_standard_input_is_closed():
    script = """
from litepqc.sw.host import Device
with Device.simulate("m=6,t=5,n=53", "small") as device:
    print(device.info.code)
"""
    command = ["/bin/sh", "-c", 'exec "$@" <&-', "sh", sys.executable, "-c", script]
    assert subprocess.check_output(command, text=True, timeout=900) == "m=6,t=5,n=53\n"
