"""Fits the models' constants to simulation and synthesis, and checks them on other designs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import optimize

from litepqc.cores.mceliece.interface import KEM, OPTIONAL, Operation
from litepqc.cores.mceliece.profiles import BALANCED, FAST, SMALL
from litepqc.soc.fpga.boards import Size
from litepqc.soc.schemes.mceliece.prediction.constants import Constants, Weights
from litepqc.soc.schemes.mceliece.prediction.cycles import Cycles, Timing, predict_cycles
from litepqc.soc.schemes.mceliece.prediction.logic import SOC, parts, predict_size, size_of
from litepqc.soc.schemes.mceliece.prediction.rams import rams
from litepqc.soc.toolchain.cache import Announce
from litepqc.sw.host.schemes.mceliece.specimens import Specimen


def _lanes(goppa: int, fft: int, syndrome: int, locator: int) -> dict[str, Any]:
    counts = {"goppa": goppa, "fft": fft, "syndrome": syndrome, "locator": locator}
    return {f"{unit}_lanes": count for unit, count in counts.items()}


_LEAN = replace(BALANCED, column_buffer=False, shared_rams=True)
FITTED = (
    Specimen("colorlight-i5", "mceliece348864f", SMALL),
    Specimen("colorlight-i9", "mceliece348864f", BALANCED),
    Specimen("ulx3s-85f", "mceliece348864f", FAST),
    Specimen(
        "ulx3s-85f",
        "mceliece460896f",
        replace(_LEAN, panel=32, strip=1024, column_lanes=64, **_lanes(32, 16, 32, 16)),
    ),
    Specimen(
        "ulx3s-85f",
        "mceliece8192128f",
        replace(_LEAN, strip=512, sort_stages=4, benes_lanes=4, **_lanes(16, 8, 16, 8)),
    ),
    Specimen(
        "colorlight-i9",
        "m=11,t=50,n=2048f",
        replace(BALANCED, panel=32, key_buffer=True, sort_stages=8, **_lanes(4, 2, 4, 2)),
    ),
    Specimen(
        "ulx3s-25f",
        "m=9,t=20,n=500f",
        replace(SMALL, panel=8, column_lanes=8, records_on_chip=True, **_lanes(16, 8, 1, 16)),
    ),
    Specimen("ulx3s-45f", "mceliece6960119f", replace(SMALL, **_lanes(2, 2, 4, 2)), OPTIONAL),
    Specimen(
        "colorlight-i5",
        "m=10,t=30,n=900f",
        replace(BALANCED, benes_lanes=1, **_lanes(1, 16, 16, 4)),
        (Operation.ENCAP, Operation.DECAP),
    ),
)
"""Between them they vary every setting, at both widths of the SDRAM's port."""

UNFITTED = (
    ("ulx3s-85f", "mceliece6960119f"),
    ("ulx3s-45f", "mceliece460896f"),
    ("ulx3s-25f", "m=11,t=40,n=1900f"),
    ("colorlight-i9", "mceliece6688128f"),
    ("colorlight-i9", "m=12,t=50,n=2960f"),
    ("colorlight-i5", "m=10,t=38,n=1000f"),
)
"""Boards and sets, whose best profiles check the models."""


@dataclass(frozen=True)
class Check:
    """The predicted and the measured figure of each kind, for a whole SoC."""

    board: str
    params: str
    cycles: tuple[int, int]
    decap_cycles: tuple[int, int]
    luts: tuple[int, int]
    block_rams: tuple[int, int]

    def errors(self) -> list[str]:
        shares = (self.cycles, self.decap_cycles, self.luts)
        surplus = self.block_rams[0] - self.block_rams[1]
        return [*(f"{predicted / real - 1:+.1%}" for predicted, real in shares), f"{surplus:+}"]


def calibrate(progress: Announce) -> Constants:
    sizes = [(specimen, specimen.sizes(progress)) for specimen in FITTED]
    whole = (specimen for specimen in FITTED if set(KEM) <= set(specimen.operations))
    return Constants(
        cycles=_fit_timing([(specimen, specimen.cycles(progress)) for specimen in whole]),
        luts=_fit_weights(sizes, "luts"),
        flip_flops=_fit_weights(sizes, "flip_flops"),
        soc_block_rams=max(found[SOC].block_rams for _, found in sizes),
    )


def check(progress: Announce) -> list[Check]:
    checks: list[Check] = []
    for board, name in UNFITTED:
        specimen = Specimen.best(board, name)
        size, real_size = predict_size(specimen.memory), specimen.whole_size(progress)
        cycles = predict_cycles(specimen.memory, specimen.clock_hz)
        real = specimen.cycles(progress)
        figures = (cycles.keygen, real.keygen), (cycles.decap, real.decap)
        figures += (size.luts, real_size.luts), (size.block_rams, real_size.block_rams)
        checks.append(Check(board, name, *((round(a), round(b)) for a, b in figures)))
    return checks


def _fit_timing(measured: list[tuple[Specimen, Cycles]]) -> Weights:
    def errors(values: list[float]) -> list[float]:
        return [
            predicted / real - 1
            for specimen, cycles in measured
            for predicted, real in zip(
                predict_cycles(specimen.memory, specimen.clock_hz, Timing(*values)),
                cycles,
                strict=True,
            )
        ]

    fitted: Any = optimize.least_squares(errors, Timing(), bounds=(0, np.inf), x_scale=Timing())
    return {name: round(value, 3) for name, value in Timing(*fitted.x.tolist())._asdict().items()}


def _fit_weights(sizes: list[tuple[Specimen, dict[str, Size]]], cell: str) -> dict[str, Weights]:
    """Each core apart, on what its RAMs leave. A large core's error counts more, by its root."""
    samples: dict[str, list[tuple[Weights, int]]] = {}
    for specimen, found in sizes:
        stored = rams(specimen.memory)
        for core, amounts in parts(specimen.memory).items():
            left = getattr(found[core], cell) - getattr(size_of(stored.get(core, [])), cell)
            samples.setdefault(core, []).append((amounts, left))

    weights: dict[str, Weights] = {}
    for core, rows in samples.items():
        amounts = np.array([list(row.values()) for row, _ in rows], dtype=float)
        cells = np.array([left for _, left in rows], dtype=float)
        scale = 1 / np.sqrt(np.maximum(cells, 1))
        fitted, _ = optimize.nnls(amounts * scale[:, None], cells * scale)
        weights[core] = dict(zip(rows[0][0], fitted.round(3).tolist(), strict=True))
    return weights
