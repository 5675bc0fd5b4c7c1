"""Whole SoCs for a toy code, synthesized, and simulated at the balls of the FPGA."""

import base64
import random
from dataclasses import replace
from functools import cache
from unittest import mock

import pytest
import serial

from litepqc.cores.mceliece.params import ParameterSet
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.fpga.boards import BOARDS, CLOCK_HZ, ENGINE_CLOCKS
from litepqc.soc.fpga.engine_clock import OF_BOARDS
from litepqc.soc.schemes.mceliece.self_test import DIGESTS
from litepqc.sw.host.device import Device
from tests import toys
from tests.netlist import wiring
from tests.netlist.board import Board, Port
from tests.netlist.fpga import Ball, Clock, Fpga, Lines
from tests.netlist.netlist import synthesize_soc
from tests.trust.cases import self_test_digest

pytestmark = pytest.mark.slow

TOY = ParameterSet("m6", toys.CODES["m6"])
SEED = random.Random(0).randbytes(32)
ULX3S, I5 = "ulx3s-25f", "colorlight-i5"
WIRINGS = {ULX3S: wiring.ULX3S, I5: wiring.COLORLIGHT_I5}
PERIOD_PS = 10**12 // CLOCK_HZ
SDRAM_FAILED = "error: the SDRAM failed its test, so nothing can be done"
GO_BACK = "; try a build with --sdram-rate 1:1"

each_board = pytest.mark.parametrize("name", WIRINGS)


@cache
def synthesized(name, sdram, rate):
    """With known answers for its self-test, which otherwise only the standard's codes have."""
    board = BOARDS[name].with_sdram(sdram).with_sdram_rate(rate)
    profile = replace(toys.PROFILES["narrow"], strip=board.port_width)
    with mock.patch.dict(DIGESTS, {TOY.code: self_test_digest(TOY.code)}):
        return Fpga(*synthesize_soc(board, TOY, profile), WIRINGS[name])


def power_up(name, sdram=None, rate="1:2", **faults):
    return Board(synthesized(name, sdram, rate), BOARDS[name].baudrate, **faults)


