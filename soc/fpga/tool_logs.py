"""Follows the logs of yosys and nextpnr as they grow, and tells how far each tool has got."""

import re
from pathlib import Path

SYNTHESIZING, PLACING, ROUTING = "Synthesizing", "Placing", "Routing"
PACKING = "Packing the bitstream"

_PASS = re.compile(r"\d+\.\d+\. Executing ")
_USUAL_PASSES = 55
"""In yosys's script for an ECP5. That for a Gowin has nearly as many."""

_STEP = re.compile(r"iter=(\d+) steplen")
_OVERLAP = re.compile(r"overlap: \w+=([\d.]+)%")
_LAST_OVERLAP = 10
"""The static placer stops once this percentage of the logic overlaps."""
_ROUND = re.compile(r"at iteration #(\d+)(:?)")
_ARCS = re.compile(r"Routing (\d+) arcs")
_ARCS_LEFT = re.compile(r"Info: +(\d+) \|[ \d]+\|[ \d]+\| *(\d+)\|")


def stage(name: str) -> str:
    """One of the four above, with its place among them."""
    stages = [SYNTHESIZING, PLACING, ROUTING, PACKING]
    return f"[{stages.index(name) + 1}/{len(stages)}] {name}"


class _Log:
    """It begins by emptying the file, which may be an earlier build's.

    Attributes:
        left, share: As `Watcher.state` takes them.
    """

    def __init__(self, path: Path) -> None:
        path.write_bytes(b"")
        self.path, self._read = path, 0
        self.left = "reading the design"
        self.share: float | None = None

    def catch_up(self) -> None:
        with self.path.open("rb") as file:
            file.seek(self._read)
            lines, end, _ = file.read().rpartition(b"\n")
        self._read += len(lines + end)
        for line in lines.decode(errors="replace").splitlines():
            self._take(line)

    def _take(self, line: str) -> None:
        raise NotImplementedError


class YosysLog(_Log):
    _passes = 0

    def _take(self, line: str) -> None:
        if _PASS.match(line):
            self._passes = number = self._passes + 1
            total = max(number, _USUAL_PASSES)
            self.left, self.share = f"pass {number} of about {total}", (number - 1) / total


class NextpnrLog(_Log):
    """
    Attributes:
        stage: `PLACING` or `ROUTING`.
        placer_steps: Those that the static placer has taken.
        router_steps: The arcs that have been routed, each as often as it was.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.stage, self.placer_steps, self.router_steps, self._arcs = PLACING, 0, 0, 1

    def _take(self, line: str) -> None:
        if found := _STEP.search(line):
            self.placer_steps = int(found[1])
        elif found := _OVERLAP.search(line):
            overlap = max(float(found[1]), _LAST_OVERLAP)
            self.left = f"overlap {overlap:.0f}%, to fall to {_LAST_OVERLAP}%"
            self.share = (100 - overlap) / (100 - _LAST_OVERLAP)
        elif found := _ROUND.search(line):  # Neither of these loops knows when it will end.
            work = "refining" if found[2] else "spreading"
            self.left, self.share = f"{work}, round {found[1]}", None
        elif found := _ARCS.search(line):
            self.stage, self._arcs = ROUTING, max(int(found[1]), 1)
            self._route(self._arcs)
        elif found := _ARCS_LEFT.match(line):
            self.router_steps = int(found[1])
            self._route(int(found[2]))
        elif "Routing complete" in line:
            self.left, self.share = "writing the results", 1

    def _route(self, arcs: int) -> None:
        self.left, self.share = f"{arcs:,} arcs left", max(1 - arcs / self._arcs, 0)
