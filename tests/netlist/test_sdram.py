"""The SDRAM model on its own: it accepts what is just legal, and names each rule that is broken."""

from typing import NamedTuple

import pytest

from tests.netlist.model import Model

NS, ALL_LINES, A10 = 1000, 0xFFFF, 1 << 10


class Pins(NamedTuple):
    cke: int = 1
    cs_n: int = 0
    ras_n: int = 1
    cas_n: int = 1
    we_n: int = 1
    ba: int = 0
    a: int = 0
    dqm: int = 0
    dq: int = 0
    driven: int = 0

    def __call__(self, **changes):
        return self._replace(**changes)


NOP, ACTIVE, READ = Pins(), Pins(ras_n=0), Pins(cas_n=0)
WRITE = Pins(cas_n=0, we_n=0, dq=0x1234, driven=ALL_LINES)
PRECHARGE, REFRESH = Pins(ras_n=0, we_n=0), Pins(ras_n=0, cas_n=0)
PRECHARGE_ALL, MODE = PRECHARGE(a=A10), Pins(ras_n=0, cas_n=0, we_n=0, a=2 << 4)

# A sequence has the pins for one cycle, or a number of cycles of NOP. A cycle takes 10 ns.
POWER_UP = 10_002
START_UP = [POWER_UP, PRECHARGE_ALL, 1, REFRESH, 6, REFRESH, 6, MODE, 1]


class Chip(Model):
    def __init__(self, name="MT48LC16M16A2", period=10 * NS):
        super().__init__("sdram_alone.cpp", [name])
        self.period = period

    def run(self, *sequence, change_at=5 * NS):
        """The pins change `change_at` after each edge. It ends at an edge."""
        for step in sequence:
            pins, cycles = (NOP, step) if isinstance(step, int) else (step, 1)
            self.ask("wait", change_at)
            self.ask("pins", *pins)
            self.ask("clock", self.period, cycles)

    def data_after(self, time):
        self.ask("wait", time)
        return int(self.ask("data"))

    def read(self, **address):
        self.run(READ(**address), 2)
        return self.data_after(0)


def broken_by(sequence, **options):
    with Chip(**options) as chip:
        chip.run(*sequence)
        return set(chip.broken_rules())


@pytest.fixture
def chip():
    """One that has been started, and has a word in its open row."""
    with Chip() as chip:
        chip.run(*START_UP, ACTIVE, 1, WRITE, 4)
        yield chip


@pytest.mark.parametrize(
    ("rule", "sequence"),
    [
        ("power-up wait", [POWER_UP - 3, *START_UP[1:]]),
        ("CKE", [POWER_UP, NOP(cke=0), *START_UP[1:]]),
        ("start-up precharge", [POWER_UP, *START_UP[3:]]),
        ("start-up precharge", [POWER_UP, PRECHARGE, *START_UP[2:]]),
        ("start-up refreshes", [POWER_UP, PRECHARGE_ALL, 1, REFRESH, 6, MODE, 1]),
        ("start-up mode", START_UP[:-2]),
        ("mode register", [*START_UP, MODE(a=1 << 4), 1]),
        ("mode register", [*START_UP, MODE(a=MODE.a | 1 << 7), 1]),
        ("mode register", [*START_UP, MODE(ba=1), 1]),
    ],
)
def test_a_wrong_start_up_is_named(rule, sequence):
    assert broken_by([*sequence, ACTIVE]) == {rule}


def test_the_refreshes_of_start_up_may_follow_the_mode():
    assert not broken_by([POWER_UP, PRECHARGE_ALL, 1, MODE, 1, REFRESH, 6, REFRESH, 6, ACTIVE])


def test_each_chip_has_its_own_wait_at_power_up():
    assert not broken_by([2 * POWER_UP, PRECHARGE_ALL], name="M12L64322A")
    assert broken_by([POWER_UP, PRECHARGE_ALL], name="M12L64322A") == {"power-up wait"}


@pytest.mark.parametrize(
    ("rules", "before", "least", "after"),
    [
        ({"tRCD"}, [ACTIVE], 2, READ),
        ({"tRCD"}, [ACTIVE], 2, WRITE),
        ({"tRAS"}, [ACTIVE], 5, PRECHARGE),
        ({"tRAS"}, [ACTIVE(ba=3)], 5, PRECHARGE_ALL),
        ({"tRP"}, [ACTIVE, 9, PRECHARGE], 2, ACTIVE),
        ({"tRP"}, [ACTIVE, 9, PRECHARGE], 2, REFRESH),
        ({"tRP", "tRC"}, [ACTIVE, 4, PRECHARGE], 2, ACTIVE),
        ({"tRRD"}, [ACTIVE], 2, ACTIVE(ba=1)),
        ({"tWR"}, [ACTIVE, 9, WRITE], 2, PRECHARGE),
        ({"tRFC"}, [REFRESH], 7, ACTIVE),
        ({"tMRD"}, [MODE], 2, ACTIVE),
        ({"contention"}, [ACTIVE, 1, READ], 4, WRITE),
    ],
)
def test_a_command_one_cycle_early_is_named(rules, before, least, after):
    assert broken_by([*START_UP, *before, *[NOP] * (least - 1), after]) == set()
    assert broken_by([*START_UP, *before, *[NOP] * (least - 2), after]) == rules


