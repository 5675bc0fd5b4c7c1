"""The console and the link of a toy SoC with FrodoKEM, alone and beside McEliece."""

import re
from dataclasses import replace
from hashlib import shake_256

import pytest

from litepqc.cores.build import Build
from litepqc.cores.frodo.params import TOY_SETS
from litepqc.cores.frodo.profiles import SMALL
from litepqc.sage_ref.frodo import kem
from litepqc.sage_ref.mceliece import kem as mceliece
from litepqc.soc.link import FrameKind
from litepqc.soc.sim.simulator import Faults, Simulator
from litepqc.sw.host import Device, KeyState
from litepqc.sw.host.wire.frames import Decoder, Frame
from tests import toys
from tests.sw.lines import PATIENCE, PROMPT, Terminal, as_export, exported, toy_set

PLAIN, EPHEMERAL = TOY_SETS["FrodoKEM-32-SHAKE"], TOY_SETS["eFrodoKEM-32-SHAKE"]
MASKED = replace(SMALL, masked=True)
SEED = bytes(range(PLAIN.seed_bytes))


@pytest.fixture
def terminal():
    with Simulator([Build(PLAIN, SMALL)]) as simulator, Terminal(simulator.port) as terminal:
        yield terminal.attach()


def both(**options):
    beside = (Build(EPHEMERAL, MASKED),)
    return Simulator(
        [Build(toy_set("f"), toys.PROFILES["narrow"]), *beside], "ulx3s-25f", **options
    )


def paste(terminal, command, text):
    return terminal.type(f"{command}\r{text}")


def as_ciphertext(ciphertext, params):
    return as_export(ciphertext, params.name, " CIPHERTEXT")


def secret_in(answer):
    return bytes.fromhex(re.search(r"(?m)^ss: (\w+)$", answer)[1])


@pytest.mark.parametrize("params", [PLAIN, EPHEMERAL], ids=lambda each: each.name)
def test_each_form_agrees_with_the_model(terminal, params):
    seed = SEED[: params.seed_bytes]
    keys = kem.keygen(params, seed)
    assert terminal.fields(f"params {params.name.upper()}")["params"] == params.name
    assert "cycles" in terminal.fields(f"keygen {seed.hex()}")
    assert terminal.command("export pk") == as_export(keys.public_key, f"{params.name} PUBLIC")
    assert exported(terminal.command("export sk")) == keys.secret_key
    assert terminal.fields("fingerprint")["fingerprint"] == shake_256(keys.public_key).hexdigest(32)

    sent = terminal.command("encap")
    assert kem.decapsulate(params, keys.secret_key, exported(sent)) == secret_in(sent)
    for ciphertext in (exported(sent), bytes(params.ciphertext_bytes)):
        received = paste(terminal, "decap", as_ciphertext(ciphertext, params))
        assert secret_in(received) == kem.decapsulate(params, keys.secret_key, ciphertext)


def test_two_people_exchange_a_key_by_pasting(terminal):
    with Simulator([Build(EPHEMERAL, SMALL)]) as simulator, Terminal(simulator.port) as sender:
        terminal.command("keygen")
        imported = paste(sender.attach(), "import pk", terminal.command("export pk"))
        assert f"imported: {PLAIN.name}\n{terminal.command('fingerprint')}" in imported
        sent = sender.command("encap")
    assert secret_in(paste(terminal, "decap", sent.partition("ss: ")[0])) == secret_in(sent)


def test_mistakes_are_named_and_leave_the_key_alone(terminal):
    keys, zeros = kem.keygen(PLAIN, SEED), bytes(PLAIN.ciphertext_bytes)
    pasted = as_ciphertext(zeros, PLAIN)
    assert "error: there is no key" in paste(terminal, "decap", pasted)
    assert "imported" in paste(
        terminal, "import sk", as_export(keys.secret_key, f"{PLAIN.name} SECRET")
    )
    damaged = bytearray(keys.secret_key)
    damaged[PLAIN.lattice.secret_key_fields["secret"].start] = 100
    for command, text, cause in [
        ("keygen 00", "", "the seed needs 128 hex digits, not 2"),
        ("decap 00", "", "type decap alone"),
        ("decap", "\x03", "cancelled"),
        ("decap", pasted.replace("AAAA", "AAAB", 1), "the paste is damaged"),
        ("decap", as_ciphertext(zeros[:-32], EPHEMERAL), "no ciphertext of the set"),
        ("decap", as_export(keys.public_key, f"{PLAIN.name} PUBLIC"), "no ciphertext of the set"),
        ("import pk", as_export(keys.public_key, "FrodoKEM-32-AES PUBLIC"), "of another set"),
        ("import sk", as_export(damaged, f"{PLAIN.name} SECRET"), "no key generation gives"),
        ("params m7", "", f"offers {PLAIN.name} {EPHEMERAL.name}"),
    ]:
        assert cause in paste(terminal, command, text)
    assert exported(terminal.command("export sk")) == keys.secret_key


