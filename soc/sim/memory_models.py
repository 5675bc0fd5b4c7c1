"""The boards' SDRAM chips and PHYs, for the simulator.

Lines that are set in the record `stuck` stay low. Some boards ground the byte masks, so the models
have none.
"""

from typing import Any

from litedram.phy import ECP5DDRPHY
from litedram.phy.model import SDRAMPHYModel, get_sdram_phy_settings
from litex.gen import LiteXModule
from migen import Cat, If, Mux, Record, Replicate, Signal

from litepqc.soc.fpga.boards import SDRAM_RATES, Board
from litepqc.soc.peripherals.ddr3 import ddr3_chip
from litepqc.soc.peripherals.sdram import sdram_chip

WINDOWS = ((2, range(1, 4)), (1, range(4, 7)))
"""For each byte of the DDR3, a made-up bit slip and the delays with which it is read rightly."""


class SdramModel(LiteXModule):
    """An SDR chip."""

    def __init__(self, board: Board, stuck: Signal) -> None:
        hz, phases = board.system_hz, SDRAM_RATES[board.sdram_rate]
        self.chip = sdram_chip(board.sdram, board.sdram_rate, hz)
        self.settings = get_sdram_phy_settings("SDR", board.sdram_width, hz)
        self.settings.nphases = phases
        self.settings.read_latency = self.settings.cl // phases + 1  # As on the board.
        self.model = SDRAMPHYModel(self.chip, self.settings, clk_freq=hz, we_granularity=0)
        self.dfi = _with_stuck_lines(self, stuck, stuck.data)


class Ddr3Model(LiteXModule):
    """A DDR3 chip, behind the latencies and the registers of an `ECP5DDRPHY`.

    A byte is read inverted until it has been levelled into its one of `WINDOWS`, unless the signal
    `needs_levelling` is low.
    """

    def __init__(self, board: Board, stuck: Signal, needs_levelling: Signal) -> None:
        hz, width = board.system_hz, board.sdram_width
        self.chip = ddr3_chip(board.sdram, hz)
        # Its logic is made of the FPGA's own cells, and so is left out.
        real: Any = ECP5DDRPHY(_pads(self.chip, width), hz)
        self._registers: dict[str, Any] = {register.name: register for register in real.get_csrs()}
        for name, register in self._registers.items():
            setattr(self, f"_{name}", register)
        self.settings = real.settings
        self.model = SDRAMPHYModel(self.chip, self.settings, clk_freq=hz, we_granularity=0)

        edges, pins = self.settings.dfi_databits // width, self.model.dfi
        self.dfi = _with_stuck_lines(
            self, stuck, Replicate(stuck.data[:width], edges), "rddata", "rddata_valid"
        )
        arrives = pins.p0.rddata_valid  # The model gives it to that phase alone.
        wrong = Cat(
            Replicate(needs_levelling & ~self._is_levelled(byte, arrives), 8)
            for byte in range(width // 8)
        )
        for ours, theirs in zip(self.dfi.phases, pins.phases, strict=True):
            self.comb += [
                ours.rddata.eq(theirs.rddata ^ Mux(arrives, Replicate(wrong, edges), 0)),
                ours.rddata_valid.eq(arrives),
            ]

    def _is_levelled(self, byte: int, arrives: Signal) -> Any:  # noqa: ANN401
        """Follows the registers' commands for one byte, and reports its strobe if that is seen."""
        delay, slip = Signal(max=self.settings.delays), Signal(max=self.settings.bitslips)
        right_slip, delays = WINDOWS[byte]
        in_time, registers = (delay >= delays.start) & (delay < delays.stop), self._registers
        seen = registers["burstdet_seen"].status
        self.sync += [
            If(
                registers["dly_sel"].storage[byte],
                If(registers["rdly_dq_inc"].re, delay.eq(delay + 1)),
                If(registers["rdly_dq_rst"].re, delay.eq(0)),
                If(registers["rdly_dq_bitslip"].re, slip.eq(slip + 1)),
                If(registers["rdly_dq_bitslip_rst"].re, slip.eq(0)),
            ),
            If(registers["burstdet_clr"].re, seen[byte].eq(0)),
            If(arrives & in_time, seen[byte].eq(1)),
        ]
        return in_time & (slip == right_slip)


def _pads(chip: Any, width: int) -> Record:  # noqa: ANN401
    geometry = chip.geom_settings
    widths = {"a": geometry.addressbits, "ba": geometry.bankbits, "dq": width}
    widths |= dict.fromkeys(("dm", "dqs_p"), width // 8)
    widths |= dict.fromkeys(("clk_p", "ras_n", "cas_n", "we_n"), 1)
    return Record(list(widths.items()))


def _with_stuck_lines(phy: LiteXModule, stuck: Signal, stuck_data: Any, *omit: str) -> Any:  # noqa: ANN401
    """An interface to `phy.model`, less the signals in `omit`."""
    pins: Any = phy.model.dfi
    widths = map(len, (pins.p0.address, pins.p0.bank, pins.p0.cs_n, pins.p0.wrdata))
    interface = type(pins)(*widths, len(pins.phases))
    phy.comb += interface.connect(pins, omit={"address", "wrdata", *omit})
    for ours, theirs in zip(interface.phases, pins.phases, strict=True):
        phy.comb += [
            theirs.address.eq(ours.address & ~stuck.address),
            theirs.wrdata.eq(ours.wrdata & ~stuck_data),
        ]
    return interface
