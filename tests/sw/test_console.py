"""The firmware's console on a toy code, against the Sage model."""

import pytest

from litepqc.sage_ref.mceliece import kem
from litepqc.soc.sim.simulator import Faults
from tests.sw.lines import PROMPT, Terminal, exported, toy_board, toy_set, toy_simulator

SEED = bytes.fromhex("0123456789abcdef" * 4)


@pytest.fixture
def terminal():
    with toy_simulator() as simulator, Terminal(simulator.port) as terminal:
        yield terminal.attach()


def test_the_banner_names_the_set_that_the_device_was_made_for():
    with toy_simulator("pcf") as simulator, Terminal(simulator.port) as terminal:
        assert "litepqc: m7pcf on simulator" in terminal.type("\r")


def test_help_lists_every_command(terminal):
    names = [line.split()[0] for line in terminal.command("help").splitlines()]
    expected = "help info params entropy keygen export import fingerprint encap decap lock zeroize"
    assert names == [*expected.split(), "selftest"]
    assert "\nkeygen [SEED_HEX]  make a key pair" in terminal.command("help")


@pytest.mark.parametrize("form", ["", "f", "pc", "pcf"])
def test_every_form_agrees_with_the_model(terminal, form):
    params = toy_set(form)
    keys = kem.keygen(params, SEED)
    assert terminal.fields(f"params {params.name}")["params"] == params.name
    made = terminal.fields(f"keygen {SEED.hex()}")
    assert (set(made), int(made["attempts"])) == ({"cycles", "attempts"}, keys.attempts)
    assert exported(terminal.command("export pk")) == keys.public_key
    assert exported(terminal.command("export sk")) == keys.secret_key

    sent = terminal.fields("encap")
    assert kem.decap(params, keys.secret_key, bytes.fromhex(sent["ct"])).hex() == sent["ss"]
    assert terminal.fields(f"decap {sent['ct']}")["ss"] == sent["ss"]
    forged = bytes(params.ciphertext_bytes)
    rejection = kem.decap(params, keys.secret_key, forged)
    assert terminal.fields(f"decap {forged.hex()}")["ss"] == rejection.hex()


def test_keys_without_a_seed_are_fresh(terminal):
    keys = set()
    for _ in range(3):
        terminal.command("keygen")
        keys.add(exported(terminal.command("export sk")))
    assert len(keys) == 3


def test_a_line_may_be_written_in_many_ways(terminal):
    digits, expected = SEED.hex(), kem.keygen(toy_set(), SEED).secret_key
    for keys in [
        f"KEYGEN {digits.upper()}\n",
        f"  keygen \t {digits}  \r\n",
        f"keygen 0x{digits}\r",
        f"keygen {SEED.hex(' ')}\r",
        f"keygen {SEED.hex(':')}\r",
        f"\ufeffkeygen {digits}\u00a0\r",
        f"\x7f\x7fkeygex\x7fn {digits}ff\b\b\r",
        f"nonsense\x15keygen {digits}\r",
        f"key\x1b[D\x1bOB\x1b[200~gen {digits}\x1b[201~\r",
        f"keygen {digits}" + 2000 * "0" + 2000 * "\b" + "\r",
    ]:
        terminal.command("zeroize")
        assert "error" not in terminal.type(keys)
        assert exported(terminal.command("export  SK ")) == expected, keys


def test_each_kind_of_line_end_counts_once(terminal):
    terminal.port.write(b"\r\n\n\r\rx\r")
    assert terminal.read_until("x\r\n") == f"\n{PROMPT}" * 4 + "x\n"


@pytest.mark.parametrize("up", ["\x1b[A", "\x1bOA"])
def test_the_up_arrow_recalls_the_last_line_without_a_secret(terminal, up):
    assert terminal.type(f"{up}\r") == "\n"
    terminal.command("keygen")
    terminal.command("decap 0000000000")
    assert terminal.type(f"{up}\r").startswith("decap 0000000000\nss: ")
    terminal.command("info")
    for command in ("keygen", "entropy", "keygn", "info"):
        terminal.command(f"{command} {SEED.hex()}")
    assert terminal.type(f"x{up}\r").startswith("x\b \binfo\nparams: ")


