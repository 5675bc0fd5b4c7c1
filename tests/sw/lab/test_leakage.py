import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from litepqc.soc.schemes.mceliece.catalogue import CORES
from litepqc.sw.host.cli import main
from litepqc.sw.host.lab import welch
from litepqc.sw.host.lab.traces import Traces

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
    ],
)
def test_a_core_leaks_and_its_control_does_not(leakage, name):
    report = leakage(name, 100)
    assert report["control_max_t"] < report["threshold"] < report["max_t"]


def test_only_the_cycle_that_differs_leaks():
    random = np.random.default_rng(0)
    switches, labels = random.binomial(200, 0.5, (2000, 5000)), random.integers(2, size=2000)
    switches[labels == 0, 4500] += 4
    switches[:, 7] = 3
    found = welch.assess(Traces(switches, labels, np.zeros((2000, 0)), {}))
    assert list(np.flatnonzero(np.abs(found.t) > found.threshold)) == [4500]
    assert found.t[7] == 0
    assert np.abs(found.control).max() < found.threshold


def test_earlier_traces_are_kept_and_a_bad_request_is_refused(tmp_path, capsys):
    (tmp_path / "t.npy").write_text("mine")
    line = f"{TOY} --output {tmp_path} --traces".split()
    assert main(["leakage", "decap", *line, "8"]) == 1
    assert "--force" in capsys.readouterr().err
    assert main(["leakage", "decaps", *line, "8"]) == 1
    assert "did you mean decap?" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["leakage", "decap", *line, "1000001"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
