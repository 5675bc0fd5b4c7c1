"""Measures one board's SoC, for the models to be held against. Every measurement is cached."""

import json
from collections.abc import Callable
from dataclasses import astuple, dataclass
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, Self

from litepqc.cores.build import Build
from litepqc.cores.mceliece.interface import KEM, MemoryMap, Operation
from litepqc.cores.mceliece.params import SEED_BYTES, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga import area, bitstream, ecp5
from litepqc.soc.fpga.boards import BOARDS, Size
from litepqc.soc.fpga.routed import known_clock
from litepqc.soc.schemes.mceliece.fit import CORES, best_profile
from litepqc.soc.schemes.mceliece.prediction.cycles import Cycles
from litepqc.soc.schemes.mceliece.prediction.logic import SOC
from litepqc.soc.toolchain.cache import Announce, cached, package_folder
from litepqc.sw.host.bench.probe import simulate
from litepqc.sw.host.progress import Progress
from litepqc.sw.host.schemes.mceliece import parameter_sets

_AROUND_THE_ENGINE = {
    "litepqc.soc": ("peripherals/*.py", "own_soc.py", "fpga/board_soc.py"),
    "litepqc.sw": ("firmware/**/*.[chS]",),
}


@dataclass(frozen=True)
class Specimen:
    board: str
    name: str
    profile: Profile
    operations: tuple[Operation, ...] = KEM

    @classmethod
    def best(cls, board: str, name: str) -> Self:
        return cls(
            board, name, best_profile(BOARDS[board], parameter_sets.parameter_set(name).code)
        )

    @property
    def params(self) -> ParameterSet:
        return parameter_sets.parameter_set(self.name)

    @property
    def memory(self) -> MemoryMap:
        width = BOARDS[self.board].port_width
        return memory_map(self.params.code, self.profile, width, self.operations)

    @property
    def clock_hz(self) -> int:
        return known_clock(BOARDS[self.board], self.memory)

    def sizes(self, progress: Announce) -> dict[str, Size]:
        """Those of the cores, by their paths, and that of the `SOC` around them."""
        progress(f"Synthesizing {self}")
        titled = area.core_sizes(self.memory)
        cores = {path: titled[title] for path, title in CORES.items() if title in titled}
        return cores | {SOC: self._synthesized(with_engine=False)}

    def whole_size(self, progress: Announce) -> Size:
        progress(f"Synthesizing {self}")
        return self._synthesized(with_engine=True)

    def cycles(self, progress: Announce) -> Cycles:
        progress(f"Simulating {self}")
        return Cycles(*self._measured(["cycles", self.clock_hz], self._simulate))

    def __str__(self) -> str:
        return f"{self.name} on {self.board}"

    def _synthesized(self, *, with_engine: bool) -> Size:
        def synthesize() -> tuple[int, ...]:
            with TemporaryDirectory() as folder:
                size = bitstream.synthesize(
                    BOARDS[self.board],
                    [Build(self.params, self.profile, self.operations)],
                    Path(folder),
                    with_engine=with_engine,
                )
            return astuple(size)

        return Size(*self._measured([with_engine, ecp5.version("yosys")], synthesize))

    def _simulate(self) -> Cycles:
        params, random = self.params, Random(0)
        with simulate(
            params, self.profile, self.board, Progress(), clock_hz=self.clock_hz
        ) as probe:
            pairs = (probe.keygen_in_place(params, random.randbytes(SEED_BYTES)) for _ in count())
            keys = next(pair for pair in pairs if pair.attempts == 1)
            sent = probe.encap_in_place(params, random)
            received = probe.decap(keys.secret_key, sent.ciphertext, params)
        return Cycles(keys.cycles, sent.cycles, received.load_cycles, received.cycles)

    def _measured(self, key: list[object], measure: Callable[[], tuple[Any, ...]]) -> list[Any]:
        def build(folder: Path) -> None:
            (folder / "figures.json").write_text(json.dumps(measure()))

        sources = [
            path
            for package, patterns in _AROUND_THE_ENGINE.items()
            for pattern in patterns
            for path in sorted(package_folder(package).glob(pattern))
        ]
        folder = cached(
            "specimen", [*key, self.board, engine_verilog(self.memory), *sources], build
        )
        return json.loads((folder / "figures.json").read_text())
