"""`add_mceliece` in a SoC of a user's own."""

import re
from dataclasses import replace

import pytest
from litedram.modules import MT48LC16M16
from litedram.phy.model import SDRAMPHYModel
from litex.build.generic_platform import Pins
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.integration.soc_core import SoCCore
from migen import ClockDomain, Signal

from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece.params import PARAMETER_SETS, ParameterSet
from litepqc.cores.mceliece.profiles import FAST, SMALL
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.soc.fpga import routed
from litepqc.soc.schemes.mceliece.peripheral import add_mceliece
from tests import toys

MIB = 2**20
TOY = ParameterSet("m7f", toys.CODES["m7"], semi_systematic=True)


def own_soc(sdram_width=None, size=16 * MIB):
    platform = SimPlatform("own", [("clk", 0, Pins(1))])
    soc = SoCCore(platform, 50e6, integrated_rom_size=4096, with_uart=False)
    soc.crg = CRG(platform.request("clk"))
    if sdram_width:
        chip = MT48LC16M16(50e6, "1:1")
        soc.phy = SDRAMPHYModel(chip, data_width=sdram_width, clk_freq=50e6)
        soc.add_sdram("sdram", phy=soc.phy, module=chip, size=size)
    return soc


def test_the_engine_joins_a_standard_soc():
    soc = own_soc(16)
    add_mceliece(soc, TOY, toys.PROFILES["narrow"], sdram_base=16 * MIB)
    soc.finalize()
    fragment = soc.get_fragment()
    soc.platform.finalize(fragment)
    assert f"\n{MCELIECE.module} " in soc.platform.get_verilog(fragment).main_source
    assert any(path.endswith(f"{MCELIECE.module}.v") for path, *_ in soc.platform.sources)
    assert "MCELIECE_INTERRUPT" in soc.constants


def test_the_engine_may_have_a_clock_of_its_own():
    soc = own_soc(16)
    soc.cd_brisk = ClockDomain("brisk")
    add_mceliece(soc, TOY, toys.PROFILES["narrow"], sdram_base=16 * MIB, clock_domain="brisk")
    soc.finalize()
    fragment = soc.get_fragment()
    soc.platform.finalize(fragment)
    instance = soc.platform.get_verilog(fragment).main_source.partition(f"\n{MCELIECE.module} ")[2]
    assert re.search(r"\.clk\s*\(brisk_clk\)", instance.partition(";")[0])
    assert "clock_khz" in [csr.name for csr in soc.csr_regions["mceliece"].obj]


def test_a_main_ram_that_fills_the_sdram_gives_up_half():
    soc = own_soc(16, size=None)
    assert soc.bus.regions["main_ram"].size == 32 * MIB
    add_mceliece(soc, TOY, toys.PROFILES["narrow"], instantiate=False)
    soc.finalize()
    decoded = soc.bus.regions["main_ram"].decoder(soc.bus)(Signal(30))
    assert 4 << decoded.operands[0].start == soc.bus.regions["main_ram"].size == 16 * MIB


def test_only_the_buffers_are_mapped():
    soc = own_soc()
    add_mceliece(soc, PARAMETER_SETS["mceliece8192128"], SMALL, instantiate=False)
    soc.finalize()
    assert set(soc.bus.regions) == {"rom", "sram", "csr", "buffers"}
    assert soc.bus.regions["buffers"].size == 2 * MIB
    assert set(soc.csr_regions) == {"ctrl", "timer0", "mceliece"}


@pytest.mark.parametrize(
    ("name", "code", "strap"),
    [
        ("mceliece348864f", "mceliece348864", (1, 0)),
        ("mceliece460896pc", "mceliece460896", (0, 1)),
    ],
)
def test_constants_tell_the_code_and_the_strap_its_form(name, code, strap):
    soc = own_soc()
    fields = add_mceliece(soc, PARAMETER_SETS[name], FAST, instantiate=False).strap.fields
    assert soc.constants["MCELIECE_NAME"] == code
    assert (fields.semi_systematic.reset.value, fields.confirm.reset.value) == strap


@pytest.mark.parametrize(
    ("base", "cause"),
    [
        (0, "main_ram covers"),
        (16 * MIB + 1, "not whole words"),
        (30 * MIB, "SDRAM of 0x2000000 bytes"),
    ],
)
def test_a_bad_place_in_the_sdram_is_refused(base, cause):
    with pytest.raises(ValueError, match=cause):
        add_mceliece(own_soc(16), TOY, toys.PROFILES["narrow"], sdram_base=base)


def test_an_sdram_wider_than_a_strip_is_refused_unless_the_code_is_the_users_own():
    narrow = toys.PROFILES["narrow"]
    with pytest.raises(BuildError, match="strip of 16, not one of 32"):
        add_mceliece(own_soc(32), PARAMETER_SETS["mceliece348864"], narrow, sdram_base=16 * MIB)
    added = add_mceliece(own_soc(32), TOY, narrow, sdram_base=16 * MIB, instantiate=False)
    assert len(added.engine["memory.response.payload"]) == 32


def test_it_logs_what_it_does_to_main_ram_and_warns_of_a_high_clock(caplog):
    caplog.set_level("INFO", "litepqc")
    for hz, warnings in [(50e6, 0), (125e6, 1)]:
        caplog.clear()
        soc, options = own_soc(16, size=None), {"clock_domain": "brisk", "clock_hz": hz}
        add_mceliece(soc, TOY, toys.PROFILES["narrow"], instantiate=False, **options)
        assert "main_ram is halved to 16 MiB" in caplog.text
        assert caplog.text.count("The engine's clock is 125 MHz") == warnings


@pytest.mark.parametrize(("code", "mhz"), [("460896", 70), ("6960119", 60)])
def test_the_toys_clock_does_not_vouch_for_a_standard_set(caplog, monkeypatch, code, mhz):
    met = {"m=6,t=4,n=56f": 90, "mceliece460896f": 70, "mceliece8192128f": 60}
    rows = [replace(b, mhz=met.get(b.engines[0].params, 90)) for b in routed.routed_builds()]
    monkeypatch.setattr(routed, "routed_builds", lambda: rows)
    params = PARAMETER_SETS[f"mceliece{code}"]
    options = {"clock_domain": "brisk", "clock_hz": 1e6 * (mhz + 1)}
    add_mceliece(own_soc(16, size=None), params, SMALL, instantiate=False, **options)
    assert f"grade is {mhz:g}." in caplog.text


@pytest.mark.parametrize(
    ("device", "cell"), [("LFE5UM5G-85F", "LUT4"), ("xc7a100t", "LUT1"), ("GW2AR-LV18", "LUT1")]
)
def test_the_rings_are_made_of_the_chips_own_cells(device, cell):
    soc = own_soc()
    soc.platform.device = device
    add_mceliece(soc, TOY, toys.PROFILES["narrow"], noise=True, instantiate=False)
    soc.finalize()
    cells = [getattr(special, "of", None) for special in soc.get_fragment().specials]
    assert cells.count(cell) == 3 + 5 + 7 + 11 + 13 + 17
    assert "noise" in soc.csr_regions


def test_a_chip_that_has_no_rings_is_named():
    with pytest.raises(ValueError, match="and not own"):
        add_mceliece(own_soc(), TOY, toys.PROFILES["narrow"], noise=True, instantiate=False)