@pytest.mark.parametrize(
    ("rule", "pins"),
    [
        ("bank is open", ACTIVE),
        ("bank is open", REFRESH),
        ("bank is open", MODE),
        ("bank is closed", READ(ba=1)),
        ("bank is closed", WRITE(ba=1)),
        ("floating data", WRITE(driven=0x7FFF)),
        ("auto precharge", READ(a=A10)),
    ],
)
def test_a_wrong_command_is_named_unless_the_chip_is_deselected(chip, rule, pins):
    chip.run(pins(cs_n=1))
    assert not chip.broken_rules()
    chip.run(pins)
    assert set(chip.broken_rules()) == {rule}


@pytest.mark.parametrize(("rule", "legal", "wrong"), [("setup", 8500, 8501), ("hold", 800, 799)])
def test_pins_must_be_still_around_the_edge(chip, rule, legal, wrong):
    chip.run(READ, change_at=legal)
    assert not chip.broken_rules()
    chip.run(NOP, change_at=wrong)
    assert set(chip.broken_rules()) == {rule}


def test_a_fast_clock_needs_the_longer_latency():
    start_up = [2 * POWER_UP, PRECHARGE_ALL, 9]
    assert broken_by([*start_up, MODE(a=3 << 4)], period=8 * NS) == set()
    assert broken_by([*start_up, MODE], period=8 * NS) == {"tCK"}


@pytest.mark.parametrize("latency", [2, 3])
def test_a_word_is_valid_only_around_the_edge_of_its_latency(latency):
    with Chip() as chip:
        chip.run(*START_UP, MODE(a=latency << 4), 1, ACTIVE, 1, WRITE, READ, latency - 1)
        assert chip.data_after(5999) != WRITE.dq
        assert chip.data_after(1) == WRITE.dq
        chip.run(1, change_at=0)
        assert chip.data_after(2699) == WRITE.dq
        assert chip.data_after(1) != WRITE.dq
        assert not chip.broken_rules()


def test_other_cells_hold_garbage_that_stays(chip):
    chip.run(ACTIVE(ba=2), 1)
    words = [chip.read(), chip.read(a=1), chip.read(a=256), chip.read(ba=2)]
    assert chip.read(a=1) == words[1]
    chip.run(PRECHARGE, 1, ACTIVE(a=4096), 1)
    assert len({0, *words, chip.read()}) == 6
    assert words[0] == WRITE.dq
    assert not chip.broken_rules()


def test_a_masked_byte_is_neither_written_nor_read(chip):
    chip.run(WRITE(dq=0xABCD, dqm=0b01))
    assert chip.read() == 0xAB34
    chip.run(READ(dqm=0b10), NOP(driven=0xFF00), NOP(driven=0xFF00))
    assert chip.data_after(0) & 0xFF == 0x34
    assert not chip.broken_rules()


def test_a_burst_of_two_wraps_round_and_can_be_cut_short():
    with Chip() as chip:
        second = NOP(dq=0x5678, driven=ALL_LINES)
        chip.run(*START_UP, MODE(a=MODE.a | 1), 1, ACTIVE, 1, WRITE(a=1), second)
        chip.run(WRITE(a=1, dq=0x9ABC), READ, 2)
        assert chip.data_after(0) == second.dq
        chip.run(1)
        assert chip.data_after(0) == 0x9ABC
        assert not chip.broken_rules()
        chip.run(2, WRITE, NOP, PRECHARGE)
        assert set(chip.broken_rules()) == {"floating data", "tWR"}


def test_a_row_may_not_stay_open():
    early = [REFRESH, 6] * 20
    assert broken_by([*START_UP, *early, ACTIVE, 11_999, PRECHARGE]) == set()
    assert broken_by([*START_UP, *early, ACTIVE, 12_000, PRECHARGE]) == {"tRAS max"}


def test_refreshes_that_are_a_thousandth_too_slow_are_named():
    assert broken_by([*START_UP, *[780, REFRESH] * 1100]) == set()
    assert broken_by([*START_UP, *[781, REFRESH] * 1100]) == {"refresh rate"}


def test_a_word_lasts_for_64_ms_without_refresh():
    with Chip(period=1000 * NS) as chip:
        look = [ACTIVE, READ, PRECHARGE, 1]
        chip.run(*START_UP, ACTIVE, WRITE, PRECHARGE, 63_980, *look)
        assert chip.data_after(0) == WRITE.dq
        assert set(chip.broken_rules()) == {"refresh rate"}
        chip.run(20, *look)
        assert chip.data_after(0) != WRITE.dq
        assert set(chip.broken_rules()) == {"refresh rate", "retention"}


def test_refreshes_keep_a_word_for_longer():
    with Chip(period=1000 * NS) as chip:
        chip.run(*START_UP, ACTIVE, WRITE, PRECHARGE, *[REFRESH, 6] * 10_000, ACTIVE)
        assert chip.read() == WRITE.dq
        assert not chip.broken_rules()


def test_a_clock_that_stops_takes_the_contents_and_needs_a_new_start_up(chip):
    chip.ask("clock", 10**9, 1)
    chip.run(*START_UP, ACTIVE, 1)
    assert chip.read() != WRITE.dq
    assert not chip.broken_rules()
    chip.ask("clock", 10**9, 1)
    chip.run(2, ACTIVE(ba=1))
    assert set(chip.broken_rules()) >= {"power-up wait", "start-up precharge", "start-up mode"}
