"""`check` and `core`, on a user's own core."""

import enum
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from amaranth import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Buffer
from litepqc.cores.mceliece.ordering.sort import Sorter
from litepqc.sw.host.cli import main
from litepqc.sw.host.lab import Block, Partial, block_of, check
from tests.sw.lab import own_core
from tests.sw.lab.own_core import adder, with_fault

pytestmark = pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")


@pytest.mark.parametrize(
    ("fault", "words", "trials"),
    [
        (None, None, 25),
        ("no stalls", "`o` changed or withdrew a word", None),
        ("waits for ready", "the core has stopped", 2),
        ("a zero mask", "of `o` is", None),
        ("second use", "word 0 of `o` is", 3),
        ("surplus", "`o` offers more words than are due", 1),
        ("stops", "moved no word for 20 cycles: `o` gives none of 2 more. If it is only slow", 1),
    ],
)
def test_each_kind_of_fault_is_found_in_the_same_way_by_both_simulators(fault, words, trials):
    found, again = (
        check(with_fault(fault), trials=25, simulator=x) for x in ("amaranth", "verilator")
    )
    assert found == replace(again, simulator="amaranth")
    assert found.passed if fault is None else words in found.failure.fault
    assert trials in (None, found.trials)


def test_a_rare_case_finds_what_few_usual_trials_do_not():
    block, rare = with_fault("rare"), {"77": lambda _: {"i": [{"a": 77, "b": 1}]}}
    assert check(block, trials=3).passed
    assert check(replace(block, rare=rare), trials=3).failure.case == "77"


def test_only_the_bits_that_a_model_defines_are_compared():
    def says(*words):
        given = {"i": [{"a": 1, "b": 2}]}
        return check(replace(adder, inputs=lambda _: given, model=lambda _: {"o": words}), trials=1)

    assert [says(x).passed for x in (3, 7, Partial(7, 3), Partial(7, 4))] == [1, 0, 1, 0]


def test_a_second_model_must_agree_too():
    wrong = replace(adder, reference=lambda _: {"o": [None, 256 - 1]})
    assert "by the second model, word 1" in check(wrong).failure.fault


class Counter(wiring.Component):
    """It has only plain signals."""

    step: In(4)
    clear: In(1)
    total: Out(8)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.total.eq(self.total + self.step)
        with m.If(self.clear):
            m.d.sync += self.total.eq(0)
        return m


@pytest.mark.parametrize("simulator", ["amaranth", "verilator"])
def test_plain_signals_take_a_word_in_each_cycle_and_a_restart_parts_the_trials(simulator):
    def inputs(random):
        return {"step": [*random.choices(range(1, 16), k=5), 0]}

    block = Block(Counter, inputs, lambda given: {"total": [sum(given["step"])]}, restart="clear")
    assert check(block, trials=5, simulator=simulator).passed
    held = replace(block, inputs=lambda random: inputs(random) | {"clear": [0]}, restart=None)
    assert check(held, trials=5, simulator=simulator).failure.trial == 3


def test_a_flag_that_never_rises_fails_in_the_turn_of_the_first_case_that_needs_it(monkeypatch):
    def without_flag(self, platform, right=Sorter.elaborate):
        m = right(self, platform)
        m.d.sync += self.duplicate.eq(0)
        return m

    monkeypatch.setattr(Sorter, "elaborate", without_flag)
    failure = check(block_of("sorter", "m=4,t=2,n=9")).failure
    assert (failure.trial, failure.case) == (2, "two equal keys")


def test_a_payload_may_be_a_class_or_an_array_and_a_failure_may_hold_any_type():
    class Kind(enum.Enum):
        ONE = 1

    class Pair(data.Struct):
        items: data.ArrayLayout(4, 2)

    def block(word):
        inputs = {"i": [{"items": [Kind.ONE, 2]}]}
        rare = {"other": lambda _: {"i": [{"items": [Kind.ONE, word]}]}}
        return Block(lambda: Buffer(Pair), lambda _: inputs, lambda _: {"o": [0x21]}, rare)

    assert check(block(2), trials=5).passed
    assert check(block(3), trials=5).failure.fault == "word 0 of `o` is 0x31, not 0x21"


