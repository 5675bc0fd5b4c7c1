"""The console of a toy SoC with XMSS, alone and beside McEliece."""

import pytest

from litepqc.cores.build import Build
from litepqc.cores.xmss.profiles import Profile
from litepqc.sage_ref.xmss import signatures
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host import Device, DeviceError
from tests import toys
from tests.sw.lines import PATIENCE, Terminal, as_export, exported, toy_set
from tests.sw.xmss.conftest import PUBLIC_KEY, SEED, TOY


@pytest.fixture
def terminal(port):
    with Terminal(port) as terminal:
        yield terminal.attach()
        terminal.command("zeroize")


def verify(terminal, message, signature, label=TOY.name):
    return terminal.type(f"verify {message.hex()}\r{as_export(signature, label, ' SIGNATURE')}")


def test_a_key_signs_as_the_model_does_until_it_is_used_up(terminal):
    assert "warning" in terminal.fields(f"keygen {SEED.hex()}")
    assert exported(terminal.command("export pk")) == PUBLIC_KEY
    for index in (0, 15):
        assert terminal.fields(f"index {index}") == {
            "next index": f"{index}",
            "left": f"{16 - index}",
        }
        answer = terminal.command("sign 01 02 03")
        assert exported(answer) == signatures.sign(TOY, SEED, index, b"\1\2\3")
        assert f"index: {index}\nleft: {15 - index}\n" in answer
    assert "is valid" in verify(terminal, b"\1\2\3", exported(answer))
    assert "does not match" in verify(terminal, b"\1\2", exported(answer))
    assert terminal.command("sign 00") == "error: the key is used up\n"


def test_a_peers_key_leaves_ones_own_able_to_sign(terminal):
    theirs, signature = (
        signatures.public_key(TOY, bytes(96)),
        signatures.sign(TOY, bytes(96), 9, b"a"),
    )
    assert "there is no public key" in verify(terminal, b"a", signature)
    terminal.command(f"keygen {SEED.hex()}")
    assert "imported" in terminal.type(f"import pk\r{as_export(theirs, f'{TOY.name} PUBLIC')}")
    assert "is valid" in verify(terminal, b"a", signature)
    terminal.command("index 1")
    assert exported(terminal.command("sign 61")) == signatures.sign(TOY, SEED, 1, b"a")


def test_a_key_file_does_not_take_the_place_of_the_consoles_key(port, key):
    with Terminal(port) as terminal:
        terminal.attach().command("keygen")
    with Device(port, timeout=PATIENCE) as device:
        with pytest.raises(DeviceError, match="would overwrite"):
            device.sign(key, b"")
        assert device.sign_kept(b"").index == 0
        device.zeroize()


def test_mistakes_are_named_and_cost_no_index(terminal):
    assert "there is no key" in terminal.command("sign 00")
    assert terminal.command("selftest") == "self-test: passed\n"
    terminal.command("keygen")
    terminal.command("index 3")
    for command, cause in [
        ("sign", "at least 2"),
        ("sign hello", "not a hex digit"),
        *((f"index {text}", "has not yet passed") for text in (2, 16, "4x", -4, 2**64 + 4)),
        ("export sk", "would repeat its indices"),
        ("import sk", "would repeat its indices"),
        ("encap", "unknown command"),
        ("selftest", "would overwrite the key"),
        ("keygen", "would overwrite the key"),
    ]:
        assert cause in terminal.command(command), command
    assert "no signature of the set" in verify(terminal, b"a", bytes(2500), "XMSS-SHA2_10_256")
    assert terminal.fields("index")["next index"] == "3"


@pytest.mark.slow
def test_a_board_has_it_beside_mceliece_and_tests_both_at_boot():
    beside = (Build(TOY, Profile("toy", 3, 32)),)
    board = Simulator(
        [Build(toy_set("f"), toys.PROFILES["narrow"]), *beside], "ulx3s-25f", self_test=True
    )
    with board:
        with Terminal(board.port) as terminal:
            assert "sign" not in terminal.attach().command("help")
            terminal.command(f"params {TOY.name}")
            assert [line.split()[0] for line in terminal.command("help").splitlines()[5:]] == [
                *("export", "import", "sign", "verify", "index", "lock", "zeroize", "selftest")
            ]
            terminal.command("keygen")
            public_key = exported(terminal.command("export pk"))
        with Device(board.port, timeout=PATIENCE) as device:
            assert device.info.codes == (toy_set().code_name, TOY.name)
            assert signatures.verify(TOY, public_key, b"a", device.sign_kept(b"a").signature)
