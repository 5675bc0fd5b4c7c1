"""What each ball of the FPGA is wired to, from the boards' own files and not from litex-boards.

The ULX3S's are from doc/constraints/ulx3s_v20.lpf in emard/ulx3s. The Colorlight i5's are from the
README and the examples of wuxx/Colorlight-FPGA-Projects.
"""

from dataclasses import dataclass

OSCILLATOR_HZ = 25_000_000
VCC, GND = "VCC", "GND"


@dataclass(frozen=True)
class Wiring:
    """Balls are separated by spaces, with a bus's lowest line first."""

    oscillator: str
    button: str
    pressed: int
    """The button's level while it is pressed."""
    rx: str
    tx: str
    led: str
    lit: int
    """The level that lights the LED."""
    chip: str
    """The SDRAM's name in sdram.h."""
    sdram: dict[str, str]
    """The balls of its inputs. A line that the board ties off is VCC or GND."""
    dq: str
    others: str = ""
    """Balls that the SoC may use, and that the simulated board leaves open."""


ESP32_ENABLE, ESP32_GPIO0 = "F1", "L2"  # From v3.1.6 on, they are GPIO0 and GPIO22.

ULX3S = Wiring(
    oscillator="G2",
    button="R1",
    pressed=1,
    rx="M1",
    tx="L4",
    led="B2",
    lit=1,
    chip="MT48LC16M16A2",
    sdram={
        "clk": "F19",
        "cke": "F20",
        "cs_n": "P20",
        "ras_n": "R20",
        "cas_n": "T19",
        "we_n": "T20",
        "ba": "P19 N20",
        "a": "M20 M19 L20 L19 K20 K19 K18 J20 J19 H20 N19 G20 G19",
        "dqm": "U19 E20",
    },
    dq="J16 L18 M18 N18 P18 T18 T17 U20 E19 D20 D19 C20 E18 F18 J18 J17",
    others=f"{ESP32_ENABLE} {ESP32_GPIO0}",
)

COLORLIGHT_I5 = Wiring(
    oscillator="P3",
    button="K18",  # It goes only to the module's edge connector, for a switch to ground.
    pressed=0,
    rx="H18",
    tx="J17",
    led="U16",
    lit=0,
    chip="M12L64322A",
    sdram={
        "clk": "B9",
        "cke": VCC,
        "cs_n": GND,
        "ras_n": "B10",
        "cas_n": "A9",
        "we_n": "A10",
        "ba": "B11 C8",
        "a": "B13 C14 A16 A17 B16 B15 A14 A13 A12 A11 B12",
        "dqm": f"{GND} {GND} {GND} {GND}",
    },
    dq="B6 A5 A6 A7 C7 B8 B5 A8 D8 D7 E8 D6 C6 D5 E7 C5 "
    "C10 D9 E11 D11 C11 D12 E9 C12 E14 C15 E13 D15 E12 B17 D14 D13",
)