def test_a_locked_key_serves_until_zeroize(terminal):
    terminal.command("keygen")
    terminal.command("lock")
    assert "the key is locked" in terminal.command("export sk")
    sent = terminal.command("encap")
    assert secret_in(paste(terminal, "decap", sent.partition("ss: ")[0])) == secret_in(sent)
    terminal.command("zeroize")
    assert terminal.fields("info")["key"] == "none"
    assert terminal.command("selftest") == "self-test: passed\n"


def test_a_session_for_a_scheme_that_the_soc_lacks_can_do_nothing(terminal):
    def ask(frame):
        terminal.port.write(frame.encode())
        decoder = Decoder()
        while not (reply := decoder.take()):
            decoder.feed(terminal.port.read(decoder.wanted))
        return reply

    opened = ask(Frame(FrameKind.OPEN, 0, session=1))
    assert opened.payload == f"board=simulator\ncodes={PLAIN.name}\n".encode()
    assert ask(Frame(FrameKind.RUN, 9, session=1, offset=1)).kind == FrameKind.REFUSED
    assert f"\ncode={PLAIN.name}\n".encode() in ask(Frame(FrameKind.OPEN, 1, session=1)).payload
    assert ask(Frame(FrameKind.RUN, 9, session=1, offset=1)).kind == FrameKind.DONE


def test_each_engine_of_a_board_has_its_own_key_and_lock():
    with both(self_test=True, clock_hz=62_500_000) as board:
        with Terminal(board.port) as terminal:
            banner = terminal.read_until(PROMPT)
            assert f"litepqc: m7f and {EPHEMERAL.name} on ulx3s-25f" in banner
            assert "error" not in banner
            terminal.command(f"keygen {SEED[:32].hex()}")
            assert terminal.fields(f"params {PLAIN.name}")["key"] == "none"
            terminal.command(f"keygen {SEED.hex()}")
            terminal.command("lock")
            sent = terminal.command("encap")

        with Device(board.port, timeout=PATIENCE) as device:
            assert device.decap_kept(exported(sent), PLAIN).shared_secret == secret_in(sent)
            assert device.key_state(toy_set("f")) == KeyState(kept=True, locked=False)

        with Terminal(board.port) as terminal:
            info = terminal.attach().fields("info")
            assert (info["params"], info["key"]) == (PLAIN.name, "ready, locked")
            terminal.command("zeroize")
            assert terminal.fields("params m7f")["key"] == "ready"
            keys = mceliece.keygen(toy_set("f"), SEED[:32])
            assert exported(terminal.command("export pk")) == keys.public_key
            assert exported(terminal.command("export sk")) == keys.secret_key


def test_masks_need_entropy_once_the_noise_has_failed_but_the_self_test_does_not():
    keys = kem.keygen(PLAIN, SEED)
    sent = kem.encapsulate(PLAIN, keys.public_key, SEED[: PLAIN.random_bytes])
    pasted = as_ciphertext(sent.ciphertext, PLAIN)
    with both(faults=Faults(stuck_noise=True)) as board, Terminal(board.port) as terminal:
        terminal.attach().command(f"params {PLAIN.name}")
        assert terminal.command("selftest") == "self-test: passed\n"
        terminal.command(f"keygen {SEED.hex()}")
        assert "the noise source has failed" in paste(terminal, "decap", pasted)
        terminal.command(f"entropy {SEED.hex()}")
        assert secret_in(paste(terminal, "decap", pasted)) == sent.shared_secret
