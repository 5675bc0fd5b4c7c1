"""The DDR3's controller and its lock, on the simulator's model of the chip and the PHY."""

from unittest.mock import patch

import pytest
from litex.soc.interconnect import csr_bus
from migen import Module, Record, Signal
from migen.sim import run_simulation

from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.peripherals import ddr3
from litepqc.soc.peripherals.memory import SdramWindow
from litepqc.soc.sim import memory_models
from tests.soc.peripherals.test_memory import request, until_idle

BOARD = BOARDS["ecpix5-85f"]
SOFTWARE, ACTIVATE, READ = 0b1110, 0b1001, 0b100101
SECRET = int.from_bytes(b"a private record", "little")


def tiny_chip(*arguments):
    """Two banks with few words, which Migen's simulator gets through sooner."""
    chip = ddr3.ddr3_chip(*arguments)
    chip.geom_settings.bankbits, chip.geom_settings.rowbits, chip.geom_settings.colbits = 1, 1, 5
    return chip


class Memory(Module):
    """The engine's port, and all the registers that the CPU has for the memory."""

    def __init__(self, needs_levelling):
        stuck = Record([("data", 32), ("address", 16)])
        with patch.object(memory_models, "ddr3_chip", tiny_chip):
            self.phy = memory_models.Ddr3Model(BOARD, stuck, Signal(reset=needs_levelling))
        sdram = ddr3.Ddr3(self.phy, self.phy.chip)
        window = SdramWindow(sdram.crossbar, 0, 128, 64)
        self.bank = csr_bus.CSRBank(
            sdram.get_csrs() + self.phy.get_csrs(), bus=csr_bus.Interface(data_width=32)
        )
        self.submodules += self.phy, sdram, window, self.bank
        self.port, self.dfii = window.port, sdram.dfii

    def set(self, **values):
        names = [register.name.removesuffix("0") for register in self.bank.simple_csrs]
        for name, value in values.items():
            yield from self.bank.bus.write(names.index(name), value)
            yield

    def read(self):
        yield from request(self.port, 0)
        while not (yield self.port.response.valid):
            yield
        return (yield self.port.response.data)


@pytest.mark.parametrize("started", [False, True])
def test_software_can_read_the_engines_words_only_until_the_start(started):
    dut = Memory(needs_levelling=False)

    def bench():
        yield from dut.set(start=started)
        yield from dut.set(start=0)
        yield from request(dut.port, 0, SECRET)
        yield from until_idle(dut.port)
        yield from dut.set(dfii_control=SOFTWARE)
        for command in (ACTIVATE, READ):
            yield from dut.set(dfii_pi0_command=command, dfii_pi0_command_issue=1)
        for _ in range(dut.phy.settings.read_latency + 2):
            yield
        yield from dut.set(dfii_control=1)
        assert (yield from dut.read()) == SECRET
        seen = (yield dut.dfii.pi0._rddata.status) | (yield dut.dfii.pi1._rddata.status) << 64
        assert seen == (0 if started else SECRET)

    run_simulation(dut, bench())


@pytest.mark.parametrize("started", [False, True])
def test_software_can_shift_what_is_read_only_until_the_start(started):
    dut = Memory(needs_levelling=True)

    def bench():
        for byte, (slip, delays) in enumerate(memory_models.WINDOWS):
            yield from dut.set(dly_sel=1 << byte)
            for name in ["rdly_dq_bitslip"] * slip + ["rdly_dq_inc"] * delays[0]:
                yield from dut.set(**{name: 1})
        yield from dut.set(start=started)
        yield from request(dut.port, 0, SECRET)
        assert (yield from dut.read()) == SECRET
        yield from dut.set(dly_sel=1, rdly_dq_bitslip=1)
        assert ((yield from dut.read()) == SECRET) == started

    run_simulation(dut, bench())


def test_a_refresh_is_long_enough_and_comes_in_time():
    timings = ddr3.ddr3_chip(BOARD.sdram, BOARD.system_hz).timing_settings
    cycle_ns = 1e9 / BOARD.system_hz
    assert 350 <= timings.tRFC * cycle_ns < 400
    assert 7_700 < timings.tREFI * cycle_ns <= 7_800