class WithReset(Counter):
    rst: In(1)


class Oscillator(wiring.Component):
    o: Out(stream.Signature(1))

    def elaborate(self, platform):
        m, loop = Module(), Signal()
        m.d.comb += [loop.eq(~loop), self.o.valid.eq(loop)]
        return m


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"masks": []}, "nothing drives the input `mask`"),
        ({"masks": "mask"}, r"must be a list of names, such as \['mask'\]"),
        ({"public": ["key"]}, "`public` names `key`, but the core's inputs are i, mask"),
        ({"inputs": lambda _: {"i": [2**16]}}, "0x10000 does not fit the 16 bits of `i`"),
        ({"inputs": lambda _: {"i": [{"c": 1}]}}, "`i` has no field 'c'"),
        ({"inputs": lambda _: {"i": 5}}, "`i` needs a list of words"),
        ({"inputs": lambda _: {"i": [1.5]}}, "must be an integer"),
        ({"inputs": lambda _: [1, 2]}, "must give a dictionary"),
        ({"inputs": lambda _: {"i": [], "mask": [1]}}, "`mask` is a mask"),
        ({"model": lambda _: {}}, "the model gives no list of words for `o`"),
        ({"model": lambda _: {"o": [None, None]}}, "nothing would be checked"),
        ({"core": WithReset}, "have no port `rst`"),
        ({"model": lambda _: [3]}, "the model must give a dictionary"),
        ({"core": Module}, "must make a wiring.Component, and not Module"),
        ({"core": own_core.Adder()}, "`core` must be a function"),
        (
            {
                "core": Oscillator,
                "masks": [],
                "inputs": lambda _: {},
                "model": lambda _: {"o": [1]},
            },
            "combinational loop",
        ),
    ],
)
def test_a_block_that_does_not_suit_its_core_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        check(replace(adder, **changes))


@pytest.fixture
def core(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # So that the path is put back.
    shutil.copy(own_core.__file__, "mine.py")
    return lambda line: (main(["core", *line.split()]), *capsys.readouterr())


def test_a_file_gives_its_check_its_area_and_its_clock_beside_an_earlier_runs(core):
    Path("before.json").write_text(core("multiplier --params m=6,t=4,n=56 --json")[1], "utf-16")
    status, out, _ = core("mine.py:adder --route --against before.json --json")
    [run] = json.loads(out)["runs"]
    assert (status, run["cycles"], run["before"], run["flip_flops"]) == (0, 3, {"cycles": 101}, 17)
    assert 100 < run["mhz"] < 1000
    assert "cycles 101 3 -97%" in " ".join(core("mine.py:adder --against before.json")[1].split())


def test_a_functions_own_settings_can_be_swept(core):
    status, out, _ = core("mine.py:sweepable --with right=true,false --json")
    assert (status, [run["passed"] for run in json.loads(out)["runs"]]) == (1, [True, False])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mine.py", "as in mine.py:NAME"),
        ("gone.py:adder", "gone.py: No such file"),
        ("mine.py:ader", "did you mean adder?"),
        ("mine.py:Adder", "must be a Block, or a function that returns one"),
        ("mine.py:needing", "give --params"),
        ("mine.py:unmasked", "mine.py: nothing drives the input `mask`"),
        ("mine.py:mistaken", "KeyError: 'j'"),
        ("mine.py:sweepable --with left=1", "takes no setting 'left'; it has only right"),
        ("mine.py:sweepable --with right=2", "must be true or false"),
        ("mine.py:adder --csv mine.py --force", "would overwrite the input"),
        ("torn.py:adder", "SyntaxError"),
    ],
)
def test_a_mistake_in_a_file_is_told_in_one_line(core, line, message):
    Path("torn.py").write_text("def adder(:")
    status, out, err = core(line)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
