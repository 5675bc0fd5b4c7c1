"""The benchmark's own arithmetic and checks. No test here holds the design to a speed."""

import json
from dataclasses import replace

import pytest

from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import Operation
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.soc.fpga.boards import BOARDS, Size
from litepqc.soc.fpga.engine_alone import Routed
from litepqc.soc.peripherals.noise import SAMPLE_CYCLES
from litepqc.soc.schemes.mceliece.blocks import keys, ordering
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.measurement import KeyCost, Measurement, Overhead
from litepqc.sw.host.bench.probe import Probe, simulate
from litepqc.sw.host.bench.report import BlockFigures, Report
from litepqc.sw.host.bench.trace import Breakdown, Share, Trace
from litepqc.sw.host.cli import main
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.progress import Progress
from litepqc.sw.host.schemes import find_set
from litepqc.sw.host.schemes.mceliece import blocks, software
from litepqc.sw.host.schemes.mceliece.baselines import FFormDesign, suited
from litepqc.sw.host.schemes.mceliece.bench import McElieceRun
from litepqc.sw.host.schemes.mceliece.retries import success_probability
from litepqc.sw.host.schemes.xmss.bench import PUBLISHED
from tests import toys
from tests.sw.lines import toy_set

PLAIN, F = PARAMETER_SETS["mceliece348864"], PARAMETER_SETS["mceliece348864f"]
SORT, REPLAY, BITS = (s.value for s in (Activity.SORT, Activity.REPLAY, Activity.CONTROL_BITS))
TRACE = Trace.parse(f"1 0:0 2:{SORT} 10:{BITS} 20:{BITS | REPLAY} 30:{SORT} 40", MCELIECE)
CYCLES = {"keygen": 1000, "encap": 50, "load": 80, "decap": 20}
MEASURED = Measurement(
    CYCLES,
    {name: Breakdown(cycles, {"other": Share(cycles, cycles)}) for name, cycles in CYCLES.items()},
    KeyCost(1000, [300, 500], 0.25),
    {},
    {
        "keygen": Overhead(300_000, 300, 500),
        "encap": Overhead(3000, 9, 0),
        "decap": Overhead(30, 0, 9),
    },
    checks=["something"],
)


def test_each_cycle_is_charged_to_one_stage():
    assert TRACE.operation is Operation.KEYGEN
    found = TRACE.breakdown()
    assert found.stages == {
        "sort": Share(18, 18),
        "replay": Share(10, 10),
        "control_bits": Share(10, 20),
        "other": Share(2, 2),
    }


def test_a_timeline_gives_the_busy_part_of_each_slice():
    assert TRACE.timeline(2) == {"sort": [0.4, 0.5], "replay": [0, 0.5], "control_bits": [0.5, 0.5]}
    assert TRACE.starts(Activity.SORT) == [2, 30]


def test_the_chance_of_success_is_the_standards():
    assert success_probability(PLAIN) == pytest.approx(0.288, abs=0.001)
    assert success_probability(F) == pytest.approx(0.998, abs=0.001)  # Sort keys may collide.


def test_mean_and_percentile_follow_the_geometric_distribution():
    assert MEASURED.keys.mean == 1000 + 3 * 400
    assert 0.75**17 < 0.01 < 0.75**16
    assert MEASURED.keys.percentile_99 == 1000 + 16 * 400


def test_a_whole_kem_meets_our_mean_key_and_our_key_loading():
    theirs = Design("x", "", "", {"keygen": 4400, "encap": 25, "decap": 300}, mhz=100)
    found = MEASURED.compare(theirs, on_board=True)
    assert found.cycles == {"keygen": 2, "encap": 0.5, "decap": 3}
    assert found.time == pytest.approx({"keygen": 1, "encap": 0.25, "decap": 1.5})
    assert MEASURED.compare(theirs, on_board=False).time == {}
    raw = MEASURED.compare(replace(theirs, whole=False), on_board=False)
    assert raw.cycles == {"keygen": 4.4, "encap": 0.5, "decap": 15}
    only_f = MEASURED.compare(suited(FFormDesign(**vars(theirs)), PLAIN), on_board=False)
    assert "keygen" not in only_f.cycles
    assert "theirs is the plain set" in MEASURED.compare(suited(theirs, F), on_board=False).caveat


def test_a_user_also_waits_for_randomness_and_the_serial_line():
    wait = MEASURED.waits(BOARDS["ulx3s-85f"])["keygen"]
    assert (wait.seconds, wait.seconds_with_link) == pytest.approx((50e-6, 1 + 60e-6))


