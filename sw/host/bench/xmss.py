"""The benchmark of XMSS, whose cycles depend on neither the key nor the text of a message."""

from dataclasses import asdict, dataclass

from litepqc.cores.xmss.interface import Operation
from litepqc.cores.xmss.params import ParameterSet
from litepqc.soc.fpga.boards import CLOCK_HZ, Board
from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.bench.report import BITS_PER_BYTE, Extras, heading, stages_table
from litepqc.sw.host.bench.trace import Breakdown
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.schemes import AnyProfile, AnySet
from litepqc.sw.host.schemes.xmss import kat
from litepqc.sw.host.schemes.xmss.known_answer import sign_once
from litepqc.sw.host.tables import text_table

TITLES = {
    "keygen": "Key generation",
    "load": "Key loading",
    "sign": "Signing",
    "check": "The check of a fresh signature",
    "verify": "Verification",
}
_WANG_HZ = 93.1e6
WANG = {
    "XMSS-SHA2_10_256": {"keygen": 320_000_000, "sign": 926_000, "verify": 541_000},
    "XMSS-SHA2_16_256": {"keygen": 21_000_000_000, "sign": 990_000, "verify": 560_000},
}
"""The published cycles of the fastest design in Wang's dissertation, on a Cyclone V."""


@dataclass(frozen=True)
class Measurement:
    """`operations` are whole commands, so that of `sign` has the check as one of its stages."""

    cycles: dict[str, int]
    operations: dict[str, Breakdown]
    link_bytes: dict[str, int]
    checks: list[str]
    clock_hz: int


def measure(probe: Probe, params: ParameterSet) -> Measurement:
    """The first signature is timed, which for XMSS^MT needs no new tree."""
    link_bytes: dict[str, int] = {}
    operations: dict[str, Breakdown] = {}

    def note(name: str, operation: Operation, cycles: int) -> None:
        operations[name] = probe.trace(operation, cycles).breakdown()
        link_bytes[name] = probe.carried - sum(link_bytes.values())

    keys = probe.keygen(params, kat.SEED)
    note("keygen", Operation.KEYGEN, keys.cycles)
    signed = sign_once(probe, keys.secret_key, 0)
    note("sign", Operation.SIGN, signed.cycles + signed.check_cycles)
    found = probe.verify(keys.public_key, kat.MESSAGE, signed.signature, params)
    note("verify", Operation.VERIFY, found.cycles)

    forged = probe.verify(keys.public_key, b"", signed.signature, params)
    checks = {"a round trip": found.valid, "the refusal of another message": not forged}
    if published := kat.PUBLISHED.get(params.name):
        signature = sign_once(probe, keys.secret_key, kat.index(params)).signature
        checks["the published known answer"] = kat.digests(keys.public_key, signature) == published
    for what, passed in checks.items():
        if not passed:
            raise DeviceError(f"the hardware fails the check of {what}, so no figure is reported")
    counts = keys.cycles, signed.load_cycles, signed.cycles, signed.check_cycles, found.cycles
    cycles = dict(zip(TITLES, counts, strict=True))
    return Measurement(cycles, operations, link_bytes, [*checks], probe.info.clock_hz or CLOCK_HZ)


@dataclass(frozen=True)
class Report:
    params: AnySet
    profile: AnyProfile
    board: Board | None
    measured: Measurement
    extras: Extras

    def fields(self) -> dict[str, object]:
        return {
            "params": self.params.name,
            "profile": self.profile.name,
            "board": self.board and self.board.name,
            **asdict(self.measured),
            "times": self.board and self._times(self.board),
            "ratios": self._ratios(),
            **self.extras.fields(),
        }

    def text(self) -> str:
        measured, clock = self.measured, f"{self.measured.clock_hz / 1e6:g} MHz"
        cycles = [(TITLES[name], count) for name, count in measured.cycles.items()]
        sections = [
            heading(self.params, self.profile, self.board, measured.checks),
            text_table(("Operation", "cycles"), cycles, "The message has one byte."),
            *(stages_table(TITLES[name], measured.operations[name]) for name in ("sign", "verify")),
        ]
        if self.board:
            rows = [
                (TITLES[name], 1e3 * wait["seconds"], 1e3 * wait["seconds_with_link"])
                for name, wait in self._times(self.board).items()
            ]
            note = (
                "Signing includes loading the key and the check. The whole adds the link at "
                f"{self.board.baudrate:,} baud."
            )
            sections.append(text_table((f"Time at {clock}", "ms", "whole ms"), rows, note))
        sections += self.extras.sections()
        if ratios := self._ratios():
            rows = [(TITLES[name], *each.values()) for name, each in ratios.items()]
            note = (
                f"Above 1, ours is the smaller. Our time is at {clock}, and Wang's at 93.1 MHz. "
                "Wang's signing is a mean, and keeps no whole tree."
            )
            sections.append(text_table(("Wang's over ours", "cycles", "time"), rows, note))
        return "\n\n".join(sections)

    def _times(self, board: Board) -> dict[str, dict[str, float]]:
        measured, times = self.measured, dict[str, dict[str, float]]()
        for name, whole in measured.operations.items():
            cycles = whole.cycles + (measured.cycles["load"] if name == "sign" else 0)
            seconds, link = cycles / measured.clock_hz, measured.link_bytes[name] * BITS_PER_BYTE
            times[name] = {"seconds": seconds, "seconds_with_link": seconds + link / board.baudrate}
        return times

    def _ratios(self) -> dict[str, dict[str, float]]:
        ours, clocks = self.measured.cycles, self.measured.clock_hz / _WANG_HZ
        return {
            name: {"cycles": theirs / ours[name], "time": theirs / ours[name] * clocks}
            for name, theirs in WANG.get(self.params.name, {}).items()
        }
