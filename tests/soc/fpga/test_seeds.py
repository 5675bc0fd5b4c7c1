import signal
from pathlib import Path

import pytest

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import ecp5, nextpnr, preparation, seeds
from litepqc.soc.fpga.passes import floorplan
from litepqc.soc.toolchain import capacity
from tests.soc.fpga import netlists
from tests.soc.fpga.pretend import routed, runs

CRASH = routed(first="sys.exit('no route')")
HANG = "time.sleep(600)"
AFTER_THREE = "while len(open('nextpnr.runs').readlines()) < 3: time.sleep(0.01)\n"


@pytest.fixture
def route(pretend, tmp_path, monkeypatch):
    def route(outcomes, at_once=3):
        monkeypatch.setattr(capacity, "at_once", lambda _: at_once)
        (tmp_path / "top.json").write_text(netlists.WITH_AN_S_BOX)
        pretend.nextpnr(outcomes)
        task = ecp5.task(tmp_path, "top", "LFE5U-25F", ["--sdf", "delays.sdf"])
        return seeds.route(task, [*outcomes], lambda _, made: made.reaches(40), advice="Go slower")

    return route


def all_have_ended(folder):
    return not any(Path("/proc", pid).exists() for *_, pid in runs(folder, "nextpnr"))


def router_at(steps):
    return f"Info: Routing 900 arcs.\nInfo: {steps} | 1 2 | 3 4 | 77| 0.5 5.7|\n"


@pytest.mark.parametrize("at_once", [1, 2, 6])
def test_the_fastest_seed_that_meets_every_clock_is_kept(route, tmp_path, at_once):
    too_slow, fastest = routed(90, sys_mhz=49), routed(80, log="the best")
    best = route({1: CRASH, 2: routed(70), 3: too_slow, 4: fastest, 5: routed(80)}, at_once)
    assert (best.seed, best.mhz) == (4, 80)
    assert [trial.mhz for trial in best.trials] == [None, 70, None, 80, 80]
    assert "seed 4" in (tmp_path / "top.config").read_text()
    assert (tmp_path / nextpnr.LOG).read_text() == "the best"
    assert [path.name for path in (tmp_path / seeds.FOLDER).glob("*/*")] == [nextpnr.LOG] * 5


def test_seeds_run_together(route):
    assert route(dict.fromkeys((1, 2, 3), routed(first=AFTER_THREE))).seed == 1


def test_no_more_run_together_than_there_is_room_for(route):
    alone = "os.mkdir('busy'); time.sleep(0.3); os.rmdir('busy')"
    best = route(dict.fromkeys((1, 2), routed(first=alone)), at_once=1)
    assert not any(trial.failure for trial in best.trials)


def test_a_copy_of_the_netlist_is_prepared_once(route, tmp_path, monkeypatch):
    calls = []
    passes = [floorplan.place, lambda netlist: calls.append(netlist.fpga)]
    monkeypatch.setitem(preparation.PASSES, nextpnr.ECP5, passes)
    route(dict.fromkeys((1, 2), routed(first="assert 'BEL' in open(option('--json')).read()")))
    assert calls == ["LFE5U-25F"]
    assert (tmp_path / "top.json").read_text() == netlists.WITH_AN_S_BOX


def test_if_all_fail_each_says_why(route, tmp_path):
    with pytest.raises(BuildError) as failure:
        route({7: CRASH, 8: routed(sys_mhz=49)})
    assert str(failure.value).splitlines() == [
        "none of the 2 seeds gave a bitstream:",
        "  seed 7: Placing and routing for the LFE5U-25F failed with status 1:",
        "no route",
        "  seed 8: the design misses timing: it reaches 49.00 MHz of 50",
        "Other seeds may do better: use --placer-seed 9. "
        f"The logs are in {tmp_path / seeds.FOLDER}. Go slower",
    ]


def test_a_crash_of_the_only_seed_gets_no_advice_on_timing(route):
    with pytest.raises(BuildError, match=r"^Placing and routing .*\nno route$"):
        route({1: CRASH})


def test_a_design_that_overfills_the_chip_ends_every_seed(route, tmp_path):
    full = routed(log="Info: MULT18X18D:    32/   28   114%", first="sys.exit(1)")
    with pytest.raises(BuildError, match=r"^the design does not .* needs 32 MULT18X18D of its 28"):
        route({1: full, 2: routed(first=HANG)})
    assert all_have_ended(tmp_path)


def test_an_interruption_ends_every_seed(route, tmp_path):
    interrupt = f"{AFTER_THREE}os.kill(os.getppid(), {signal.SIGINT}); {HANG}"
    with pytest.raises(KeyboardInterrupt):
        route({1: routed(first=HANG), 2: routed(first=interrupt), 3: routed(first=HANG), 4: CRASH})
    assert len(runs(tmp_path, "nextpnr")) == 3
    assert all_have_ended(tmp_path)


def test_a_router_that_never_finishes_does_not_hold_up_a_good_seed(route, tmp_path):
    slow = routed(75, log=router_at(3000), first="time.sleep(1.5)")
    best = route(
        {1: routed(log=router_at(1000)), 2: slow, 3: routed(log=router_at(9001), first=HANG)}
    )
    assert best.seed == 2
    assert "stopped with 77 arcs left" in best.trials[2].failure
    assert all_have_ended(tmp_path)


@pytest.mark.parametrize(("steps", "tried"), [(700, ["static"]), (4000, ["static", "usual"])])
def test_a_placer_that_never_settles_gives_way(route, tmp_path, steps, tried):
    (tmp_path / nextpnr.LOG).write_text("Info: iter=1200 steplen=1 in an earlier build\n")
    wait = f"time.sleep({600 if steps > 1000 else 1.5} * (placer == 'static'))"
    route({1: routed(log=f"Info: iter={steps} steplen=1.062516\n", first=wait)})
    assert [placer for _, placer, _ in runs(tmp_path, "nextpnr")] == tried
