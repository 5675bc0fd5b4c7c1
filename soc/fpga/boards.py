"""The supported boards, as plain data."""

from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from ipaddress import IPv4Address

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga.engine_clock import OF_BOARDS

CLOCK_HZ = 50_000_000
"""Of the CPU and the SDRAM's controller, unless a `Chip` has a `system_hz` of its own."""
ENGINE_CLOCKS = tuple(OF_BOARDS.dividers)
"""Those that the engine's PLL can make."""
SDRAM_RATES = {"1:1": 1, "1:2": 2}
"""The SDRAM's cycles in one of its controller, by LiteX's name for that."""
BAUDRATES = range(9600, 3_000_000 + 1)
"""Below them a host would time out on a single frame, and no board's serial chip goes higher."""
USUAL_IP = IPv4Address("192.168.1.50")
"""It is LiteX's too."""
_DDR3_BURST = 8


@dataclass(frozen=True)
class Size:
    """What a design takes. `luts` counts those that carry and hold RAM too."""

    luts: int
    flip_flops: int
    block_rams: int

    def __add__(self, other: "Size") -> "Size":
        return Size(
            self.luts + other.luts,
            self.flip_flops + other.flip_flops,
            self.block_rams + other.block_rams,
        )

    def lacks(self, chip: "Chip") -> str:
        """In words, what `chip` has too little of. It is empty if the design fits."""
        needs = {
            "LUTs": (self.luts, chip.luts),
            "flip-flops": (self.flip_flops, chip.luts),
            "block RAMs": (self.block_rams, chip.block_rams),
        }
        lacking = (f"{n:,} {kind} of its {has:,}" for kind, (n, has) in needs.items() if n > has)
        return " and ".join(lacking)


SOC_SIZE = Size(3_400, 2_000, 13)
"""About what a board's SoC takes without its engine."""
_DDR3_SIZE = Size(1_500, 1_500, 2)
"""About what it takes more with a DDR3, for the PHY, the eight banks and the start-up."""
_NETWORK_SIZE, _NETWORK_DSPS = Size(9_200, 6_500, 4), 16
"""The same for Ethernet: the MAC, the cipher, the queues, a port of the SDRAM and the firmware."""