def clocks(degrees=180, rate=2, engine_hz=OF_BOARDS.routed_at):
    """The system's, the PHY's if it has one, the SDRAM's so far behind that, and the engine's."""
    period = PERIOD_PS // rate
    inside = [Clock(PERIOD_PS, 0), Clock(period, 0)][:rate]
    return [*inside, Clock(period, period * degrees // 360), Clock(10**12 // engine_hz, 0)]


def greeting(name):
    return f"\nlitepqc: {TOY.name} on {name}. Type help for the commands.\n"


def fields(board, line):
    return dict(row.split(": ") for row in board.command(line).splitlines())


def export(board, which):
    return base64.b64decode(board.command(f"export {which}").split("-----")[2])


def make_key(board):
    """Makes one at the console, and checks it against the model's, which it returns."""
    pair = kem.keygen(TOY, SEED)
    assert fields(board, f"keygen {SEED.hex()}")["attempts"] == str(pair.attempts)
    assert (export(board, "pk"), export(board, "sk")) == (pair.public_key, pair.secret_key)
    return pair


@pytest.fixture
def board(name):
    """One that has booted and passed its tests. It must never break a rule of its SDRAM."""
    with power_up(name) as board:
        assert board.read_to_prompt() == greeting(name)
        yield board
        assert board.broken_rules() == {}


@each_board
def test_the_clocks_and_the_rings_are_as_designed(name):
    fpga = synthesized(name, None, "1:2")
    assert fpga.clocks == clocks()
    assert sorted(fpga.rings) == [3, 5, 7, 11, 13, 17]


def test_the_esp32_of_every_ulx3s_is_kept_from_reloading_the_fpga():
    balls = synthesized(ULX3S, None, "1:2").balls
    assert balls[wiring.ESP32_ENABLE] == Ball("output", "1", None)
    assert balls[wiring.ESP32_GPIO0] == Ball("input", mock.ANY, "UP")


def test_an_i5_without_a_button_stays_out_of_reset():
    assert synthesized(I5, None, "1:2").balls[wiring.COLORLIGHT_I5.button].pull == "UP"


@each_board
def test_the_console_gives_the_models_key_and_secrets(board):
    assert board.command("selftest") == "self-test: passed\n"
    pair = make_key(board)
    sent = fields(board, "encap")  # Its randomness comes from the rings.
    assert kem.decap(TOY, pair.secret_key, bytes.fromhex(sent["ct"])).hex() == sent["ss"].lower()
    assert fields(board, f"decap {sent['ct']}")["ss"] == sent["ss"]
    assert fields(board, "info")["noise source"] == "ok"


@each_board
def test_the_host_library_gets_the_models_key_and_secrets(name, board, monkeypatch):
    monkeypatch.setattr(serial, "serial_for_url", lambda *_, **__: Port(board))
    with Device(name, baudrate=BOARDS[name].baudrate) as device:
        pair = device.keygen(TOY, SEED)
        assert (pair.public_key, pair.secret_key, pair.attempts) == kem.keygen(TOY, SEED)

        public_key, secret_key, _ = kem.keygen(TOY, bytes(32))
        draws = random.Random(1).randbytes(20 * TOY.code.draw_bytes)
        sent = device.encap(public_key, TOY, draws)
        expected = kem.encap(TOY, public_key, draws)
        assert (sent.ciphertext, sent.shared_secret, sent.attempts) == expected
        assert device.decap(secret_key, sent.ciphertext, TOY).shared_secret == sent.shared_secret


@each_board
def test_the_button_restarts_it_in_the_middle_of_a_write(name, board):
    board.command(f"keygen {bytes(32).hex()}")
    assert fields(board, "info")["key"] == "ready"
    board.send(b"keygen\r")
    board.wait_for_sdram_write()
    board.press_button(ms=1)
    board.wait(0.2)
    board.press_button(ms=0.01)  # It bounces before the PLL has locked,
    board.wait_for_sdram_write()
    board.press_button(ms=0.01)  # and again in the test of the SDRAM.
    board.receive()

    assert board.read_to_prompt() == greeting(name)
    assert fields(board, "info")["key"] == "none"
    make_key(board)


@each_board
def test_a_key_outlasts_the_sdrams_retention_and_the_led_flickers(board):
    booted = board.led()
    assert booted[-2:] == [True, False]  # Its blink, and then the dark half of a flicker.
    board.command(f"keygen {SEED.hex()}")
    board.wait(64)
    assert export(board, "pk") == kem.keygen(TOY, SEED).public_key
    assert board.led()[len(booted) :][:1] == [True]


def test_a_clock_that_comes_before_the_commands_have_settled_is_caught():
    with power_up(ULX3S, clocks=clocks(18)) as board:
        board.wait_for_sdram_write()
        assert set(board.broken_rules()) == {"setup"}


def test_a_clock_that_is_too_late_for_the_read_data_is_caught():
    with power_up(ULX3S, rate="1:1", clocks=clocks(270, rate=1)) as board:
        assert board.read_to_prompt() == f"{greeting(ULX3S)}{SDRAM_FAILED}\n"


@each_board
def test_every_line_of_the_sdram_has_its_register_in_its_pad(name):
    assert synthesized(name, None, "1:2").late == Lines(0)


def test_an_output_enable_that_comes_through_the_fabric_is_caught():
    with power_up(I5, late=Lines.ENABLES) as board:
        board.read_to_prompt()
        assert {"floating data", "hold"} <= set(board.broken_rules())


def test_the_sdram_works_at_single_rate_too():
    assert synthesized(ULX3S, None, "1:1").clocks == clocks(90, rate=1)
    with power_up(ULX3S, rate="1:1") as board:
        assert board.read_to_prompt() == greeting(ULX3S)
        make_key(board)
        assert board.broken_rules() == {}


@each_board
def test_the_engine_works_at_its_highest_clock_and_the_host_is_told_it(name, monkeypatch):
    with power_up(name, clocks=clocks(engine_hz=ENGINE_CLOCKS[-1])) as board:
        assert board.read_to_prompt() == greeting(name)
        make_key(board)
        monkeypatch.setattr(serial, "serial_for_url", lambda *_, **__: Port(board))
        with Device(name, baudrate=BOARDS[name].baudrate) as device:
            assert device.info.clock_hz == ENGINE_CLOCKS[-1]
        assert board.broken_rules() == {}


def test_the_usual_build_reports_an_i5_without_ba1():
    with power_up(I5, bank_lines=0b01) as board:
        assert board.read_to_prompt() == f"{greeting(I5)}{SDRAM_FAILED}{GO_BACK}\n"


def test_the_two_bank_build_works_on_an_i5_without_ba1():
    with power_up(I5, "M12L16161A", bank_lines=0b01) as board:
        assert board.read_to_prompt() == greeting(I5)
        make_key(board)
        assert board.broken_rules() == {}