def test_the_text_and_the_json_have_every_section():
    area = {"One": Size(1000, 20, 3), "Two": Size(234, 5, 1)}
    routed, alone = Routed(1200, 30, 4, 61.25), [BlockFigures("A block", 7, 1, 9, 2)]
    board, profile = BOARDS["ulx3s-85f"], toys.PROFILES["wide"]
    report = Report(F, profile, board, MEASURED, [], area, routed, alone)
    lines = [" ".join(line.split()) for line in report.text().splitlines()]
    assert {"Total 1,234 25 4", "A block 7 1 9 2", "Key generation, mean per key 2,200"} < {*lines}
    assert "The engine in its wrapper 1,200 30 4 61.2" in lines
    fields = json.loads(json.dumps(report.fields()))
    assert (fields["area"]["Two"]["luts"], fields["routed"]["mhz"]) == (234, 61.25)


def test_a_signer_is_compared_by_its_steps_but_waits_for_loading_and_the_check():
    cycles = {"keygen": 1000, "load": 10, "sign": 100, "check": 390, "verify": 50}
    overheads = dict.fromkeys(["keygen", "sign", "verify"], Overhead(300_000, 0, 0))
    measured = Measurement(cycles, {}, KeyCost(1000, [], 1), {}, overheads, [])
    params, board = find_set("XMSS-SHA2_10_256"), BOARDS["ulx3s-85f"]
    report = Report(params, toys.PROFILES["wide"], board, measured, PUBLISHED[:1], None, None, None)
    fields = report.fields()
    assert fields["ratios"]["sign"] == pytest.approx({"cycles": 9260, "time": 9260 * 50 / 93.1})
    assert fields["times"]["sign"]["seconds_with_link"] == pytest.approx(1 + 10e-6)
    assert "Wang: cycles 320,000 9,260 10,820" in " ".join(report.text().split())


def test_a_signers_steps_are_timed_and_checked(capfd):
    assert main(["bench", "--params", "XMSSMT-SHA2_4/2_256", "--profile", "small", "--json"]) == 0
    found = json.loads(capfd.readouterr().out)
    cycles, operations = found["cycles"], found["operations"]
    assert operations["sign"]["cycles"] == cycles["sign"] + cycles["check"]
    assert found["checks"] == ["a round trip", "the refusal of another message"]
    assert found["link_bytes"]["verify"] > 4449  # The signature has so many bytes.


def test_a_block_is_checked_as_it_is_timed():
    assert blocks.cycles(keys.gf2_systemizer(20, 50, 4, 16)) > 20 * 50 / 4
    block = ordering.sorter(5, 2)
    with pytest.raises(DeviceError, match="Sorter gives a wrong result"):
        blocks.cycles(replace(block, model=lambda given: {"o": block.model(given)["o"][::-1]}))


def test_the_stages_of_a_real_run_add_up_to_the_engines_counter(capfd, monkeypatch):
    monkeypatch.setattr(software, "designs", lambda params: [])
    assert main(["bench", "--params", F.name, "--json"]) == 0
    found = json.loads(capfd.readouterr().out)
    assert found["checks"][0] == f"the published known answer of {F.name}"
    for operation in found["operations"].values():
        stages = operation["stages"]
        assert sum(stage["charged"] for stage in stages.values()) == operation["cycles"]
        assert stages["other"]["charged"] < operation["cycles"] / 2
    assert {"sort", "replay", "control_bits"} < found["timeline"].keys()
    assert "Chen et al., high speed" in [ratio["design"] for ratio in found["ratios"]]


def test_a_boards_unseeded_calls_are_timed_and_do_not_wait_for_noise():
    params = toy_set("f")
    with simulate(params, toys.PROFILES["narrow"], "ulx3s-25f", Progress()) as probe:
        overheads = McElieceRun(probe, params).measure(with_link=True).overheads
    for name in ("keygen", "encap"):
        assert 0 < overheads[name].random_cycles < 32 * 8 * SAMPLE_CYCLES  # The time of 32 bytes.
    assert overheads["decap"].random_cycles == 0 < overheads["decap"].closing_cycles


def test_a_wrong_result_gives_no_figures(capfd, monkeypatch):
    decap = Probe.decap
    monkeypatch.setattr(Probe, "decap", lambda *a: replace(decap(*a), shared_secret=bytes(32)))
    assert main(["bench", "--params", F.name]) == 1
    output, errors = capfd.readouterr()
    assert output == ""
    assert "fails the check of round trips" in errors