@dataclass(frozen=True)
class Chip:
    """What an FPGA has for a SoC, and the width of the SDRAM beside it."""

    name: str
    fpga: str
    luts: int
    block_rams: int
    """Of 18 kbit each."""
    dsps: int
    """Multipliers of 18 by 18 bits."""
    sdram_width: int
    _: KW_ONLY
    sdram_rate: str = "1:1"
    has_ddr3: bool = False
    system_hz: int = CLOCK_HZ
    taken_luts: int = 0
    """Those of another engine, which `luts` leaves out."""
    ethernet: bool = False
    """Whether its SoC is to have the link over Ethernet."""

    @property
    def routable_luts(self) -> int:
        """The most with which a profile is offered. More are tried only on request."""
        chip = self.luts + self.taken_luts
        shares = (share for most, share in _ROUTABLE.items() if chip <= most)
        share = next(shares, min(_ROUTABLE.values())) * (_WHEN_SHARED if self.taken_luts else 1)
        return max(int(chip * share) - self.taken_luts, 0)

    @property
    def shared_luts(self) -> int:
        """`routable_luts`, but at most half of the chip's if another engine needs wires too."""
        most = self.routable_luts
        return min(most, (most + self.taken_luts) // 2) if self.taken_luts else most

    @property
    def port_width(self) -> int:
        """Bits in a word of the SDRAM's controller, which is one burst of the chip."""
        return self.sdram_width * (_DDR3_BURST if self.has_ddr3 else SDRAM_RATES[self.sdram_rate])

    @property
    def word_hz(self) -> int:
        """The most such words that move in a second."""
        transfers = self.system_hz * SDRAM_RATES[self.sdram_rate] * (2 if self.has_ddr3 else 1)
        return transfers * self.sdram_width // self.port_width

    @property
    def extra_size(self) -> Size:
        """What its SoC takes beyond that in the schemes' predictions."""
        extras = {_DDR3_SIZE: self.has_ddr3, _NETWORK_SIZE: self.ethernet}
        return sum((size for size, has in extras.items() if has), Size(0, 0, 0))

    @property
    def extra_dsps(self) -> int:
        return _NETWORK_DSPS * self.ethernet

    @property
    def title(self) -> str:
        return f"{self.name} with Ethernet" if self.ethernet else self.name


@dataclass(frozen=True)
class Board(Chip):
    """One that this project's own SoC is built for."""

    sdram_options: tuple[str, ...]
    """The chips that revisions of the board carry, the usual one first."""
    baudrate: int
    loader: str
    """The board's name for openFPGALoader."""
    _: KW_ONLY
    sdram_rate: str = "1:2"
    port: str = "/dev/ttyUSB0"
    """The usual name of its serial port."""
    has_phy: bool = False
    ip: IPv4Address = USUAL_IP
    """Its address, if it has `ethernet`."""

    @property
    def sdram(self) -> str:
        return self.sdram_options[0]

    def with_sdram(self, name: str | None) -> "Board":
        """The revision that carries the SDRAM of this name, or the board as it is for None."""
        if name is not None and name not in self.sdram_options:
            options = ", ".join(self.sdram_options)
            raise BuildError(f"{self.name} has no SDRAM called {name}: choose from {options}")
        return replace(self, sdram_options=(name,)) if name else self

    def at(self, baudrate: int | None) -> "Board":
        """The board with its serial port at this rate, or as it is for None."""
        if baudrate is not None and baudrate not in BAUDRATES:
            limits = f"{BAUDRATES[0]:,} to {BAUDRATES[-1]:,}"
            raise BuildError(f"the baud rate must be from {limits}, not {baudrate:,}")
        return replace(self, baudrate=baudrate or self.baudrate)

    def with_ethernet(self, wanted: bool, ip: IPv4Address | None = None) -> "Board":
        if wanted and not self.has_phy:
            others = ", ".join(name for name, board in BOARDS.items() if board.has_phy)
            raise BuildError(f"{self.name} has no Ethernet PHY. These boards have one: {others}")
        return replace(self, ethernet=wanted, ip=ip or self.ip)

    def with_sdram_rate(self, rate: str | None) -> "Board":
        if rate is not None and rate not in SDRAM_RATES:
            raise BuildError(f"the SDRAM's rate must be {' or '.join(SDRAM_RATES)}, not {rate}")
        if self.has_ddr3 and rate not in (None, self.sdram_rate):
            raise BuildError(f"the DDR3 of {self.name} has only the rate {self.sdram_rate}")
        return replace(self, sdram_rate=rate or self.sdram_rate)


def check_engine_clock(hz: int) -> int:
    if hz not in ENGINE_CLOCKS:
        raise BuildError(
            "the engine's clock must be from 40 to 80 MHz in steps of 1.25, "
            f"or on to 125 in steps of 2.5, not {hz / 1e6:g}"
        )
    return hz


ECP5_25F, ECP5_45F, ECP5_85F = (24_288, 56, 28), (43_848, 108, 72), (83_640, 208, 156)
"""LUTs, block RAMs and DSPs. A 12F has the die of the 25F, and nextpnr uses all of it."""
_ROUTABLE = {24_288: 0.93, 43_848: 0.85, 83_640: 0.805}  # A large chip lacks wires sooner.
_WHEN_SHARED = 0.9  # Engines that share a chip lie among each other's block RAMs.
_ULX3S_RAMS = ("MT48LC16M16", "AS4C16M16", "AS4C32M16", "IS42S16160", "W9825G6KH6", "M12L2561616A")
_I9_RAMS = ("M12L64322A",)
_I5_RAMS = (*_I9_RAMS, "M12L16161A")  # It has two banks, as does a chip whose BA1 is not wired.

_colorlight = partial(Board, baudrate=1_000_000, port="/dev/ttyACM0", has_phy=True)
_ECPIX5 = Board(
    "ecpix5-85f",
    "LFE5UM5G-85F-8BG554I",
    *ECP5_85F,
    sdram_width=16,
    sdram_options=("MT41K256M16",),
    baudrate=3_000_000,
    loader="ecpix5",
    has_ddr3=True,
    system_hz=75_000_000,
    port="/dev/ttyUSB1",
    has_phy=True,
)

BOARDS = {
    board.name: board
    for board in (
        Board("ulx3s-85f", "LFE5U-85F", *ECP5_85F, 16, _ULX3S_RAMS, 3_000_000, "ulx3s"),
        Board("ulx3s-45f", "LFE5U-45F", *ECP5_45F, 16, _ULX3S_RAMS, 3_000_000, "ulx3s"),
        Board("ulx3s-25f", "LFE5U-25F", *ECP5_25F, 16, _ULX3S_RAMS, 3_000_000, "ulx3s"),
        Board("ulx3s-12f", "LFE5U-12F", *ECP5_25F, 16, _ULX3S_RAMS, 3_000_000, "ulx3s"),
        _colorlight("colorlight-i9", "LFE5U-45F", *ECP5_45F, 32, _I9_RAMS, loader="colorlight-i9"),
        _colorlight("colorlight-i5", "LFE5U-25F", *ECP5_25F, 32, _I5_RAMS, loader="colorlight-i5"),
        _ECPIX5,
    )
}


def find_board(name: str) -> Board:
    if name not in BOARDS:
        raise BuildError(
            f"there is no board called {name}: choose from {', '.join(BOARDS)}. "
            "For any board of litex-boards, use `litepqc build --target NAME`"
        )
    return BOARDS[name]
