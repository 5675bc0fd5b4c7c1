"""The commands' options for Ethernet and for keys in a row. wire/test_network.py has the link."""

import json
from ipaddress import IPv4Address
from pathlib import Path
from unittest.mock import patch

import pytest
import serial

from litepqc.cores.build import Build
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.soc.fpga import bitstream
from litepqc.soc.fpga.boards import BOARDS
from litepqc.sw.host.cli import main
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.schemes import find_set
from litepqc.sw.host.wire.line import Line
from tests.sw.lines import pty

TOY, SET = "m=6,t=4,n=56f", "mceliece348864f"


@pytest.mark.parametrize("command", ["build", "sim", "bench", "explore --output found"])
@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("ulx3s-85f", "ulx3s-85f has no Ethernet PHY. These boards have one: colorlight-i9"),
        ("colorlight-i5", "no profile of this set fits colorlight-i5 with Ethernet: `small` needs"),
    ],
)
def test_a_board_without_a_phy_or_without_room_is_refused(command_line, command, board, cause):
    assert cause in command_line(f"{command} --params {SET} --board {board} --ethernet", 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *(
            (f"build --board ecpix5-85f --ethernet --ip {ip}", "not an IPv4 address")
            for ip in ("10.0.0", "10.0.0.1/24", "::1", "board", "10.0.0.256")
        ),
        *(
            (f"build --board ecpix5-85f --ethernet --ip {ip}", "cannot be the address of a board")
            for ip in ("127.0.0.1", "224.0.0.1", "255.255.255.255", "0.0.0.0")
        ),
        ("keygen --count 2 --pk a --sk b{}", "needs {} in both"),
        ("keygen --count 2 --pk a{} --device d", "needs {} in both"),
        ("keygen --count 2 --pk a{} --sk b{} --seed s", "the same key each time"),
        ("keygen --count 0 --pk a{} --sk b{}", "not a whole number"),
    ],
)
def test_a_misuse_is_named(capfd, line, cause):
    with pytest.raises(SystemExit, match="2"):
        main([*line.split(), "--params", TOY])
    assert cause in capfd.readouterr().err


@pytest.mark.parametrize(
    ("board", "delayed"),
    [("ecpix5-85f", 1), pytest.param("colorlight-i9", 5, marks=pytest.mark.slow)],
)
def test_a_board_has_the_delays_of_its_stock_target(command_line, board, delayed):
    """The first delays the clock that leaves by 2 ns, and the second the lines that arrive."""
    line = f"build --board {board} --params {TOY} --ethernet --ip 10.1.2.3 --generate-only"
    made = json.loads(command_line(f"{line} --output soc --json"))
    assert (made["ip"], "soc/network_port.v" in made["files"]) == ("10.1.2.3", True)
    assert Path("soc/litepqc.v").read_text().count(".DEL_VALUE (7'd80)") == delayed


@pytest.mark.slow
def test_the_address_moves_no_cell():
    board, builds = BOARDS["colorlight-i9"], [Build(find_set(TOY), SMALL)]
    boards = (board.with_ethernet(True, IPv4Address(ip)) for ip in ("10.1.2.3", "192.168.255.254"))
    assert len({bitstream.digest_of(each, builds) for each in boards}) == 1


@pytest.mark.slow
def test_the_benchmark_gives_what_a_user_waits_for(command_line):
    found = json.loads(command_line(f"bench --params {TOY} --ethernet --json"))
    waited, engine_ms = found["waited"], found["cycles"]["keygen"] / found["clock_hz"] * 1e3
    assert waited["keygen_ms"] > engine_ms + 2 * 0.1  # It has two round trips.
    assert engine_ms + 0.1 < 1e3 / waited["keys_per_second"]
    assert waited["encap_ms"] > 2 * 0.1
    assert min(waited["wire_ms"], waited["host_ms"]) > 0


def test_keys_in_a_row_need_no_network_and_those_before_a_failure_are_kept(serve, command_line):
    def two_and_a_failure(device, params, count, **options):
        yield from real(device, params, 2, **options)
        raise DeviceError("it has stopped answering")

    line = f"keygen --params {SET} --device {serve(SET)} --pk {{}}.pk --sk {{}}.sk --format pem"
    real = Device.key_pairs
    with patch.object(Device, "key_pairs", two_and_a_failure):
        assert "stopped answering" in command_line(f"{line} --count 5", 1)
    assert sorted(path.name for path in Path().iterdir()) == ["1.pk", "1.sk", "2.pk", "2.sk"]
    assert Path("2.sk").stat().st_mode & 0o777 == 0o600
    assert json.loads(command_line(f"{line} --count 1 --force --json"))["transport"] == "serial"


def test_the_names_are_checked_with_their_numbers(command_line):
    line = f"keygen --params {TOY} --count 2 --pk {{}}/pk --sk {{}}/sk"
    Path("1").mkdir()
    assert "--pk 2/pk: the folder" in command_line(line, 1)
    Path("2").mkdir()
    assert "--sk 2/sk: is the same file as --vcd" in command_line(f"{line} --vcd 2/sk", 1)
    command_line(line)
    assert sorted(map(str, Path().glob("*/*"))) == ["1/pk", "1/sk", "2/pk", "2/sk"]


def test_a_serial_port_is_asked_for_low_latency():
    with pty() as (_, path), patch.object(serial.Serial, "set_low_latency_mode") as asked:
        Line(path, 9600, 1).close()
    asked.assert_called_once_with(True)
