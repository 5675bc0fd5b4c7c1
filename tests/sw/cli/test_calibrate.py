"""The fitting and the command. Made-up measurements stand in for an hour of the tools."""

import json

import pytest

from litepqc.soc.fpga.boards import Size
from litepqc.soc.schemes.mceliece.prediction import constants
from litepqc.soc.schemes.mceliece.prediction.cycles import Timing, predict_cycles
from litepqc.soc.schemes.mceliece.prediction.logic import parts, size_of
from litepqc.soc.schemes.mceliece.prediction.rams import rams
from litepqc.sw.host.cli import main
from litepqc.sw.host.schemes.mceliece.calibration import FITTED
from litepqc.sw.host.schemes.mceliece.specimens import Specimen

TIMING = Timing(1.25, 11, 5, 300, 150, 70, 40)


def weighed(amounts, weights):
    return sum(count * weights[kind] for kind, count in amounts.items())


def test_it_finds_the_constants_behind_its_measurements(tmp_path, monkeypatch):
    before = constants.constants()

    def sizes(specimen, _):
        """Twice the logic of today's."""
        found = {}
        for core, amounts in parts(specimen.memory).items():
            stored = size_of(rams(specimen.memory).get(core, []))
            luts, flip_flops = (
                getattr(stored, cell) + round(2 * weighed(amounts, before[cell][core]))
                for cell in ("luts", "flip_flops")
            )
            found[core] = Size(luts, flip_flops, 17)
        return found

    monkeypatch.setattr(Specimen, "sizes", sizes)
    monkeypatch.setattr(
        Specimen, "cycles", lambda each, _: predict_cycles(each.memory, each.clock_hz, TIMING)
    )
    monkeypatch.setattr(constants, "FILE", tmp_path / "constants.json")
    assert main(["calibrate"]) == 0

    fitted = json.loads(constants.FILE.read_text())
    assert fitted["cycles"] == pytest.approx(TIMING._asdict(), rel=0.01)
    assert fitted["soc_block_rams"] == 17
    for specimen in FITTED:
        for core, amounts in parts(specimen.memory).items():
            for cell in ("luts", "flip_flops"):
                now, then = (weighed(amounts, each[cell][core]) for each in (fitted, before))
                assert now == pytest.approx(2 * then, rel=0.01, abs=2)
