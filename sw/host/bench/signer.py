"""The benchmark of a signer, with a message of one byte."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from litepqc.cores.scheme import SignerSet
from litepqc.soc.fpga.boards import Board
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.run import BITS_PER_BYTE, TITLES, Measurement, Run
from litepqc.sw.host.known_answers.signatures import MESSAGE, answer, known_keys, sign_once
from litepqc.sw.host.schemes import signer_of
from litepqc.sw.host.tables import text_table

STEPS = "keygen", "load", "sign", "check", "verify"


@dataclass(frozen=True)
class SignerMeasurement(Measurement):
    """`operations` are whole commands, so that of `sign` has the check as one of its stages."""

    cycles: dict[str, int]
    link_bytes: dict[str, int]

    def fields(self, board: Board | None, designs: Sequence[Design]) -> dict[str, object]:
        ratios = self._ratios(designs[0]) if designs else {}
        return {**asdict(self), "times": board and self._times(board), "ratios": ratios}

    def tables(self, board: Board | None) -> list[str]:
        cycles = [(TITLES[name], count) for name, count in self.cycles.items()]
        return [
            text_table(("Operation", "cycles"), cycles, "The message has one byte."),
            *(self.operations[name].table(TITLES[name]) for name in ("sign", "verify")),
            *([self._time_table(board)] if board else []),
        ]

    def ratio_table(self, board: Board | None, designs: Sequence[Design]) -> str:
        design = designs[0]
        rows = [(TITLES[name], *each.values()) for name, each in self._ratios(design).items()]
        note = (
            f"Above 1, ours is the smaller. Our time is at {self.clock}, and {design.name}'s at "
            f"{design.mhz} MHz. {design.caveat}"
        )
        return text_table((f"{design.name}'s over ours", "cycles", "time"), rows, note)

    def _time_table(self, board: Board) -> str:
        rows = [
            (TITLES[name], 1e3 * wait["seconds"], 1e3 * wait["seconds_with_link"])
            for name, wait in self._times(board).items()
        ]
        note = (
            "Signing includes loading the key and the check. The whole adds the link at "
            f"{board.baudrate:,} baud."
        )
        return text_table((f"Time at {self.clock}", "ms", "whole ms"), rows, note)

    def _times(self, board: Board) -> dict[str, dict[str, float]]:
        times: dict[str, dict[str, float]] = {}
        for name, whole in self.operations.items():
            seconds = (whole.cycles + self.cycles["load"] * (name == "sign")) / self.clock_hz
            link = self.link_bytes[name] * BITS_PER_BYTE / board.baudrate
            times[name] = {"seconds": seconds, "seconds_with_link": seconds + link}
        return times

    def _ratios(self, design: Design) -> dict[str, dict[str, float]]:
        clocks = self.clock_hz / (1e6 * design.mhz) if design.mhz else 1
        ratios = {name: theirs / self.cycles[name] for name, theirs in design.cycles.items()}
        return {name: {"cycles": ratio, "time": ratio * clocks} for name, ratio in ratios.items()}


class SignerRun(Run[SignerSet]):
    def measure(self, *, with_link: bool) -> SignerMeasurement:
        """A key's first signature is timed."""
        probe, params, link_bytes = self._probe, self._params, dict[str, int]()

        def note(name: str, cycles: int) -> None:
            self._note(name, cycles)
            link_bytes[name] = probe.carried - sum(link_bytes.values())

        keys = known_keys(probe, params)
        note("keygen", keys.cycles)
        signed = sign_once(probe, params, keys.secret_key)
        note("sign", signed.cycles + signed.check_cycles)
        found = probe.verify(keys.public_key, MESSAGE, signed.signature, params)
        note("verify", found.cycles)

        forged = probe.verify(keys.public_key, b"", signed.signature, params)
        self._check("a round trip", found.valid, True)
        self._check("the refusal of another message", forged.valid, False)
        if digests := signer_of(params).published.get(params.name):
            self._check("the published known answer", answer(probe, params, keys).digests, digests)
        counts = keys.cycles, signed.load_cycles, signed.cycles, signed.check_cycles, found.cycles
        cycles = dict[str, int](zip(STEPS, counts, strict=True))
        return SignerMeasurement(cycles, link_bytes, **self._shared(*link_bytes))
