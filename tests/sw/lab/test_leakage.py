import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from litepqc.soc.schemes.mceliece.lab import CORES
from litepqc.sw.host.cli import main
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.lab import block_of, welch
from litepqc.sw.host.lab import leakage as library
from tests.sw.lab import own_core

TOY = "--params m=5,t=3,n=29f --profile small"


@pytest.fixture
def leakage(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(name, traces):
        assert main(f"leakage {name} {TOY} --traces {traces} --output out --json".split()) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.filterwarnings("ignore:Precision loss")  # The fixed traces are all alike.
def test_decapsulation_leaks_and_the_files_give_the_same_t(leakage):
    report = leakage("decap", 400)
    assert report["control_max_t"] < report["threshold"] < 20 < report["max_t"]
    assert report["stages"]["syndromes"]["leaking_cycles"] > 0

    traces, labels, inputs, t = (np.load(name) for name in report["files"][:4])
    assert traces.shape == (400, report["cycles"])
    assert [len(np.unique(inputs[labels == label], axis=0)) for label in (0, 1)] == [1, 200]
    noisy = traces[labels == 1].var(axis=0) > 20
    plain = stats.ttest_ind(*(traces[labels == k][:, noisy] for k in (0, 1)), equal_var=False)
    assert noisy.any()
    assert t[noisy] == pytest.approx(plain.statistic, rel=0.01)
    assert Path("out/t.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "name",
    [
        name if name in ("keygen", "fft") else pytest.param(name, marks=pytest.mark.slow)
        for name in ("keygen", *CORES)
        if not name.startswith("masked_")  # tests/cores/masking has those.
    ],
)
def test_a_core_leaks_and_its_control_does_not(leakage, name):
    report = leakage(name, 100)
    assert report["control_max_t"] < report["threshold"] < report["max_t"]


@pytest.mark.parametrize("order", [1, 2])
def test_running_sums_give_the_t_of_all_the_traces_and_only_the_cycle_that_differs_leaks(order):
    random = np.random.default_rng(0)
    fixed, others = (random.binomial(200, 0.5, (1000, 600)) + 20_000 for _ in range(2))
    fixed[:, 450] += 4 if order == 1 else random.choice([-8, 8], 1000)
    fixed[:, 7] = others[:, 7] = 3
    sums = [welch.Sums(fixed[0], x[:300]) + welch.Sums(fixed[0], x[300:]) for x in (fixed, others)]
    t = welch.t_between(*sums, order)
    assert list(np.flatnonzero(np.abs(t) > welch.threshold(600, 1000))) == [450]
    assert t[7] == 0

    samples = [(x - x.mean(axis=0)) ** 2 if order == 2 else x for x in (fixed, others)]
    assert t[8:] == pytest.approx(
        stats.ttest_ind(*(x[:, 8:] for x in samples))[0], rel=0.002, abs=1e-6
    )


def test_two_shares_leak_only_at_the_second_order_unless_their_masks_are_zero():
    def leaks(**options):
        return library.leakage(own_core.adder, 4_000, **options).summary()["leaking_cycles"] > 0

    assert [leaks(), leaks(order=2), leaks(zero_masks=True)] == [False, True, True]


@pytest.mark.parametrize(
    ("name", "words"), [("seldom_wrong", "is 0x0"), ("stopping", "has stopped")]
)
def test_a_wrong_core_is_refused_even_if_only_some_trace_shows_it(name, words):
    with pytest.raises(DeviceError, match=f"wrong in a trace, so no trace is reported: .*{words}"):
        library.leakage(getattr(own_core, name), 2_000)


def test_a_trigger_chooses_the_cycles_even_if_it_follows_an_input_at_once():
    block = replace(own_core.adder, core=own_core.Triggered)
    triggered, whole = (library.leakage(x, 200, zero_masks=True) for x in (block, own_core.adder))
    assert list(triggered.t) == list(whole.t[:2])


def test_a_core_without_a_register_is_not_called_clean():
    block = block_of("packer", "FrodoKEM-976-SHAKE")
    with pytest.raises(InputError, match="no register or RAM port ever switches"):
        library.leakage(block, 8)


def test_a_sweep_gives_runs_and_an_earlier_run_a_table_and_a_curve(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # So that the path is put back.
    shutil.copy(own_core.__file__, "mine.py")
    assert main(f"leakage fft {TOY} --traces 200 --with fft_lanes=1,2 --json".split()) == 0
    one, two = json.loads(capsys.readouterr().out)["runs"]
    assert (two["settings"], two["files"]) == ({"fft_lanes": 2}, [])
    assert one["cycles"] > two["cycles"]

    Path("before.json").write_text(json.dumps(one))
    line = "leakage mine.py:adder --traces 200 --against before.json --output out --no-traces"
    assert main(line.split()) == 0
    assert f"leaking_cycles {one['leaking_cycles']} 0 -100%" in " ".join(
        capsys.readouterr().out.split()
    )
    assert {path.name for path in Path("out").iterdir()} == {"t.npy", "t.png", "t.svg"}
    assert "<!-- before -->" in Path("out/t.svg").read_text()


def test_earlier_traces_are_kept_and_a_bad_request_is_refused(tmp_path, capsys):
    (tmp_path / "t.npy").write_text("mine")
    line = f"{TOY} --output {tmp_path} --traces".split()
    assert main(["leakage", "decap", *line, "8"]) == 1
    assert "--force" in capsys.readouterr().err
    assert main(["leakage", "decaps", *line, "8"]) == 1
    assert "did you mean decap?" in capsys.readouterr().err
    assert main(["leakage", "decap", "--zero-masks", "--force", *line, "8"]) == 1
    assert "has no masks" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["leakage", "decap", *line, "1000001"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