def test_ctrl_c_drops_the_line(terminal):
    assert terminal.type("keygen\x03") == "keygen^C\n"
    assert terminal.fields("info")["key"] == "none"


def test_pasted_lines_all_run(terminal):
    terminal.port.write(f"keygen {SEED.hex()}\nexport sk\n".encode() + 20 * b"encap\n")
    answers = [terminal.read_until(PROMPT) for _ in range(22)]
    assert exported(answers[1]) == kem.keygen(toy_set(), SEED).secret_key
    assert all(answer.startswith("encap\nct: ") for answer in answers[2:])


def test_mistakes_are_named_and_leave_the_key_alone(terminal):
    for line in ("export pk", "export sk", "encap", "decap 0000000000"):
        assert terminal.command(line) == "error: there is no key; make one with keygen\n"
    terminal.command(f"keygen {SEED.hex()}")
    for line, message in {
        "keygenn": "unknown command; try help",
        "encap 00": "that command takes no argument",
        "export": "use export pk or export sk",
        "export pk sk": "use export pk or export sk",
        "params m7x": "this device offers m7 m7f m7pc m7pcf",
        "keygen 0x": "the seed needs 64 hex digits, not 0",
        f"keygen {SEED.hex()}0": "the seed needs 64 hex digits, not 65",
        "decap": "the ciphertext needs 10 hex digits, not 0",
        "decap 00000000ff": "the ciphertext's padding bits are not zero",
        "entropy 00": "entropy needs an even number of hex digits, at least 64, not 2",
        "decap " + 762 * "0": "the line is too long; the limit is 767",
        "decap " + 761 * "0": "the ciphertext needs 10 hex digits, not 761",
        **{
            f"decap 0{c}00000000": "the ciphertext has a character that is not a hex digit"
            for c in "/;@G`g"
        },
    }.items():
        assert terminal.command(line) == f"error: {message}\n"
    assert exported(terminal.command("export sk")) == kem.keygen(toy_set(), SEED).secret_key


def test_a_key_outlasts_a_change_of_form_and_keeps_its_own_name(terminal):
    terminal.command("keygen")
    assert terminal.fields("params m7pcf")["key"] == "ready"
    assert "BEGIN m7pc SECRET" in terminal.command("export sk")


def test_a_locked_key_serves_until_zeroize(terminal):
    terminal.command("keygen")
    assert terminal.command("lock") == "the key is locked\n"
    assert terminal.fields("info")["key"] == "ready, locked"
    for line in ("export sk", "keygen"):
        assert terminal.command(line) == "error: the key is locked; only zeroize ends that\n"
    assert "zeroize it first" in terminal.command("selftest")
    sent = terminal.fields("encap")
    assert terminal.fields(f"decap {sent['ct']}")["ss"] == sent["ss"]
    terminal.command("zeroize")
    assert terminal.fields("info")["key"] == "none"
    assert terminal.command("selftest") == "self-test: passed\n"


def test_a_failed_noise_source_must_be_made_up_for():
    with toy_board(faults=Faults(stuck_noise=True)) as board, Terminal(board.port) as terminal:
        assert terminal.attach().fields("info")["noise source"] == "failed"
        assert "noise source has failed" in terminal.command("keygen")
        assert "cycles" in terminal.fields(f"keygen {SEED.hex()}")
        assert "noise source has failed" in terminal.command("encap")
        assert terminal.command(f"entropy {SEED.hex()}") == "bytes mixed in: 32\n"
        assert "ct" in terminal.fields("encap")
        assert "cycles" in terminal.fields("keygen")


def test_a_failed_sdram_is_the_answer_to_everything():
    with toy_board(faults=Faults(sdram_data=4)) as board, Terminal(board.port) as terminal:
        assert "SDRAM failed" in terminal.read_until(PROMPT)
        assert "SDRAM failed" in terminal.command("keygen")
